package export

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func expectSame[T string | []string | map[string]string](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestFiltersTakeWhatBelongsAndLookUpTheRest(t *testing.T) {
	env := acctest.NewSandbox(t)
	payments, search := env.API.CreateNamed("projects", "Payments"), env.API.CreateNamed("projects", "Search")
	api, index := addWorkspace(env, payments, "pay-api"), addWorkspace(env, search, "search-api")
	addWorkspace(env, payments, "pay-db")
	addVariable(env, api, acctest.Object{"key": "region", "value": index})
	addVariable(env, index, acctest.Object{"key": "region", "value": "eu"})
	env.API.Relate(http.MethodPost, "workspaces/"+api+"/relationships/remote-state-consumers", "workspaces", index)
	for _, name := range []string{"Shared", "Cafe\u0301"} {
		env.API.Relate(http.MethodPost, "varsets/"+env.API.CreateNamed("varsets", name)+"/relationships/workspaces", "workspaces", api)
	}

	project := exportAnew(t, env, "--project", "payments")
	expectSame(t, "a project", project.addresses(), []string{
		"hcptf_project.payments", "hcptf_workspace.pay_api", "hcptf_variable.pay_api_region",
		"hcptf_workspace_variable_set.pay_api_cafe", "hcptf_workspace_variable_set.pay_api_shared",
		"hcptf_remote_state_consumer.pay_api_to_search_api", "hcptf_workspace.pay_db",
	})
	expectSame(t, "its files", slices.Sorted(maps.Keys(project.files)),
		[]string{importsFile, lookupsFile, "project-payments.tf", versionsFile})
	project.has("project-payments.tf", "consumer_id = data.hcptf_workspace.search_api.id",
		"variable_set_id = data.hcptf_variable_set.shared.id",
		`variable_set_id = "varset-`,     // A CLI cannot spell that set's name.
		fmt.Sprintf("value = %q", index)) // A value is text, whatever it looks like.

	expectSame(t, "a pattern within a project", exportAnew(t, env, "--project", search, "--workspace", "*-API").addresses(),
		[]string{"hcptf_workspace.search_api", "hcptf_variable.search_api_region"})
	variables := exportAnew(t, env, "--type", "hcptf_variable")
	expectSame(t, "a type", variables.addresses(), []string{"hcptf_variable.pay_api_region", "hcptf_variable.search_api_region"})
	variables.has(lookupsFile, `data "hcptf_workspace" "pay_api" { name = "pay-api" }`)

	for args, want := range map[string]string{
		"--project pay":                     `no project "pay" that this token can see. It has "Default Project", "Payments", "Search"`,
		"--workspace pay":                   `matches "pay". A pattern is a whole name`,
		"--workspace pay* --project Search": `in the chosen projects matches "pay*"`,
		"--type ssh_key":                    "has nothing to export",
	} {
		result := tryExport(t.Context(), t, env, t.TempDir(), strings.Fields(args)...)
		result.says(want)
		acctest.Equal(t, "the status of "+args, result.status, 1)
		acctest.Equal(t, "the files of "+args, len(result.files), 0)
	}
	env.Organization = "missing"
	tryExport(t.Context(), t, env, t.TempDir()).says(`no organization "missing" that this token can see`)
}

func TestLabelsOutlastNewcomersAndRenames(t *testing.T) {
	env := acctest.NewSandbox(t)
	first := env.API.CreateWorkspace("app_prod")
	env.API.CreateNamed("varsets", "a b")
	dir, types := t.TempDir(), []string{"--overwrite", "--type", "workspace,variable_set"}
	before := exportTo(t, env, dir, types...)

	env.API.CreateWorkspace("app-prod")
	for _, name := range []string{"a-b", "a_b", "a.b", "A  B"} {
		env.API.CreateNamed("varsets", name)
	}
	env.API.Patch("workspaces/"+first, "workspaces", `{"name":"renamed"}`)
	after := exportTo(t, env, dir, types...)
	after.has(importsFile, strings.Split(before.files[importsFile], "\n\n")[1:]...)
	acctest.Equal(t, "distinct addresses", len(slices.Compact(slices.Sorted(slices.Values(after.addresses())))), 7)
	expectSame(t, "a repeat", exportTo(t, env, dir, types...).files, after.files)
}

func TestABuiltInObjectIsManagedOnlyForItsSettings(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.CreateWorkspace("app")
	exportAnew(t, env).lacks(`resource "hcptf_(project|team|organization_default_settings)"`)

	env.API.Patch("projects/"+env.API.List(env.API.In("projects"))[0].ID(), "projects", `{"description":"Strays"}`)
	exportAnew(t, env).has("project-default-project.tf", `description = "Strays" lifecycle {`, "prevent_destroy = true",
		"project_id = hcptf_project.default_project.id")
}

func TestAnExpiredTokenIsLeftOut(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.Create(env.API.In("authentication-token"), "authentication-token", `{"expired-at":"2020-01-01T00:00:00Z"}`)
	result := exportAnew(t, env)
	result.says("hcptf_organization_token is left out, since it has expired")
	result.lacks("hcptf_organization_token")
}

func TestAValueThatTheProviderRefusesIsIgnored(t *testing.T) {
	env := acctest.NewSandbox(t)
	id := env.API.CreateWorkspace("old")
	// An older server kept both lists.
	workspace := env.API.Get("workspaces/" + id)
	maps.Copy(workspace["attributes"].(map[string]any),
		acctest.Object{"trigger-patterns": []string{"a/**"}, "trigger-prefixes": []string{"b"}})
	env.Sandbox.Inject(sandbox.Fault{
		Method: http.MethodGet, Path: "/workspaces/" + id + "$", Status: http.StatusOK, Body: acctest.JSON(acctest.Object{"data": workspace}),
	})

	cli := cliFor(env)
	result := exportTo(t, env, cli.Dir, "--type", "workspace")
	result.says(`hcptf_workspace has trigger_prefixes under ignore_changes, since the provider would refuse the server's value: "old"`)
	result.has("project-default-project.tf", `trigger_patterns = ["a/**"]`, "ignore_changes = [trigger_prefixes]")
	cli.Plan().OK().Planned(importsOf(result))
}

func TestWhatTheTokenMayNotReadIsReported(t *testing.T) {
	env := acctest.NewSandbox(t)
	open, closed := env.API.CreateWorkspace("open"), env.API.CreateWorkspace("closed")
	env.API.CreateWorkspace("hidden")
	for _, id := range []string{open, closed} {
		addVariable(env, id, acctest.Object{"key": "region", "value": "eu"})
	}
	role := env.API.NewRole("readers", `{}`).OnWorkspace(open, `{"access":"read"}`).OnWorkspace(closed, `{"access":"custom"}`)
	env.Token = role.Token

	result := exportAnew(t, env)
	result.says("The token is not an owner's", "Some types are not exported, since the token may not read them", "hcptf_ssh_key",
		"Some of the variables of workspaces are not exported, since the token may not read them", `: "closed".`,
		" warnings. ")
	result.has(importsFile, "hcptf_workspace.closed", "hcptf_variable.open_region")
	result.lacks("hidden|closed_region")
}

func TestAServerThatLacksTypesIsExportedWithWarnings(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{OTF: true}))
	addVariable(env, env.API.CreateWorkspace("app"), acctest.Object{"key": "region", "value": "eu"})
	team := env.API.CreateNamed("teams", "developers")
	env.API.Create("teams/"+team+"/authentication-token", "authentication-token", `{}`)
	env.AddMember("ada")
	env.API.Relate(http.MethodPost, "teams/"+team+"/relationships/users", "users", "ada")

	cli := cliFor(env)
	result := exportTo(t, env, cli.Dir)
	result.says("Some types are not exported, since this server lacks them: ", " hcptf_project,", " hcptf_team_access,")
	result.has("workspaces.tf", `resource "hcptf_workspace" "app"`, `value = "eu"`)
	result.has(teamsFile, `resource "hcptf_team_token" "developers"`, `usernames = ["ada"]`)
	cli.Plan().OK().Planned(importsOf(result))
	tryExport(t.Context(), t, env, t.TempDir(), "--project", "a").says("this server has no projects")
}

func TestListsAnswerInPlaceOfARequestForEachWorkspace(t *testing.T) {
	for name, listsAccessOfTeam := range map[string]bool{"access by team": true, "access by workspace": false} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			const size = 30
			var id string
			for i := range size {
				id = env.API.CreateWorkspace(fmt.Sprint("w", i))
				addVariable(env, id, acctest.Object{"key": "region", "value": "eu"})
			}
			env.API.NewRole("readers", `{}`).OnWorkspace(id, `{"access":"read"}`)
			env.API.Do(http.MethodPost, "workspaces/"+id+"/tasks", fmt.Sprintf(`{"data":{"type":"workspace-tasks",`+
				`"attributes":{"enforcement-level":"advisory"},"relationships":{"task":{"data":{"type":"tasks","id":%q}}}}}`,
				env.API.CreateRunTask("scanner")))
			if listsAccessOfTeam {
				grants := acctest.JSON(acctest.Object{"data": env.API.List("team-workspaces?filter%5Bworkspace%5D%5Bid%5D=" + id)})
				env.Sandbox.Inject(sandbox.Fault{Path: "/team-workspaces$", Status: http.StatusOK, Body: grants})
			}

			result := exportAnew(t, env)
			result.has(importsFile, "hcptf_workspace_run_task.w29_scanner", "hcptf_team_access.w29_readers", "hcptf_variable.w0_region")
			limits := map[string]int{`/vars$`: 0, `/workspaces/ws-\w+$`: 5, `/workspaces/.*/tasks`: 1, `/team-workspaces$`: size + 1}
			if listsAccessOfTeam {
				limits[`/team-workspaces$`] = 1
			}
			for path, limit := range limits {
				if count := env.Count(http.MethodGet, path); count > limit {
					t.Errorf("%s was asked for %d times, want at most %d", path, count, limit)
				}
			}
		})
	}
}
