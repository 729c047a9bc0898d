package sandbox

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"
)

func (s *Server) runActionRoutes() {
	action := func(name string, act func(*run) error, traits ...trait) {
		s.route("POST runs/{id}/actions/"+name, with(byID(s.runs), func(c *call, r *run) (*reply, error) {
			if c.caller.kind == PlanToken && !r.planOnly {
				return nil, errDenied
			}
			var body struct {
				Comment string `json:"comment"`
			}
			if len(c.body) > 0 && json.Unmarshal(c.body, &body) != nil {
				return nil, badRequest("The request body is not valid JSON")
			}
			err := act(r)
			if err == nil && body.Comment != "" {
				r.addComment(body.Comment)
			}
			return accepted(), err
		}), append(traits, notOrgToken)...)
	}
	action("apply", confirmRun)
	action("discard", s.discardRun)
	action("cancel", s.cancelRun, planWritable)
	action("force-cancel", s.forceCancelRun)
	action("force-execute", s.forceExecuteRun, absentFromOTF)
}

func accepted() *reply { return &reply{status: http.StatusAccepted} }

func transitionNotAllowed() error {
	return (&problem{status: http.StatusConflict, title: "transition not allowed", detail: "The run is not in a state that allows this action"}).
		onOTF(http.StatusInternalServerError)
}

func (r *run) discardable() bool { return r.status == statusPending || r.pause != notPaused }

func (r *run) cancelable() bool { return !r.final() && r.pause == notPaused && r.canceledAt.IsZero() }

// undecided is false between an action's acceptance and its effect, when the run still looks unchanged.
func (r *run) undecided() bool {
	return r.stopAs == "" && (!r.confirmed || r.pause != pausedForConfirmation)
}

func (s *Server) forceCancelTime(r *run) timestamp {
	if r.canceledAt.IsZero() {
		return timestamp{}
	}
	return timestamp(time.Time(r.canceledAt).Add(s.opts.ForceCancelDelay))
}

func (s *Server) forceCancelable(r *run) bool {
	return !r.final() && !r.canceledAt.IsZero() && time.Now().After(time.Time(s.forceCancelTime(r)))
}

func confirmRun(r *run) error {
	if r.pause != pausedForConfirmation || !r.undecided() {
		return transitionNotAllowed()
	}
	r.confirmed = true
	r.nudge()
	return nil
}

func (s *Server) discardRun(r *run) error {
	if !r.discardable() || !r.undecided() {
		return transitionNotAllowed()
	}
	s.stopRun(r, statusDiscarded)
	return nil
}

func (s *Server) cancelRun(r *run) error {
	if s.quirks.OTF && r.final() {
		r.setStatus(statusCanceled)
		return nil
	}
	if r.stopAs != "" || !r.cancelable() && !s.quirks.OTF {
		return transitionNotAllowed()
	}
	r.canceledAt = now()
	if !r.script.IgnoreCancel || !r.started {
		s.stopRun(r, statusCanceled)
	}
	return nil
}

// stopRun halts a run at once, though its status changes only later.
func (s *Server) stopRun(r *run, status string) {
	r.stopAs = status
	r.interrupt()
	if !r.started {
		s.afterProcessing(func() { s.finish(r, status) })
	}
}

func (s *Server) forceCancelRun(r *run) error {
	if !s.forceCancelable(r) {
		return transitionNotAllowed()
	}
	r.timestamps.mark(statusForceCanceled)
	if s.quirks.OTF {
		s.finish(r, statusForceCanceled)
	} else {
		s.finish(r, statusCanceled)
	}
	return nil
}

func (s *Server) forceExecuteRun(r *run) error {
	w := r.workspace
	position := slices.Index(w.queue, r)
	if r.status != statusPending || position < 0 || r.hasTurn || w.lock == nil {
		return statusProblem(http.StatusForbidden, "Only a pending run in a locked workspace can be force-executed")
	}
	ahead := w.queue[:position]
	if slices.ContainsFunc(ahead, func(other *run) bool { return !other.discardable() }) {
		return transitionNotAllowed()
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
