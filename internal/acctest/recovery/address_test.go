package recovery

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func keyed(prefix string, count int, arguments ...string) string {
	keys := fmt.Sprintf(`for_each = { for i in range(%d) : "%s${i}" => "app${i}" }`, count, prefix)
	return block("hcptf_workspace", "all", append(arguments, keys, "name = each.value")...)
}

func workspaceIDs(env *acctest.Env) string {
	var ids []string
	for _, w := range env.API.List(env.API.In("workspaces")) {
		ids = append(ids, w.ID())
	}
	return strings.Join(ids, " ")
}

func TestWorkspacesSurviveNewKeys(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Apply(keyed("old", 30, "adopt_existing = true"))
	before := workspaceIDs(env)
	cli.Apply(keyed("new", 30, "adopt_existing = true")).Says(`looks like a move of workspace .*app0`, "Kept workspace")
	acctest.Equal(t, "the workspaces", workspaceIDs(env), before)
}

func TestASavedPlanHandsOverOnAnotherMachine(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Timing.Quiet = 2 * time.Second
	cli := env.CLI()
	cli.Apply(keyed("old", 8))
	before := workspaceIDs(env)
	cli.Write(keyed("new", 8)).Plan("-out=saved").OK().Says("looks like a move")
	forgetNotes(t, cli)
	cli.TryApply("saved").OK()
	cli.ExpectEmptyPlan()
	acctest.Equal(t, "the workspaces", workspaceIDs(env), before)
}

func TestAMoveThatWasOnlyPlannedSparesNoLaterDeletion(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Apply(keyed("old", 2))
	cli.Write(keyed("new", 2)).Plan().OK()
	expectSilence(t, cli.Apply(""))
	acctest.Equal(t, "the workspaces", workspaceIDs(env), "")
}

func TestRemovingOneOfTwoAddressesKeepsTheObject(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := func(label string) string {
		return block("hcptf_workspace", label, `name = "app"`, "adopt_existing = true")
	}
	cli := env.CLI()
	cli.Apply(workspace("a") + workspace("b"))
	env.ExpectNoWrites(func() { cli.Apply(workspace("b"), "-parallelism=1").Says("end of a move", "Kept workspace") })
	cli.Apply("")
	acctest.Equal(t, "the workspaces", workspaceIDs(env), "")
}

func TestANameThatAnUpdateFreesIsNotAdopted(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.ProviderArguments = "adopt_existing = true"
	cli := env.CLI()
	cli.Apply(block("hcptf_workspace", "a", `name = "app"`))
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPatch, Status: http.StatusTooManyRequests, Times: 3})
	cli.Apply(block("hcptf_workspace", "a", `name = "legacy"`) + block("hcptf_workspace", "b", `name = "app"`))
	acctest.Equal(t, "whether both addresses hold one workspace", cli.ID("hcptf_workspace.a") == cli.ID("hcptf_workspace.b"), false)
}

func TestAGrantMovesToANewLabelAndLevel(t *testing.T) {
	f := newFixture(t)
	team := fmt.Sprintf("team_id = %q", f.API.CreateNamed("teams", "developers"))
	cli := f.CLI()
	cli.Apply(f.in("hcptf_team_access", "read", team, `access = "read"`))
	f.Sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Status: http.StatusTooManyRequests, Times: 2})
	cli.Apply(f.in("hcptf_team_access", "write", team, `access = "write"`))
	f.API.Expect("team-workspaces/"+cli.ID("hcptf_team_access.write"), map[string]string{"attributes.access": "write"})
}

// The plan cannot pair these two, since the new one's key is unknown.
func TestACreateWaitsForADeleteUnderWay(t *testing.T) {
	f := newFixture(t)
	team := f.API.CreateNamed("teams", "developers")
	cli := f.CLI()
	cli.Apply(f.in("hcptf_team_access", "read", fmt.Sprintf("team_id = %q", team), `access = "read"`))
	f.Sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Status: http.StatusTooManyRequests, Times: 4})
	cli.Apply(block("terraform_data", "team", fmt.Sprintf("input = %q", team)) +
		f.in("hcptf_team_access", "write", "team_id = terraform_data.team.output", `access = "write"`))
	f.API.Expect("team-workspaces/"+cli.ID("hcptf_team_access.write"), map[string]string{"attributes.access": "write"})
}

func TestAVariableThatCannotBeAdoptedIsMadeAnew(t *testing.T) {
	f := newFixture(t)
	f.ProviderArguments = "adopt_existing = true"
	variable := func(label, sensitive string) string {
		return f.in("hcptf_variable", label, `key = "k"`, `category = "env"`, `value = "v"`, "sensitive = "+sensitive)
	}
	f.Timing.Quiet = 2 * time.Second
	cli := f.CLI()
	cli.Apply(variable("secret", "true"))
	cli.Apply(variable("plain", "false"))
	f.API.Expect("workspaces/"+f.workspace+"/vars/"+cli.ID("hcptf_variable.plain"), map[string]string{"attributes.value": "v"})
}

func TestModulesAndTeardownsDestroyNothingOnANewAddress(t *testing.T) {
	f := newFixture(t)
	cli := f.CLI()
	cli.Apply(f.module("a", "1", destroys))
	cli.Apply(f.module("b", "1", destroys), "-parallelism=1").Says("looks like a move of the infrastructure", "Kept the infrastructure")
	cli.Apply(f.module("b", "1", destroys, createsFirst))
	cli.Apply(f.module("b", "1", destroys, createsFirst), "-replace=hcptf_module.b").Says("Kept the infrastructure")
	f.expectApplied(3)

	cli.Apply(f.in("hcptf_teardown", "a")).Says("Kept the infrastructure")
	cli.Apply(f.in("hcptf_teardown", "b", createsFirst)).Says("looks like a move")
	cli.Apply(f.in("hcptf_teardown", "b", createsFirst), "-replace=hcptf_teardown.b").Says("Kept the infrastructure")
	acctest.Equal(t, "destroy runs", f.destroyRuns(), 0)

	cli.Apply("").Says("This plan destroys everything")
	acctest.Equal(t, "destroy runs in the end", f.destroyRuns(), 1)
}

// Terraform deletes the old module before it creates the new workspace, whose ID is unknown until then.
func TestAModuleMovesWithItsWorkspace(t *testing.T) {
	f := newFixture(t)
	stack := func(key string) string {
		each := fmt.Sprintf("for_each = toset([%q])", key)
		return block("hcptf_workspace", "all", each, `name = "stack"`) +
			block("hcptf_module", "all", each, "workspace_id = hcptf_workspace.all[each.key].id", `source = "acme/net/aws"`, destroys)
	}
	cli := f.CLI()
	cli.Apply(stack("old"))
	id := cli.ID(`hcptf_workspace.all["old"]`)
	cli.Apply(stack("new"))
	acctest.Equal(t, "the workspace", cli.ID(`hcptf_workspace.all["new"]`), id)
	acctest.Equal(t, "destroy runs", f.destroyRuns(), 0)
}

func TestARunWithANewLabelWarnsAndRunsAgain(t *testing.T) {
	f := newFixture(t)
	f.Timing.Quiet = 2 * time.Second
	cli := f.CLI()
	cli.Apply(f.in("hcptf_run", "a"))
	cli.Apply(f.in("hcptf_run", "b")).Says("looks like a move of run run-")
	f.expectApplied(2)
}
