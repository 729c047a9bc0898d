package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// note is what this provider's comments on a run say of the run's record. State cannot tell a
// create what other records it holds or held, so the run has to.
type note int

const (
	// unrecorded is a run that no state is known to have held, as after a kill.
	unrecorded note = iota
	recorded
	retired
	// unknowable is a run on a server that keeps no comments, or will not show them.
	unknowable
)

// Comments outlast releases, so these endings may not change.
const (
	recordedMark = "[hcptf:recorded]"
	retiredMark  = "[hcptf:retired]"
)

func noteOn(ctx context.Context, client *api.Client, runID string) (note, error) {
	comments, err := client.Runs().Comments(ctx, runID)
	has := func(mark string) bool {
		return slices.ContainsFunc(comments, func(text string) bool { return strings.HasSuffix(strings.TrimSpace(text), mark) })
	}
	switch {
	case api.IsUnavailable(err):
		return unknowable, nil
	case err != nil:
		return unknowable, fmt.Errorf("reading the comments of run %s: %w", runID, err)
	case has(retiredMark):
		return retired, nil
	case has(recordedMark):
		return recorded, nil
	default:
		return unrecorded, nil
	}
}

// NoteRecorded says on the run that state holds it. That must not be said before it is true, so
// it waits until the CLI has saved state.
func NoteRecorded(client *api.Client, run api.Run) {
	AnnounceRecord(client, run.ID)
	if originOf(run).purpose != forRecord {
		return
	}
	client.AfterSaving(func(ctx context.Context) {
		// No call is left to report a failure. It costs another record of the workspace one run at most.
		_ = client.Runs().Comment(ctx, run.ID, "Recorded in Terraform state by terraform-provider-hcptf. "+recordedMark)
	})
}

// NoteRetired says on the run that its record is deleted, so that no later create takes it up.
func NoteRetired(ctx context.Context, client *api.Client, runID string) error {
	err := client.Runs().Comment(ctx, runID, "Its record in Terraform state was deleted or replaced. "+retiredMark)
	if api.IsUnavailable(err) {
		return nil
	}
	return err
}

// AnnounceRecord tells the operation's other records that one of them holds the run.
func AnnounceRecord(client *api.Client, runID string) { client.Ledger().Announce(recordOf(runID)) }

func recordOf(runID string) string { return "a record of " + runID }
