package api

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/auth"
)

// credential is an API token and, for error messages, where it came from.
type credential struct {
	token  string
	source string
	// fromCLI marks a token that was meant for the CLI rather than set for this provider.
	fromCLI bool
}

// isRunToken recognises the token that a hosted run places in its own CLI configuration.
func (c credential) isRunToken() bool {
	return c.fromCLI && os.Getenv("TFC_RUN_ID") != ""
}

func (c credential) origin() string {
	origin := "The token came from " + c.source + "."
	if c.isRunToken() {
		origin += " Inside a hosted run that is the run's own token, which cannot manage anything:" +
			" give the workspace a sensitive TFE_TOKEN environment variable."
	}
	return origin
}

// findCredential looks in the provider's own settings first, then wherever the CLI looks.
func findCredential(ctx context.Context, host, configured string) (credential, error) {
	found, err := firstCredential(ctx, host, configured)
	if err != nil {
		return credential{}, err
	}
	if found.token == "" {
		return credential{}, fmt.Errorf("%w for %s. Set the provider's token argument or TFE_TOKEN, or run `terraform login %s`", ErrNoToken, host, host)
	}
	if strings.ContainsFunc(found.token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return credential{}, fmt.Errorf("the API token from %s has a space, a line break or a non-ASCII character inside it. Copy it again", found.source)
	}
	return found, nil
}

func firstCredential(ctx context.Context, host, configured string) (credential, error) {
	if token := trimToken(configured); token != "" {
		return credential{token: token, source: "the provider's token argument"}, nil
	}
	if token := trimToken(os.Getenv("TFE_TOKEN")); token != "" {
		return credential{token: token, source: "the TFE_TOKEN environment variable"}, nil
	}
	if found := hostVariableCredential(host); found.token != "" {
		return found, nil
	}

	var helper *credentialsHelper
	for _, file := range cliConfigFiles() {
		config, err := loadCLIConfig(file)
		if err != nil {
			return credential{}, err
		}
		if token := config.tokens[host]; token != "" {
			return credential{token: token, source: "the file " + file, fromCLI: true}, nil
		}
		if helper == nil {
			helper = config.helper
		}
	}
	if helper == nil {
		return credential{}, nil
	}
	return helper.credential(ctx, host)
}

func trimToken(token string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(token), "\uFEFF"))
}

// hostVariableCredential reads TF_TOKEN_*, where _ stands for a dot and __ for a hyphen.
func hostVariableCredential(host string) credential {
	spelling := strings.NewReplacer("__", "-", "_", ".")
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		encoded, ok := strings.CutPrefix(name, "TF_TOKEN_")
		if ok && canonicalHost(spelling.Replace(encoded)) == host && trimToken(value) != "" {
			return credential{token: trimToken(value), source: "the " + name + " environment variable"}
		}
	}
	return credential{}
}

// canonicalHost also accepts punycode, which is the only way to name such a host in a variable.
func canonicalHost(name string) string {
	host, err := NormalizeHostname(name)
	if err != nil {
		return strings.ToLower(strings.TrimSpace(name))
	}
	return host
}

type credentialsHelper struct {
	name string
	args []string
}

func (h *credentialsHelper) credential(ctx context.Context, host string) (credential, error) {
	source := fmt.Sprintf("the credentials helper %q", h.name)
	program := h.program()
	if program == "" {
		return credential{}, fmt.Errorf("%s is configured, but terraform-credentials-%s is in no plugins folder of %s. Install it there, or set TFE_TOKEN",
			source, h.name, strings.Join(cliConfigDirs(), " or "))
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

// program finds the helper's executable, whose name may end in a version.
func (h *credentialsHelper) program() string {
	base := "terraform-credentials-" + h.name
	for _, dir := range cliConfigDirs() {
		plugins := filepath.Join(dir, "plugins")
		for _, folder := range []string{plugins, filepath.Join(plugins, runtime.GOOS+"_"+runtime.GOARCH)} {
			entries, _ := os.ReadDir(folder) // A missing folder holds no helper.
			for _, entry := range slices.Backward(entries) {
				name := strings.TrimSuffix(entry.Name(), ".exe")
				if name != base && !strings.HasPrefix(name, base+"_v") {
					continue
				}
				if program, err := filepath.Abs(filepath.Join(folder, entry.Name())); err == nil {
					return program
				}
			}
		}
	}
	return ""
}
