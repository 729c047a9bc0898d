package api

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/hashicorp/go-version"
	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/auth"
)

type credentialsHelper struct {
	name string
	args []string
}

func (h *credentialsHelper) credential(ctx context.Context, cli cliKind, host string) (credential, error) {
	source := fmt.Sprintf("the credentials helper %q", h.name)
	program := h.program(cli)
	if program == "" {
		return credential{}, fmt.Errorf("%s is configured, but terraform-credentials-%s is not in %s. "+
			"Install it there, or set TFE_TOKEN", source, h.name, strings.Join(cli.pluginFolders(), " or "))
	}

	type answer struct {
		credentials auth.HostCredentials
		err         error
	}
	// The library takes no context, and a helper may wait for a keychain prompt.
	answered := make(chan answer, 1)
	go func() {
		credentials, err := auth.HelperProgramCredentialsSource(program, h.args...).ForHost(svchost.Hostname(host))
		answered <- answer{credentials, err}
	}()
	select {
	case <-ctx.Done():
		return credential{}, fmt.Errorf("%s did not answer: %w", source, ctx.Err())
	case got := <-answered:
		if got.err != nil {
			return credential{}, fmt.Errorf("%s failed: %w", source, got.err)
		}
		if got.credentials == nil {
			return credential{}, nil
		}
		return credential{token: trimToken(got.credentials.Token()), source: source}, nil
	}
}

// program finds the helper's executable among the CLI's plugins, or failing that among the other CLI's.
func (h *credentialsHelper) program(cli cliKind) string {
	if program := h.newestIn(cli.pluginFolders()); program != "" {
		return program
	}
	return h.newestIn(append(eitherCLI.pluginFolders(), within(os.Getenv("XDG_CONFIG_HOME"), "opentofu/plugins")...))
}

// newestIn goes by the version at the end of a name. A name without one is the oldest.
func (h *credentialsHelper) newestIn(folders []string) (program string) {
	name := regexp.QuoteMeta(strings.ToValidUTF8(h.name, "?"))
	pattern := regexp.MustCompile(`(?i)^terraform-credentials-` + name + `(?:_v(.*?)(?:_x.*)?)?(?:\.exe)?$`)
	var newest *version.Version
	for _, plugins := range folders {
		for _, folder := range []string{plugins, filepath.Join(plugins, runtime.GOOS+"_"+runtime.GOARCH)} {
			entries, _ := os.ReadDir(folder) // A missing folder holds no helper.
			for _, entry := range entries {
				parts := pattern.FindStringSubmatch(entry.Name())
				file, err := filepath.Abs(filepath.Join(folder, entry.Name()))
				if parts == nil || entry.IsDir() || err != nil {
					continue
				}
				found, err := version.NewVersion(parts[1])
				if err != nil {
					found = version.Must(version.NewVersion("0"))
				}
				if newest == nil || found.GreaterThan(newest) {
					program, newest = file, found
				}
			}
		}
	}
	return program
}
