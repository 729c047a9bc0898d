package runkit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Run carries out a request and reports any failure. The result names the run, if there is one,
// even then. private is the response's, and may be nil where there is no state.
func Run(
	ctx context.Context, client *api.Client, request runner.Request, private tfkit.PrivateState, diags *diag.Diagnostics,
) (runner.Result, bool) {
	if private != nil && loadLastRun(ctx, private).Mark == request.Mark() {
		request.ResumeID = cmp.Or(request.ResumeID, UnseenRun(ctx, private))
	}
	request.Recorded = private != nil
	request.Replaces = slices.Concat(client.Ledger().Details(retiredIn(request.WorkspaceID)), request.Replaces)
	result, err := runner.Run(ctx, client, request)
	if private != nil && err == nil {
		runner.NoteRecorded(client, result.Run)
	}
	if result.TakenUp {
		client.Ledger().Announce(takenUp(result.ID))
	}
	if private != nil && result.ID != "" {
		// A failure leaves the reasons to run again standing.
		last := lastRun{}
		if err != nil {
			last = loadLastRun(ctx, private)
		}
		last.RunID, last.CreatedAt, last.Unseen = result.ID, result.CreatedAt, err != nil && !result.Finished()
		last.Mark, last.CodeID = request.Mark(), result.ConfigurationVersionID
		saveLastRun(ctx, private, last, diags)
	}
	if request.Message != "" && result.ID != "" && result.Message == "" {
		diags.AddAttributeWarning(path.Root("message"), "The server did not keep message",
			"Run "+result.ID+" has no message on this server. Nothing else about the run is affected. Remove the argument to end this warning.")
	}
	return result, !tfkit.Failed(diags, "complete a run in", workspaceLabel(result.Workspace, request.WorkspaceID), err)
}

func workspaceLabel(w api.Workspace, id string) string {
	return tfkit.Label("workspace", tfkit.NullIfBlank(w.Name), types.StringValue(id))
}

// Outputs returns the run's own outputs as two objects, which are null unless it has succeeded.
// A failure to read them only warns: an error would make the next apply repeat the run.
func Outputs(
	ctx context.Context, client *api.Client, result runner.Result, reveal runner.Reveal, diags *diag.Diagnostics,
) (plain, sensitive types.Dynamic) {
	if !api.RunSucceeded(result.Status) {
		return types.DynamicNull(), types.DynamicNull()
	}
	ctx, cancel := client.WithGrace(ctx)
	defer cancel()
	outputs, err := runner.RunOutputs(ctx, client, result, reveal)
	plain, plainErr := Object(ctx, outputs.Plain)
	sensitive, sensitiveErr := Object(ctx, outputs.Sensitive)
	if err = errors.Join(err, plainErr, sensitiveErr); err != nil {
		diags.AddWarning("Cannot read the outputs of run "+result.ID,
			tfkit.Sentence(err)+"\n\nThe run succeeded and is recorded. Its outputs are null until a later refresh can read them.")
		return types.DynamicNull(), types.DynamicNull()
	}
	return plain, sensitive
}
