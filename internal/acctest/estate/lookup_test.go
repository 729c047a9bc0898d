package estate_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestLookupsReadEveryPageAndMatchExactly(t *testing.T) {
	env := acctest.NewSandbox(t)
	// The near-matches come first, whether the server sorts by name or by age.
	for i := range 101 {
		env.API.CreateWorkspace(fmt.Sprintf("a%03d-web", i))
		env.NewPool(fmt.Sprintf("a%03d-web", i))
	}
	for i := range 21 {
		env.API.AddTag("workspaces/"+env.API.CreateWorkspace(fmt.Sprint("web-", i)), "tier", "front")
	}
	workspace, pool := env.API.CreateWorkspace("web"), env.NewPool("web")

	cli := env.CLI().Write(`
		data "hcptf_workspaces" "suffix" { name = "*-web" }
		data "hcptf_workspaces" "tagged" { tags = { tier = "front" } }
		data "hcptf_workspaces" "exact" { name = "WEB" }
		data "hcptf_workspaces" "none" { name = "we" }
		data "hcptf_workspace" "web" { name = "web" }
		data "hcptf_agent_pool" "web" { name = "web" }
		output "counts" {
			value = [for found in [data.hcptf_workspaces.suffix, data.hcptf_workspaces.tagged, data.hcptf_workspaces.none] : length(found.names)]
		}`)
	check := func() {
		cli.TryApply().OK()
		acctest.Equal(t, "the counts", cli.Output("counts"), "[101,21,0]")
		acctest.Equal(t, "the IDs", cli.Attribute("data.hcptf_workspaces.exact", "ids"), fmt.Sprintf(`{"web":%q}`, workspace))
		acctest.Equal(t, "the full names", cli.Attribute("data.hcptf_workspaces.exact", "full_names"), `{"web":"sandbox/web"}`)
		acctest.Equal(t, "the workspace", cli.ID("data.hcptf_workspace.web"), workspace)
		acctest.Equal(t, "the pool", cli.ID("data.hcptf_agent_pool.web"), pool.ID)
	}
	check()
	acctest.Equal(t, "the number of workspace requests", env.Count(http.MethodGet, "/workspaces"), 2+1+1+1+1)
	ignoreFilters(env)
	env.Sandbox.ResetRequests()
	check()
	acctest.Equal(t, "that number when nothing is filtered", env.Count(http.MethodGet, "/workspaces"), 4*2+1)

	cli.Write(`
		data "hcptf_workspace" "near" { name = "we" }
		data "hcptf_agent_pool" "near" { name = "we" }`).
		Plan().Fails(`find workspace "we" in organization sandbox`, `find agent pool "we" in organization sandbox`)
	cli.Write(`data "hcptf_workspaces" "inner" { name = "a*web" }`).Plan().Fails(`have \* only at its ends`)
}

func TestLookupsShowWhatAnObjectHasAndInherits(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	id := func(address string) string { return objects[address].ID() }
	cli := env.CLI()
	cli.Apply(fmt.Sprintf(`
		data "hcptf_workspace" "named" {
			for_each = toset(["tagged", "inherits-agents", "regex"])
			name     = each.key
		}
		data "hcptf_workspace" "ran" { id = %q }
		data "hcptf_agent_pool" "scoped" { id = %q }`, id(`tfe_workspace.vcs["apply"]`), id("tfe_agent_pool.scoped")))

	onlyAgent := fmt.Sprintf("[%q]", id("tfe_workspace.agent"))
	for address, attributes := range map[string]map[string]string{
		`hcptf_workspace.named["tagged"]`: {
			"project_id": id("tfe_project.full"), "tags": `{"env":"prod"}`, "effective_tags": `{"env":"prod","team":"payments"}`,
			"tag_names": `["app","eu:west"]`,
		},
		`hcptf_workspace.named["inherits-agents"]`: {"execution_mode": "agent", "agent_pool_id": id("tfe_agent_pool.shared")},
		`hcptf_workspace.named["regex"]`:           {"vcs_repo.identifier": "acme/network", "vcs_repo.tags_regex": `^v\d+$`},
		"hcptf_workspace.ran": {
			"name": "vcs-apply", "organization": "sandbox", "current_run_id": id("tfe_workspace_run.apply"),
		},
		"hcptf_agent_pool.scoped": {
			"name": "scoped", "organization_scoped": "false", "allowed_workspace_ids": onlyAgent, "workspace_ids": onlyAgent,
		},
	} {
		for name, want := range attributes {
			acctest.Equal(t, name+" of "+address, cli.Attribute("data."+address, name), want)
		}
	}
}
