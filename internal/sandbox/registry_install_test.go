package sandbox_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// refusingProxy returns a proxy that fails the test if it is used. A CLI sends it all but its requests to loopback.
func refusingProxy(t *testing.T) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the CLI tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func (f *fixture) usesNet() string {
	return fmt.Sprintf(`
		module "literal" {
		  source  = "%s/sandbox/net/aws"
		  version = "~> 1.0"
		}
		module "generic" { source = "localterraform.com/sandbox/net/aws" }
		output "both" { value = "${module.literal.double} ${module.generic.double}" }`, f.Hostname())
}

func TestRunUsesPublishedModules(t *testing.T) {
	t.Parallel()
	cliPath(t)
	f := start(t, sandbox.Options{})
	f.publishNet("1.0.0", netCode)
	f.publishNet("2.0.0", `output "double" { value = "newer" }`)
	w := f.workspace("app")
	f.variable(w, tfe.CategoryEnv, "HTTPS_PROXY", refusingProxy(t), false)
	f.upload(w, archive(map[string]string{"main.tf": f.usesNet()}))
	f.reach(f.run(w, tfe.RunCreateOptions{AutoApply: new(true)}), tfe.RunApplied)
	equal[any](t, "output", f.outputs(w)["both"].Value, "4 newer")
}

func TestOwnCLIInstallsFromTheRegistry(t *testing.T) {
	cli := cliPath(t)
	// Each configuration already leads the generic host elsewhere.
	for name, config := range map[string]string{
		"HCL":  `host "localterraform.com" { services = { "modules.v1" = "https://elsewhere.test/" } }`,
		"JSON": `{"host": {"localterraform.com": {"services": {"modules.v1": "https://elsewhere.test/"}}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			check(os.WriteFile(filepath.Join(dir, "user.tfrc"), []byte(config), 0o600))
			t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(dir, "user.tfrc"))
			f := start(t, sandbox.Options{})
			f.publishNet("1.0.0", netCode)
			f.publishProvider()
			check(os.WriteFile(filepath.Join(dir, "main.tf"), fmt.Appendf(nil, `%s
				terraform {
				  required_providers {
				    literal = { source = "%s/sandbox/widget" }
				    generic = { source = "localterraform.com/sandbox/widget" }
				  }
				}`, f.usesNet(), f.Hostname()), 0o600))
			cmd := exec.CommandContext(t.Context(), cli, "init", "-no-color")
			cmd.Dir, cmd.Env = dir, slices.Concat(f.Env(), []string{"HOME=" + dir, "CHECKPOINT_DISABLE=1", "HTTPS_PROXY=" + refusingProxy(t)})
			if out, err := cmd.CombinedOutput(); err != nil || strings.Count(string(out), signer().PrimaryKey.KeyIdString()) != 2 {
				t.Errorf("init: %v\n%s", err, out)
			}
		})
	}
}
