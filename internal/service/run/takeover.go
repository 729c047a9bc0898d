package run

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// keysGivenMark marks, in private state, a run that was taken over and has been given its keys.
const keysGivenMark = "keyed"

// awaitsKeys reports whether the run was imported or moved, and no key has changed since.
func awaitsKeys(ctx context.Context, private tfkit.PrivateState) bool {
	given, _ := private.GetKey(ctx, keysGivenMark) // It fails only for a reserved key.
	return tfkit.WasTakenOver(ctx, private) && len(given) == 0
}

var importID = regexp.MustCompile(`^(?:https://\S+/runs/)?(run-[A-Za-z0-9_-]+)/?$`)

var takeover = tfkit.Takeover{
	TypeName:    typeName,
	ImportForms: []string{"run-ID", "https://HOST/app/ORGANIZATION/workspaces/NAME/runs/run-ID"},
	Move: tfkit.Move{
		From: "tfe_workspace_run", Version: 1, Finish: warnOfDestroyBlock,
		Renames: []tfkit.Rename{
			{From: "apply.manual_confirm", FromValue: "true", To: "confirm", ToValue: `"manual"`, Otherwise: `"auto"`},
			{From: "apply.wait_for_run", To: "wait"},
			{From: "apply.message", To: "message"},
			{From: "apply.retry", To: "retries"},
			{From: "apply.retry_attempts", To: "retries"},
			{From: "apply.retry_backoff_min", Note: "It is left out."},
			{From: "apply.retry_backoff_max", Note: "It is left out."},
			{From: "destroy", Note: "An `hcptf_teardown` for the workspace. The move warns about this."},
		},
		Defaults: []tfkit.Default{
			{Argument: "retries", Value: "3"}, {Argument: "when_blocked", Value: `"wait"`}, {Argument: "on_drift", Value: `"ignore"`},
		},
	},
}

func (r *runResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	match := importID.FindStringSubmatch(given)
	if match == nil {
		tfkit.BadImportID(resp, given, takeover.ImportForms...)
		return
	}
	run, err := r.Client.Runs().Get(ctx, match[1])
	if err == nil && run.Destroy && !run.PlanOnly {
		err = errors.New("it is a destroy run, which hcptf_run does not record; see hcptf_teardown")
	}
	if tfkit.ImportFailed(resp, given, err, takeover.ImportForms...) {
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"id": run.ID, "workspace_id": run.WorkspaceID})
	if state, ok := tfkit.Load[model](ctx, resp.State, &resp.Diagnostics); ok {
		state.describe(run)
		tfkit.Save(ctx, &resp.State, resp.Identity, state, &resp.Diagnostics)
	}
}

// describe fills in what makes the next run one of the same kind. The configuration version
// stays unset, or generated configuration would run that old code for ever.
func (w *Work) describe(run api.Run) {
	mode := runner.ModeOf(run)
	w.Type = types.StringValue(string(mode))
	w.AllowEmptyApply = types.BoolValue(run.AllowEmptyApply && mode == runner.ModeApply)
	if len(run.TargetAddrs) > 0 {
		w.TargetAddrs = tfkit.StringList(run.TargetAddrs)
	}
	if len(run.ReplaceAddrs) > 0 {
		w.ReplaceAddrs = tfkit.StringList(run.ReplaceAddrs)
	}
}

func (*runResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}

func warnOfDestroyBlock(_ context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	if len(tfkit.MovedValue[[]json.RawMessage](source, "destroy")) > 0 {
		resp.Diagnostics.AddWarning("The destroy block now needs hcptf_teardown",
			"This tfe_workspace_run started a destroy run in workspace "+tfkit.MovedValue[string](source, "workspace_id")+
				" when it was deleted. Deleting an hcptf_run destroys nothing. To keep that behaviour, add an hcptf_teardown for the workspace.")
	}
}
