package recovery

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func stackWith(teardown bool, policy string) string {
	const workspace = "workspace_id = hcptf_workspace.stack.id"
	config := block("hcptf_workspace", "stack", `name = "stack"`, fmt.Sprintf("deletion_policy = %q", policy)) +
		block("hcptf_variable", "size", workspace, `key = "size"`, `category = "terraform"`, `value = "1"`) +
		block("hcptf_configuration_version", "code", workspace, `files = { "main.tf" = "" }`)
	before := "depends_on = [hcptf_variable.size, hcptf_configuration_version.code]"
	if teardown {
		return config + block("hcptf_teardown", "stack", workspace, before) +
			block("hcptf_run", "stack", workspace, "depends_on = [hcptf_teardown.stack]")
	}
	return config + block("hcptf_run", "stack", workspace, before)
}

func TestATeardownCoversAFirstRunThatFailedHalfway(t *testing.T) {
	f := newFixture(t)
	f.Sandbox.ScriptRuns("stack", sandbox.RunScript{FailApply: true, WritesStateOnFailure: true})
	cli := f.CLI().Write(stackWith(true, "soft"))
	cli.TryApply().Fails()
	output := cli.Destroy().OK().Output
	acctest.Equal(t, "a false warning", strings.Contains(output, "No teardown covers"), false)
	acctest.Equal(t, "destroy runs", f.destroyRuns(), 1)
	acctest.Equal(t, "the workspace's existence", f.API.Exists(f.API.In("workspaces/stack")), false)
}

func TestADestroyPlanWarnsOfResourcesThatNoTeardownCovers(t *testing.T) {
	f := newFixture(t)
	cli := f.CLI()
	for policy, outcome := range map[string]string{"soft": "will refuse to delete it", "force": "nothing to manage them"} {
		cli.Apply(stackWith(false, policy))
		cli.Plan("-destroy").OK().Says(`No teardown covers the resources of workspace "stack"`, "manages 1 resources", outcome)
	}
	cli.Apply(stackWith(false, "retain"))
	expectSilence(t, cli.Plan("-destroy").OK())
}

func TestA404ThatNothingProvesIsAWarning(t *testing.T) {
	f := newFixture(t)
	cli := f.CLI()
	cli.Apply(stackWith(true, "soft"))
	workspace, variable := cli.ID("hcptf_workspace.stack"), cli.ID("hcptf_variable.size")
	doubt := workspace + " is taken as deleted, without proof"

	restore := f.Sandbox.Inject(sandbox.Fault{Path: workspace + "|/workspaces$", Status: http.StatusNotFound})
	cli.Plan().OK().Says(doubt, "lost access")
	restore()

	// The workspace's list of variables proves this one.
	f.API.Delete("workspaces/" + workspace + "/vars/" + variable)
	expectSilence(t, cli.TryApply().OK())

	cli.Plan("-destroy", "-out=saved").OK()
	f.Sandbox.Inject(sandbox.Fault{Path: workspace, Status: http.StatusNotFound})
	cli.TryApply("saved").OK().Says(doubt, "so this hcptf_teardown leaves state", "so variable .* leaves state",
		"so workspace .* leaves state")
}
