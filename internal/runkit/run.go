package runkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Run carries out a request and reports any failure. The result names the run, if there is one,
// even then. private is the response's, and may be nil where there is no state.
func Run(ctx context.Context, client *api.Client, request runner.Request, private tfkit.PrivateState, diags *diag.Diagnostics) (runner.Result, bool) {
	if private != nil && recall(ctx, private).Mark == request.Mark() {
		request.ResumeID = cmp.Or(request.ResumeID, UnseenRun(ctx, private))
	}
	result, err := runner.Run(ctx, client, request)
	if private != nil && result.ID != "" {
		// A failure leaves the reasons to run again standing.
		last := memo{}
		if err != nil {
			last = recall(ctx, private)
		}
		last.RunID, last.CreatedAt, last.Unseen = result.ID, result.CreatedAt, err != nil && !result.Finished()
		last.Mark = request.Mark()
		remember(ctx, private, last, diags)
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
func Outputs(ctx context.Context, client *api.Client, result runner.Result, reveal runner.Reveal, diags *diag.Diagnostics) (plain, sensitive types.Dynamic) {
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

// Record is what state holds of a run.
type Record struct {
	WorkspaceID, RunID string
	// Status is blank for a run that was imported or moved.
	Status     string
	RerunAfter types.String
	HasOutputs bool
}

// Refresh does the work of Read, and decides what RerunDue will say. It returns false when there
// is nothing to save. A run that is completely recorded or purged is not read: then the result's
// ID is blank, and only its URL and Workspace are set.
func Refresh(ctx context.Context, client *api.Client, record Record, resp *resource.ReadResponse) (runner.Result, bool) {
	label := strings.TrimSpace("run "+record.RunID) + " of workspace " + record.WorkspaceID
	w, err := client.RefreshWorkspace(ctx, "", record.WorkspaceID)
	if !tfkit.Refreshed(ctx, resp, label, err) {
		return runner.Result{}, false
	}
	result := runner.Result{Workspace: w}
	if !tfkit.IsID("run-", record.RunID) {
		return result, true
	}
	result.URL = client.RunURL(w, record.RunID)

	if complete := api.RunFailed(record.Status) || api.RunSucceeded(record.Status) && record.HasOutputs; !complete {
		// The workspace was just seen, so a 404 means that the server has purged the run.
		if read, err := runner.Read(ctx, client, w, record.RunID); err == nil {
			result = read
		} else if !errors.Is(err, api.ErrNotFound) {
			return result, tfkit.Refreshed(ctx, resp, label, err)
		}
	}

	last := recall(ctx, resp.Private)
	if last.RunID == "" {
		last = memo{RunID: record.RunID, CreatedAt: result.CreatedAt}
	}
	if last.CreatedAt.IsZero() {
		last.CreatedAt = time.Now()
	}
	if record.Status != "" && api.RunFailed(result.Status) {
		last.Failed = true
		resp.Diagnostics.AddWarning("A run failed in "+workspaceLabel(w, w.ID), fmt.Sprintf("%s\n\nRun: %s\n\nThe next apply starts a new one.",
			tfkit.Sentence(errors.New(runner.Explain(ctx, client, result.Run)+"\n")), result.URL))
	}
	// A run that is still under way is not piled upon.
	limit, limited := parseDuration(record.RerunAfter.ValueString())
	last.Outlived = ""
	if limited && time.Since(last.CreatedAt) >= limit && (result.ID == "" || result.Finished()) {
		last.Outlived = record.RerunAfter.ValueString()
	}
	remember(ctx, resp.Private, last, &resp.Diagnostics)
	return result, true
}
