package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// attended holds the IDs of the runs that this process will confirm, and that so wait for no person.
var attended sync.Map

// obstacle is what stands before a run in its workspace's queue. The zero value is nothing.
type obstacle struct {
	description string
	needsPerson bool
	// run has no ID when the obstacle is a manual lock.
	run   api.Run
	since time.Time
	// examined is true once it is known whether the run was abandoned.
	examined, abandoned bool
}

func (o obstacle) asClause() string {
	if o.description == "" {
		return ""
	}
	return ", while " + o.description
}

// restsAtEstimate is how some servers wait for confirmation without marking the run confirmable.
func restsAtEstimate(run api.Run) bool {
	return run.Status == "cost_estimated" && run.Actions.Discardable
}

func (j *job) obstacleIn(w api.Workspace, current api.Run) obstacle {
	ahead := current.ID != "" && current.ID != j.ID && !current.Finished()
	if w.Locked && w.LockedBy.Type != "runs" && (w.LockedBy.ID != "" || !ahead) {
		description := "the workspace is locked"
		if w.LockedBy.ID != "" {
			description += " by " + w.LockedBy.ID
		}
		if w.LockedReason != "" {
			description += fmt.Sprintf(" (%q)", w.LockedReason)
		}
		return obstacle{description: description, needsPerson: true}
	}
	if !ahead {
		return obstacle{}
	}
	o, doing := obstacle{run: current}, "is "+current.Status
	if _, ours := attended.Load(current.ID); current.AwaitsOverride() {
		o.needsPerson, doing = true, "waits for a person to override a policy or task"
	} else if !ours && (current.Actions.Confirmable || !current.AutoApply && restsAtEstimate(current)) {
		o.needsPerson, doing = true, "waits for a person to confirm it"
	}
	about := j.client.Runs().URL(w, current.ID)
	if current.Message != "" {
		about = fmt.Sprintf("%q, %s", current.Message, about)
	}
	o.description = fmt.Sprintf("run %s (%s) is ahead and %s", current.ID, about, doing)
	return o
}

// handleObstacle discards a run that this provider abandoned, and otherwise applies WhenBlocked.
// An obstacle must first outlast Timing.Grace, since another program may be about to confirm
// its run or release its lock.
func (j *job) handleObstacle(ctx context.Context, o obstacle) error {
	if o.description != j.obstacle.description {
		o.since = time.Now()
		j.obstacle = o
		if o.description != "" {
			j.report(ctx, "Waiting: %s", o.description)
		}
	}
	if !o.needsPerson || time.Since(j.obstacle.since) < j.timing.Grace {
		return nil
	}
	if o.run.ID != "" && !j.obstacle.examined {
		j.obstacle.examined, j.obstacle.abandoned = true, j.isAbandoned(ctx, o.run)
	}
	switch {
	case j.obstacle.abandoned:
	case j.request.WhenBlocked == BlockedWait:
		return nil
	case o.run.ID == "":
		return fmt.Errorf(`%s. A manual lock is never broken: unlock the workspace, or set when_blocked = "wait"`, o.description)
	case j.request.WhenBlocked != BlockedDiscard:
		return fmt.Errorf(`%s. Confirm or discard that run, or set when_blocked to "wait" or "discard"`, o.description)
	}
	j.report(ctx, "Discarding run %s", o.run.ID)
	j.obstacle.since = time.Now()
	err := j.client.Runs().Discard(ctx, o.run.ID, "Discarded by terraform-provider-hcptf to let a later run start.")
	if err != nil && !mayHaveMovedOn(err) {
		return fmt.Errorf("%s, and discarding it failed: %w", o.description, err)
	}
	return nil
}

// mayHaveMovedOn reports whether the next look at a run may explain why an action on it failed.
func mayHaveMovedOn(err error) bool { return errors.Is(err, api.ErrConflict) || api.IsUncertain(err) }

func (j *job) findObstacle(ctx context.Context) (obstacle, error) {
	w, err := j.client.Workspaces().Status(api.Polling(ctx), j.Workspace.ID)
	if err != nil || j.ID != "" && w.LockedBy.ID == j.ID {
		return obstacle{}, err
	}
	current, err := j.client.Runs().Current(api.Polling(ctx), w)
	return j.obstacleIn(w, current), err
}

// awaitFreeQueue deals with an obstacle before a run is queued, so that a failure leaves no run behind.
func (j *job) awaitFreeQueue(ctx context.Context, current api.Run) error {
	for o := j.obstacleIn(j.Workspace, current); ; {
		err := j.handleObstacle(ctx, o)
		// Nobody would be left to discard an abandoned run that is ahead of a detached one.
		mayBeAbandoned := j.request.Detach && originOf(o.run).mark != "" && (!j.obstacle.examined || j.obstacle.abandoned)
		if err != nil || !o.needsPerson || j.request.WhenBlocked == BlockedWait && !mayBeAbandoned {
			return err
		}
		j.Workspace.CurrentCode = nil // It may be archived during the wait.
		if err = api.Sleep(ctx, j.timing.Poll); err != nil {
			return err
		}
		if o, err = j.findObstacle(ctx); err != nil {
			return err
		}
	}
}
