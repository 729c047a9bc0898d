package otf_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const address = "hcptf_workspace.app"

func workspace(arguments string) string {
	return fmt.Sprintf("resource \"hcptf_workspace\" \"app\" {\n  name = \"app\"\n  %s\n}\n", arguments)
}

func TestUnsetExecutionModeIsTheOrganizations(t *testing.T) {
	env := newOTF(t)
	pool := env.API.Create(env.API.In("agent-pools"), "agent-pools", `{"name":"default"}`).ID()
	env.API.Patch("organizations/"+env.Organization, "organizations",
		fmt.Sprintf(`{"default-execution-mode":"agent","default-agent-pool-id":%q}`, pool))
	path := "workspaces/" + env.API.Create(env.API.In("workspaces"), "workspaces", `{"name":"app","execution-mode":"local"}`).ID()
	byDefault := map[string]string{"attributes.execution-mode": "agent", "attributes.agent-pool-id": pool}

	cli := env.CLI()
	cli.Apply(workspace("adopt_existing = true"))
	env.API.Expect(path, byDefault)

	env.API.Patch(path, "workspaces", `{"execution-mode":"remote"}`)
	cli.Apply(workspace("adopt_existing = true")).Planned(map[string]string{address: "update"})
	env.API.Expect(path, byDefault)

	cli.Write(workspace(`execution_mode = "local"`)).TryApply().OK()
	cli.Apply(workspace(""))
	env.API.Expect(path, byDefault)
}

func TestWorkspaceDoesNotJoinAPoolThatDisallowsIt(t *testing.T) {
	env := newOTF(t)
	pool := env.API.Create(env.API.In("agent-pools"), "agent-pools", `{"name":"scoped","organization-scoped":false}`).ID()
	onPool := fmt.Sprintf("execution_mode = \"agent\"\nagent_pool_id = %q\n", pool)
	cli := env.CLI()
	cli.Write(workspace("")).TryApply().OK()
	env.ExpectNoWrites(func() { cli.Write(workspace(onPool)).TryApply().Fails("Set grant_agent_pool_access = true") })
	cli.Apply(workspace(onPool + "grant_agent_pool_access = true"))
	env.API.Expect("workspaces/"+cli.ID(address), map[string]string{"attributes.agent-pool-id": pool})
}

func TestGrantSurvivesTheDeletionOfAnotherListedWorkspace(t *testing.T) {
	env := newOTF(t)
	pool := env.API.Create(env.API.In("agent-pools"), "agent-pools", `{"name":"scoped","organization-scoped":false}`).ID()
	leaving, joining, client := env.API.CreateWorkspace("leaving"), env.API.CreateWorkspace("joining"), env.Client()
	acctest.Equal(t, "the first grant's error", client.AgentPools().SetAccess(t.Context(), pool, leaving, true), nil)

	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPatch, Path: pool, Times: 1, Status: http.StatusInternalServerError,
		Hook: func(*http.Request) {
			env.API.Delete("workspaces/" + leaving)
		}})
	acctest.Equal(t, "the second grant's error", client.AgentPools().SetAccess(t.Context(), pool, joining, true), nil)
	env.API.Expect("agent-pools/"+pool, map[string]string{
		"relationships.allowed-workspaces.data": fmt.Sprintf(`[{"id":%q,"type":"workspaces"}]`, joining),
	})
}

func TestWorkspaceIsImportedByItsPage(t *testing.T) {
	env := newOTF(t)
	cli := env.CLI()
	cli.Write(workspace(`execution_mode = "local"` + "\n" + `trigger_patterns = ["*.tf"]`)).TryApply().OK()
	page := cli.Attribute(address, "html_url")
	acctest.Equal(t, "the URL", page, "https://"+env.Hostname+"/app/organizations/sandbox/workspaces/app")
	env.ExpectImport("hcptf_workspace", page)
}

func TestSoftDeletionReadsTheState(t *testing.T) {
	env := newOTF(t)
	id, client := env.RunnableWorkspace("app"), env.Client()
	mustRun(env, runner.Request{WorkspaceID: id})
	expectError(t, client.Workspaces().SafeDelete(t.Context(), env.Organization, id), "still manages 1 resource")

	_, err := runner.Destroy(t.Context(), client, id, runner.Behaviour{})
	acctest.Equal(t, "the destroy's error", err, nil)
	env.API.Do(http.MethodPost, "workspaces/"+id+"/actions/lock", "")
	expectError(t, client.Workspaces().SafeDelete(t.Context(), env.Organization, id), "locked")

	// A run's lock outlives the run by a moment.
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodGet, Path: id + "$", Times: 1, AfterCommit: true, Hook: func(*http.Request) {
		env.API.Do(http.MethodPost, "workspaces/"+id+"/actions/unlock", "")
	}})
	acctest.Equal(t, "the deletion's error", client.Workspaces().SafeDelete(t.Context(), env.Organization, id), nil)
	acctest.Equal(t, "whether it exists", env.API.Exists("workspaces/"+id), false)
}
