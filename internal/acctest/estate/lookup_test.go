package estate_test

import (
	"fmt"
	"net/http"
	"strings"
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
			for_each = toset(["tagged", "inherits-agents", "regex", "full"])
			name     = each.key
		}
		data "hcptf_workspaces" "untagged" {
			names             = ["tagged", "plain"]
			exclude_tag_names = ["app", "absent"]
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
		`hcptf_workspace.named["full"]`: {
			"allow_destroy_plan": "false", "speculative_enabled": "false", "assessments_enabled": "true", "queue_all_runs": "false",
			"structured_run_output_enabled": "false", "file_triggers_enabled": "true", "trigger_prefixes": `["modules","shared"]`,
			"trigger_patterns": "[]", "source_name": "catalogue", "source_url": "https://catalogue.example.com",
		},
		"hcptf_workspaces.untagged": {"full_names": `{"plain":"sandbox/plain"}`},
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

func TestListsCanKeepTheServersOrder(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	for _, name := range []string{"m", "Z", "a"} {
		env.Sandbox.CreateOrganization("org-" + strings.ToLower(name))
		env.API.CreateNamed("projects", "project-"+name)
		env.API.CreateNamed("teams", "team-"+name)
		env.AddMember("user-" + strings.ToLower(name))
		env.API.Create("workspaces/"+workspace+"/vars", "vars", fmt.Sprintf(`{"key":%q,"category":"env"}`, name))
	}
	cli := env.CLI()
	cli.Write(fmt.Sprintf(`
		data "hcptf_organizations" "it" { server_order = true }
		data "hcptf_projects" "it" { server_order = true }
		data "hcptf_teams" "it" { server_order = true }
		data "hcptf_organization_members" "it" { server_order = true }
		data "hcptf_variables" "it" {
			workspace_id = %q
			server_order = true
		}
		output "organizations" { value = data.hcptf_organizations.it.names }
		output "projects" { value = data.hcptf_projects.it.projects[*].id }
		output "teams" { value = [for name in data.hcptf_teams.it.names : data.hcptf_teams.it.ids[name]] }
		output "members" { value = data.hcptf_organization_members.it.members[*].organization_membership_id }
		output "variables" { value = data.hcptf_variables.it.env[*].id }`, workspace)).TryApply().OK()
	for output, path := range map[string]string{
		"organizations": "organizations", "projects": env.API.In("projects"), "teams": env.API.In("teams"),
		"members": env.API.In("organization-memberships"), "variables": "workspaces/" + workspace + "/vars",
	} {
		var ids []string
		for _, listed := range env.API.List(path) {
			ids = append(ids, listed.ID())
		}
		acctest.Equal(t, "the order of the "+output, cli.Output(output), acctest.JSON(ids))
	}
}
