package runkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func retiredIn(workspaceID string) string { return "records deleted in " + workspaceID }

func takenUp(runID string) string { return "a take-up of " + runID }

// Retire is the part of a Delete that keeps any create from taking the record's run for a lost one.
// again is the request that would repeat the run.
func Retire(ctx context.Context, client *api.Client, runID string, again runner.Request, diags *diag.Diagnostics) {
	if !tfkit.IsID("run-", runID) {
		return
	}
	if client.Ledger().Announced(takenUp(runID)) {
		// The run lacked its note, so under create_before_destroy its own replacement took it up.
		// That replacement still owes a run.
		Run(ctx, client, again, nil, diags)
		return
	}
	client.Ledger().Announce(retiredIn(again.WorkspaceID), runID)
	if err := runner.NoteRetired(ctx, client, runID); err != nil {
		diags.AddWarning("Cannot leave a note on run "+runID, tfkit.Sentence(err)+"\n\nIts record is deleted all the same.")
	}
}
