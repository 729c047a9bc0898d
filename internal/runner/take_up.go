package runner

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// takeUp finds and claims the run that an earlier process started for this request and never
// recorded. Its ID is blank if there is none that still serves.
func (j *job) takeUp(ctx context.Context, current api.Run) (api.Run, error) {
	if j.request.ResumeID != "" {
		run, err := j.client.Runs().Get(ctx, j.request.ResumeID)
		if err != nil && !errors.Is(err, api.ErrNotFound) {
			return api.Run{}, err
		}
		// Where the server keeps no message, the caller's word for the key stands.
		run.Message = cmp.Or(run.Message, j.request.Mark())
		if err == nil && j.isMine(run) {
			return j.claimIfGood(ctx, run, current)
		}
	}
	for run, err := range j.candidates(ctx, current) {
		if err != nil {
			return api.Run{}, err
		}
		if !j.isMine(run) || j.client.CreatedHere(run.ID) {
			continue
		}
		// Only the newest can serve: it has undone whatever an older one did.
		if lost, err := j.isUnrecorded(ctx, run); err != nil || !lost {
			return api.Run{}, err
		}
		return j.claimIfGood(ctx, run, current)
	}
	return api.Run{}, nil
}

// recentRuns bounds the search for a lost run to one page of the list.
const recentRuns = 100

// candidates yields runs newest first. It spares the run list, which allows few requests, where
// nothing can have been lost.
func (j *job) candidates(ctx context.Context, current api.Run) iter.Seq2[api.Run, error] {
	return func(yield func(api.Run, error) bool) {
		w := j.Workspace
		if j.client.CreatedHere(w.ID) {
			return
		}
		if j.request.Mode == ModePlan {
			plans, err := j.client.Runs().EarlierPlans(ctx, w)
			for _, plan := range plans {
				if !yield(plan, nil) {
					return
				}
			}
			if err != nil {
				yield(api.Run{}, err)
			}
			return
		}
		busy := w.Locked || current.ID != "" && !current.Finished()
		mayHaveEnded := j.request.Recorded && current.Message != "" && !slices.Contains(j.request.Replaces, current.ID)
		if current.ID != "" && !yield(current, nil) || !busy && !mayHaveEnded {
			return
		}
		count := 0
		for run, err := range j.client.Runs().Recent(ctx, w.ID) {
			if count++; !yield(run, err) || count == recentRuns || slices.Contains(j.request.Replaces, run.ID) {
				return
			}
		}
	}
}

func (j *job) isMine(run api.Run) bool {
	if originOf(run).mark != j.request.Mark() {
		return false
	}
	// A request for the current code is not served by a run of older code.
	wantsCurrent := j.request.ConfigurationVersionID == "" && j.request.Upload == nil
	current := j.Workspace.CurrentConfigurationVersionID
	return !wantsCurrent || current == "" || current == run.ConfigurationVersionID
}

// isUnrecorded tells a lost run from one whose record is being replaced, or was deleted earlier.
func (j *job) isUnrecorded(ctx context.Context, run api.Run) (bool, error) {
	o := originOf(run)
	switch {
	case slices.Contains(j.request.Replaces, run.ID) || api.RunFailed(run.Status):
		return false, nil
	case o.purpose != forRecord:
		return !run.Finished(), nil
	}
	found, err := noteOn(ctx, j.client, run.ID)
	// A recorded run is lost all the same if state still holds the one that it replaced.
	stateIsBehind := found == recorded && slices.Contains(j.request.Replaces, o.after)
	return found == unrecorded || stateIsBehind || found == unknowable && !run.Finished(), err
}

// claimIfGood refuses a run that was planned with other inputs, or that the workspace has left behind.
func (j *job) claimIfGood(ctx context.Context, run, current api.Run) (api.Run, error) {
	plannedWith := originOf(run).inputs
	if plannedWith == "" || j.origin.inputs == "" {
		// With no proof either way, only what needs no more confirmation is taken.
		if !run.Finished() && !run.Confirmed() && (!run.AutoApply || AwaitsConfirmation(j.client, run)) && !run.PlanOnly {
			return api.Run{}, nil
		}
	} else if plannedWith != j.origin.inputs {
		return api.Run{}, nil
	}
	if api.RunFailed(run.Status) || !run.CanceledAt.IsZero() {
		return api.Run{}, nil
	}
	if run.Finished() && j.request.mode() == ModeApply {
		baseline := Baseline{RunID: run.ID, CreatedAt: run.CreatedAt, CodeID: run.ConfigurationVersionID}
		found, err := Review(ctx, j.client, j.Workspace, current, baseline)
		if err != nil || found.Divergence != "" && found.Divergence != Abandoned {
			return api.Run{}, err
		}
	}
	tooOld := run.Finished() && j.request.MaxAge > 0 && time.Since(run.CreatedAt) >= j.request.MaxAge
	if tooOld || !j.client.Runs().Claim(run.ID) {
		return api.Run{}, nil
	}
	return run, nil
}

// isAbandoned reports whether a run that waits for a person is one that this provider started,
// and that nobody is left to care for.
func (j *job) isAbandoned(ctx context.Context, run api.Run) bool {
	o := originOf(run)
	switch {
	case run.ID == j.request.ResumeID:
		return true
	case o.mark == "" || j.client.CreatedHere(run.ID):
		return false
	case o.purpose == "" || o.purpose == forLater:
		return o.mark == j.origin.mark
	case slices.Contains(j.request.Replaces, run.ID):
		return true
	}
	if o.purpose == forRecord {
		if found, _ := noteOn(ctx, j.client, run.ID); found != unrecorded { // In doubt, when_blocked decides.
			return found == retired || found == unknowable && o.mark == j.origin.mark
		}
	}
	// Another configuration that shares the workspace may still be waiting for the same person.
	wantsPerson := o.manual || run.AwaitsOverride()
	return !wantsPerson || o.mark == j.origin.mark || o.from == j.origin.from
}

// LostUpload finds the upload of code that an earlier process made, ran and never recorded. With a
// new one, the run would not be taken up but repeated. Its ID is blank if there is none.
func LostUpload(ctx context.Context, client *api.Client, w api.Workspace, code Code) (Uploaded, error) {
	run, err := client.Runs().Current(ctx, w)
	o := originOf(run)
	if err != nil || o.purpose != forRecord || o.code == "" || api.RunFailed(run.Status) || client.CreatedHere(run.ID) ||
		run.ConfigurationVersionID != w.CurrentConfigurationVersionID {
		return Uploaded{}, err
	}
	hash, err := code.Hash(ctx)
	if err != nil || codeTag(hash) != o.code {
		return Uploaded{}, err
	}
	if found, err := noteOn(ctx, client, run.ID); found != unrecorded {
		return Uploaded{}, err
	}
	return Uploaded{ID: run.ConfigurationVersionID, Hash: hash}, nil
}
