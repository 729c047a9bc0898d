package runkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Record is what state holds of a run.
type Record struct {
	WorkspaceID, RunID string
	// Status is blank for a run that was imported or moved.
	Status string
	// CodeID is the configuration version, if the record names one.
	CodeID string
	// Applies is false for a run that only plans or refreshes.
	Applies, HasOutputs bool
	RecordSettings
}

// Refresh does the work of Read, and decides what RerunDue will say. It returns false when there
// is nothing to save. A run that is completely recorded or purged is not read: then the result's
// ID is blank, and only its URL and Workspace are set.
func Refresh(ctx context.Context, client *api.Client, record Record, resp *resource.ReadResponse) (runner.Result, bool) {
	label := strings.TrimSpace("run "+record.RunID) + " of workspace " + record.WorkspaceID
	runner.AnnounceRecord(client, record.RunID)
	w, err := client.Workspaces().Refresh(ctx, "", record.WorkspaceID)
	if !tfkit.Refreshed(ctx, resp, label, err) {
		return runner.Result{}, false
	}
	result := runner.Result{Workspace: w}
	if !tfkit.IsID("run-", record.RunID) {
		return result, true
	}
	result.URL = client.Runs().URL(w, record.RunID)

	if complete := api.RunFailed(record.Status) || api.RunSucceeded(record.Status) && record.HasOutputs; !complete {
		// The workspace was just seen, so a 404 means that the server has purged the run.
		if read, err := runner.Read(ctx, client, w, record.RunID); err == nil {
			result = read
		} else if !errors.Is(err, api.ErrNotFound) {
			return result, tfkit.Refreshed(ctx, resp, label, err)
		}
	}

	last := loadLastRun(ctx, resp.Private)
	if last.RunID == "" {
		last = lastRun{RunID: record.RunID, CreatedAt: result.CreatedAt, CodeID: result.ConfigurationVersionID}
	}
	if last.CreatedAt.IsZero() {
		last.CreatedAt = time.Now()
	}
	if record.Status != "" && api.RunFailed(result.Status) {
		last.Failed = true
		resp.Diagnostics.AddWarning("A run failed in "+workspaceLabel(w, w.ID), fmt.Sprintf("%s\n\nRun: %s\n\nThe next apply starts a new one.",
			tfkit.Sentence(errors.New(runner.Explain(ctx, client, result.Run)+"\n")), result.URL))
	}
	if result.AutoApply && runner.AwaitsConfirmation(client, result.Run) {
		resp.Diagnostics.AddWarning("A run waits for confirmation in "+workspaceLabel(w, w.ID),
			"It was queued to apply by itself, which needs a token with permission to apply. Confirm or discard it.\n\nRun: "+result.URL)
	}
	// A run that is still under way is not piled upon.
	last.Outlived = ""
	if limit := record.MaxAge(); limit > 0 && time.Since(last.CreatedAt) >= limit && (result.ID == "" || result.Finished()) {
		last.Outlived = record.RerunAfter.ValueString()
	}
	// After a failed update the lastRun is of the failed run, and a new one is due in any case.
	if record.Applies && last.RunID == record.RunID && !api.RunFailed(cmp.Or(result.Status, record.Status)) {
		if err := last.reconcile(ctx, client, w, record); err != nil {
			return result, tfkit.Refreshed(ctx, resp, label, err)
		}
		last.warnOfDivergence(client, w, record, &resp.Diagnostics)
	}
	saveLastRun(ctx, resp.Private, last, &resp.Diagnostics)
	return result, true
}
