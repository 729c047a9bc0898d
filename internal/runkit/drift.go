package runkit

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
)

// The values of on_drift.
const (
	driftWarn   = "warn"
	driftRerun  = "rerun"
	driftIgnore = "ignore"
)

// reconcile compares the workspace with the recorded run, and keeps what it finds in last.
func (last *lastRun) reconcile(ctx context.Context, client *api.Client, w api.Workspace, record Record) error {
	shown := func(run api.Run) string { return run.ID + " " + run.Status + " " + w.CurrentStateVersionID }
	last.CodeID = cmp.Or(last.CodeID, record.CodeID)
	var current api.Run
	var err error
	if w.CurrentRunID != record.RunID {
		if current, err = client.Runs().Current(ctx, w); err != nil {
			return err
		}
	}
	if current.ID != "" && last.CodeID == "" && last.Reviewed != shown(current) {
		own, err := client.Runs().Get(ctx, record.RunID)
		if err != nil && !errors.Is(err, api.ErrNotFound) { // It may be purged.
			return err
		}
		last.CodeID = own.ConfigurationVersionID
	}
	baseline := runner.Baseline{RunID: record.RunID, CreatedAt: last.CreatedAt, CodeID: last.CodeID, Pinned: record.CodeID != ""}
	if last.Reviewed != shown(current) {
		if last.Found, err = runner.Review(ctx, client, w, current, baseline); err != nil {
			return err
		}
		// These two rest on notes, which can come later.
		if last.Reviewed = shown(current); current.ID == "" || last.Found.Divergence == runner.Superseded ||
			last.Found.Divergence == runner.Abandoned {
			last.Reviewed = ""
		}
	}
	last.Drifted, err = runner.DriftedSince(ctx, client, w, current, baseline)
	return err
}

// divergence is the gravest that the last refresh found.
func (last lastRun) divergence() runner.Divergence {
	found := last.Found.Divergence
	if last.Drifted && (found == "" || found == runner.OtherRecord || found == runner.Abandoned) {
		return runner.Drifted
	}
	return found
}

// callsForRun takes an unknown on_drift for the one that runs most.
func (last lastRun) callsForRun(onDrift types.String) bool {
	switch last.divergence() {
	case runner.Superseded:
		return true
	case runner.Emptied:
		return onDrift.ValueString() != driftIgnore
	case runner.OtherCode, runner.PartlyChanged, runner.Drifted:
		return onDrift.IsUnknown() || onDrift.ValueString() == driftRerun
	default:
		return false
	}
}

func (last lastRun) warnOfDivergence(client *api.Client, w api.Workspace, record Record, diags *diag.Diagnostics) {
	runs := last.callsForRun(record.OnDrift)
	if last.divergence() == "" || !runs && record.OnDrift.ValueString() == driftIgnore {
		return
	}
	label, since, link := workspaceLabel(w, w.ID), "Since run "+record.RunID+", ", client.Runs().URL(w, last.Found.RunID)
	next := `No run is planned. To run again once, use -replace. To always do so, set on_drift = "rerun"; to end this warning, "ignore".`
	var summary, detail string
	switch last.divergence() {
	case runner.Superseded:
		summary, detail = "A later run has changed "+label, since+
			"a later run of this provider failed, or was never recorded, after it began to apply."
	case runner.Emptied:
		summary, detail = "A destroy run has emptied "+label, since+"a destroy run has removed what it made."
	case runner.OtherCode:
		summary, detail = "Other code was applied in "+label, since+"someone else has applied other code."
	case runner.PartlyChanged:
		summary, detail = "Another run has partly changed "+label, since+
			"someone else's run failed while it applied, or destroyed some resources."
	case runner.Drifted:
		summary, detail, link = "Drift was detected in "+label, since+"a health assessment has found drift.", client.Workspaces().URL(w)+"/health"
	case runner.OtherRecord:
		summary, detail = "Other code was applied in "+label, since+"another hcptf_run or hcptf_module has applied other code."
		next = `No run is planned, or the two would keep starting each other. Give each its own workspace, or set on_drift = "ignore".`
	case runner.Abandoned:
		summary, detail = "An abandoned run holds "+label, "An interrupted apply left a run that waits for confirmation."
		next = "Discard it. The next run that this provider starts there does so by itself."
	}
	if runs {
		next = "A new run is planned, so that the workspace holds what state says."
	}
	diags.AddWarning(summary, detail+"\n\nSee: "+link+"\n\n"+next)
}
