package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Divergence is how a workspace has departed from a recorded run. It is blank if it has not.
// Private state stores these words.
type Divergence string

// The divergences.
const (
	// Superseded means that a later run of this provider failed, or was lost, after it began to apply.
	Superseded Divergence = "superseded"
	Emptied    Divergence = "emptied"
	// OtherCode and PartlyChanged are the work of someone else: other code, or a run that failed
	// halfway or destroyed a part.
	OtherCode     Divergence = "other_code"
	PartlyChanged Divergence = "partly_changed"
	// Drifted is the word of a health assessment.
	Drifted Divergence = "drifted"
	// OtherRecord means that another record has applied other code. Running again would start a contest.
	OtherRecord Divergence = "other_record"
	// Abandoned means that a run which this provider left behind holds up the queue.
	Abandoned Divergence = "abandoned"
)

// Finding is a divergence and the run that caused it.
type Finding struct {
	Divergence Divergence `json:"divergence,omitempty"`
	RunID      string     `json:"run,omitempty"`
}

// Baseline is the run with which a workspace is compared.
type Baseline struct {
	RunID     string
	CreatedAt time.Time
	// CodeID is the run's configuration version. It is blank if that is not known.
	CodeID string
	// Pinned is true when the record names its code, instead of running whatever is current.
	Pinned bool
}

type review struct {
	baseline Baseline
	Finding
	client *api.Client
	// failedMark is the mark of the run that superseded the baseline.
	failedMark string
	waiting    api.Run
}

// Review says what the runs since the baseline have done to the workspace. Where the current run
// settles that, it takes no request.
func Review(ctx context.Context, client *api.Client, w api.Workspace, current api.Run, baseline Baseline) (Finding, error) {
	r := review{baseline: baseline, client: client}
	later, err := r.laterRuns(ctx, w, current)
	if err != nil {
		return Finding{}, err
	}
	return r.judge(ctx, later)
}

func (r *review) laterRuns(ctx context.Context, w api.Workspace, current api.Run) ([]api.Run, error) {
	foreign := originOf(current).mark == "" && current.Message != ""
	switch {
	case !r.isLater(current):
		return nil, nil
	case appliedInFull(current) && (r.sameCode(current) || foreign && !r.baseline.Pinned && current.BeganToApply()),
		current.Destroy && current.Status == "applied" && len(current.TargetAddrs) == 0 && foreign:
		return []api.Run{current}, nil
	case foreign && !current.BeganToApply():
		// Run triggers leave many of these, and the run list allows few requests.
		state, err := r.client.StateVersions().Current(ctx, w)
		if err == nil && (state.RunID == r.baseline.RunID || state.CreatedAt.Before(r.baseline.CreatedAt)) {
			return nil, nil
		}
	}
	var later []api.Run
	for run, err := range r.client.Runs().SharedRecent(ctx, w.ID) {
		if err != nil {
			return nil, fmt.Errorf("listing the workspace's runs: %w", err)
		}
		if !r.isLater(run) {
			break
		}
		later = append(later, run)
	}
	return later, nil
}

func (r *review) isLater(run api.Run) bool {
	return run.ID != "" && run.ID != r.baseline.RunID && !run.CreatedAt.Before(r.baseline.CreatedAt)
}

func (r *review) sameCode(run api.Run) bool {
	return r.baseline.CodeID == "" || run.ConfigurationVersionID == r.baseline.CodeID
}

// AwaitsConfirmation reports whether a run, seen once, has been confirmable for too long to go on by itself.
func AwaitsConfirmation(client *api.Client, run api.Run) bool {
	return run.Actions.Confirmable && client.Age(run.Timestamps.Latest()) > client.Timing().Grace
}

func appliedInFull(run api.Run) bool {
	return api.RunSucceeded(run.Status) && ModeOf(run) == ModeApply && len(run.TargetAddrs) == 0
}

// judge goes through later runs, which are given newest first, in the order in which they ran.
func (r *review) judge(ctx context.Context, later []api.Run) (Finding, error) {
	for _, run := range slices.Backward(later) {
		if err := r.consider(ctx, run); err != nil {
			return Finding{}, err
		}
	}
	if r.Divergence == "" && r.waiting.ID != "" {
		if held, err := r.noteOn(ctx, r.waiting); err != nil || held == unrecorded {
			return Finding{Abandoned, r.waiting.ID}, err
		}
	}
	return r.Finding, nil
}

func (r *review) consider(ctx context.Context, run api.Run) error {
	o := originOf(run)
	willApply := !run.Finished() && (run.AutoApply && !AwaitsConfirmation(r.client, run) || run.Confirmed())
	switch {
	case run.PlanOnly || run.RefreshOnly:
	case run.Status == "planned_and_finished":
		// It changed nothing, but shows that the workspace is as its code says.
		if appliedInFull(run) && r.sameCode(run) && (o.mark == "" || r.Divergence != Superseded || o.mark == r.failedMark) {
			r.Finding = Finding{}
		}
	case !run.BeganToApply() && !willApply:
		if o.purpose == forRecord && run.Actions.Confirmable {
			r.waiting = run
		}
	case o.mark != "" && api.RunFailed(run.Status):
		r.supersede(run)
	case run.Destroy && len(run.TargetAddrs) > 0:
		r.find(PartlyChanged, run)
	case run.Destroy && (run.BeganToApply() || o.mark != ""):
		r.find(Emptied, run)
	case o.purpose == forRecord:
		return r.considerRecord(ctx, run)
	case !run.Finished():
	case api.RunFailed(run.Status):
		r.find(PartlyChanged, run)
	case o.mark != "" && o.purpose == "":
		r.applied(run, OtherRecord) // Its message does not say whether a record holds it.
	case run.Message == "" && !r.sameCode(run) && r.client.Ledger().AwaitFact(ctx, recordOf(run.ID)):
		r.applied(run, OtherRecord)
	default:
		r.applied(run, OtherCode)
	}
	return nil
}

// considerRecord tells the run of another record from a lost successor of the baseline.
func (r *review) considerRecord(ctx context.Context, run api.Run) error {
	if originOf(run).after == r.baseline.RunID {
		r.supersede(run)
		return nil
	}
	theirs, err := r.noteOn(ctx, run)
	if err != nil {
		return err
	}
	// State can be older than the notes: a remote backend saves it only now and then.
	ours, err := noteOn(ctx, r.client, r.baseline.RunID)
	switch {
	case theirs == unrecorded || ours == retired:
		r.supersede(run)
	case !run.Finished():
	case theirs == retired:
		r.applied(run, OtherCode)
	default:
		r.applied(run, OtherRecord)
	}
	return err
}

// noteOn also takes the word of this operation's other records, since a note can be lost.
func (r *review) noteOn(ctx context.Context, run api.Run) (note, error) {
	if r.client.Ledger().Announced(recordOf(run.ID)) {
		return recorded, nil
	}
	found, err := noteOn(ctx, r.client, run.ID)
	if found == unrecorded && r.client.Ledger().AwaitFact(ctx, recordOf(run.ID)) {
		return recorded, nil
	}
	return found, err
}

func (r *review) supersede(run api.Run) {
	r.Finding, r.failedMark = Finding{Superseded, run.ID}, originOf(run).mark
}

// find never hides a graver divergence.
func (r *review) find(divergence Divergence, run api.Run) {
	if r.Divergence != Superseded && (r.Divergence != Emptied || divergence == Emptied) {
		r.Finding = Finding{divergence, run.ID}
	}
}

// applied takes in a run that succeeded. otherCode is what it means if its code is not the baseline's.
func (r *review) applied(run api.Run, otherCode Divergence) {
	repeatsFailure := r.Divergence == Superseded && originOf(run).mark == r.failedMark
	if repeatsFailure || appliedInFull(run) && (r.sameCode(run) || r.Divergence != Superseded) {
		r.Finding = Finding{}
	}
	if !r.sameCode(run) && (r.baseline.Pinned || otherCode != OtherRecord) {
		r.find(otherCode, run)
	}
}

// DriftedSince reports whether a health assessment has found drift that no run has seen to since.
func DriftedSince(ctx context.Context, client *api.Client, w api.Workspace, current api.Run, baseline Baseline) (bool, error) {
	result, err := client.Assessments().Current(ctx, w)
	if api.IsUnavailable(err) {
		return false, nil
	}
	since := baseline.CreatedAt
	if appliedInFull(current) && current.CreatedAt.After(since) {
		since = current.CreatedAt
	}
	return result.Drifted && !result.FromRun && result.CreatedAt.After(since), err
}
