package core

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const (
	actionConfirmed = "confirmed"
	actionCanceled  = "canceled"
)

func (s *Service) registerRunActions() {
	action := func(path, name string, need rights.Set, act func(*Run) error) {
		s.Route("POST runs/{id}/actions/"+path, need, kernel.With(kernel.ByID(&s.Runs), func(c *kernel.Call, r *Run) (*jsonapi.Reply, error) {
			return jsonapi.Accepted(), s.actOnRun(c, r, name, act)
		}), kernel.NotOrgToken)
	}
	action("apply", actionConfirmed, rights.ApplyRuns, confirmRun)
	action("discard", "discarded", rights.ApplyRuns, s.discardRun)
	action("cancel", actionCanceled, rights.ApplyRuns|rights.QueuePlans, s.cancelRun)
	action("force-cancel", "force_canceled", rights.AdminWorkspace, s.forceCancelRun)
	action("force-execute", "force_executed", rights.ApplyRuns, s.forceExecuteRun)
}

func (s *Service) actOnRun(c *kernel.Call, r *Run, name string, act func(*Run) error) error {
	if name == actionCanceled && !c.May(s.rightToCancel(r), r) {
		return jsonapi.ErrDenied
	}
	var body struct {
		Comment string `json:"comment"`
	}
	if len(c.Content) > 0 && json.Unmarshal(c.Content, &body) != nil {
		return jsonapi.BadRequest("The request body is not valid JSON")
	}
	if err := act(r); err != nil {
		return err
	}
	switch name {
	case actionConfirmed:
		r.confirmedBy = c.Caller.User
	case actionCanceled:
		r.canceledBy = c.Caller.User
	}
	for _, hook := range r.actionHooks {
		hook(RunAction{Name: name, Comment: body.Comment, Actor: c.Caller.User})
	}
	return nil
}

func (s *Service) rightToCancel(r *Run) rights.Set {
	if r.PlanOnly && s.Quirks.PlannersCancelPlans {
		return rights.QueuePlans
	}
	return rights.ApplyRuns
}

// TransitionNotAllowed refuses an action that the run's status rules out.
func TransitionNotAllowed() error {
	return &jsonapi.Problem{
		Status: http.StatusConflict, Kind: jsonapi.KindBadTransition,
		Title: "transition not allowed", Detail: "The run is not in a state that allows this action",
	}
}

func (r *Run) discardable() bool { return r.Status == statusPending || r.pause != notPaused }

func (r *Run) cancelable() bool { return !r.Final() && r.pause == notPaused && r.canceledAt.IsZero() }

// undecided is false between an action's acceptance and its effect, when the run still looks unchanged.
func (r *Run) undecided() bool {
	return r.StopAs == "" && (!r.confirmed || r.pause != pausedForConfirmation)
}

func (s *Service) forceCancelTime(r *Run) jsonapi.Timestamp {
	if r.canceledAt.IsZero() {
		return jsonapi.Timestamp{}
	}
	return jsonapi.Timestamp(time.Time(r.canceledAt).Add(s.opts.ForceCancelDelay))
}

func (s *Service) forceCancelable(r *Run) bool {
	return !r.Final() && !r.canceledAt.IsZero() && time.Now().After(time.Time(s.forceCancelTime(r)))
}

func confirmRun(r *Run) error {
	if r.pause != pausedForConfirmation || !r.undecided() {
		return TransitionNotAllowed()
	}
	r.confirmed = true
	r.Wake()
	return nil
}

func (s *Service) discardRun(r *Run) error {
	if !r.discardable() || !r.undecided() {
		return TransitionNotAllowed()
	}
	s.stopRun(r, statusDiscarded)
	return nil
}

func (s *Service) cancelRun(r *Run) error {
	if s.Dialect.CancelsAnyRun && r.Final() {
		r.setStatus(statusCanceled)
		return nil
	}
	if r.StopAs != "" || !r.cancelable() && !s.Dialect.CancelsAnyRun {
		return TransitionNotAllowed()
	}
	r.canceledAt = jsonapi.Now()
	if !r.Script.IgnoreCancel || !r.started {
		s.stopRun(r, statusCanceled)
	}
	return nil
}

// stopRun halts a run at once, though its status changes only later.
func (s *Service) stopRun(r *Run, status string) {
	r.StopAs = status
	r.interrupt()
	if !r.started {
		s.AfterProcessing(func() { s.finish(r, status) })
	}
}

func (s *Service) forceCancelRun(r *Run) error {
	if !s.forceCancelable(r) {
		return TransitionNotAllowed()
	}
	r.timestamps.mark(statusForceCanceled)
	if s.Dialect.ForceCanceledStatus {
		s.finish(r, statusForceCanceled)
	} else {
		s.finish(r, statusCanceled)
	}
	return nil
}

func (s *Service) forceExecuteRun(r *Run) error {
	w := r.Workspace
	position := slices.Index(w.queue, r)
	if r.Status != statusPending || position < 0 || r.hasTurn || w.lock == nil {
		return jsonapi.StatusProblem(http.StatusForbidden, "Only a pending run in a locked workspace can be force-executed")
	}
	ahead := w.queue[:position]
	if slices.ContainsFunc(ahead, func(other *Run) bool { return !other.discardable() }) {
		return TransitionNotAllowed()
	}
	for _, other := range ahead {
		s.stopRun(other, statusDiscarded)
	}
	if w.lock.run == nil {
		w.lock = nil
		s.advanceQueue(w)
	}
	return nil
}
