package estate_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestOneConfigurationServesWhetherOrNotInitMadeTheWorkspace(t *testing.T) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		t.Skip("the CLI trusts only the system's certificates here")
	}
	env := acctest.NewSandbox(t)
	project := env.CLI()
	project.Environment = env.Sandbox.Env()
	project.WriteFile("main.tf", fmt.Sprintf(`
		terraform {
			cloud {
				hostname     = %q
				organization = %q
				workspaces { name = "initialized" }
			}
		}`, env.Hostname, env.Organization))
	project.Run("init", "-input=false", "-no-color").OK()
	made := env.API.Get(env.API.In("workspaces/initialized")).ID()

	cli := env.CLI()
	cli.Apply(`
		resource "hcptf_workspace" "this" {
			for_each       = toset(["initialized", "absent"])
			name           = each.key
			execution_mode = "local"
			tags           = { env = "prod" }
			adopt_existing = true
		}`).Says(`Warning: Adopted .*"initialized".* execution_mode.* tags`)
	acctest.Equal(t, "the ID", cli.ID(`hcptf_workspace.this["initialized"]`), made)
	for _, name := range []string{"initialized", "absent"} {
		env.API.Expect(env.API.In("workspaces/"+name), map[string]string{"attributes.execution-mode": "local"})
	}
}
