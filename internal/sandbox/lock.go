package sandbox

import (
	"cmp"
	"encoding/json"
	"net/http"
)

// workspaceLock is held by a user or by a run.
type workspaceLock struct {
	user   *user
	run    *run
	reason string
}

func (l *workspaceLock) holder() relationship {
	if l.run != nil {
		return toOne("runs", l.run.id)
	}
	return toOne("users", l.user.id)
}

func (l *workspaceLock) description() string {
	if l.run != nil {
		return "The workspace is locked by Run " + l.run.id
	}
	return "The workspace is locked by User " + l.user.name
}

func (s *Server) lockRoutes() {
	s.route("POST workspaces/{id}/actions/lock", with(s.findWorkspace, s.lockWorkspace))
	s.route("POST workspaces/{id}/actions/unlock", with(s.findWorkspace, s.unlockWorkspace))
	s.route("POST workspaces/{id}/actions/force-unlock", with(s.findWorkspace, s.forceUnlockWorkspace))
}

func (s *Server) lockWorkspace(c *call, w *workspace) (*reply, error) {
	type reason struct {
		Reason string `json:"reason"`
	}
	// The documentation puts the reason at the top level, and go-tfe in a resource object.
	var body struct {
		reason
		Data payload[reason] `json:"data"`
	}
	if len(c.body) > 0 {
		if err := json.Unmarshal(c.body, &body); err != nil {
			return nil, malformed(err)
		}
	}
	if w.lock != nil {
		if s.quirks.OTF {
			return &reply{status: http.StatusConflict}, nil
		}
		return nil, conflict("Unable to lock workspace. The workspace is already locked.")
	}
	w.lock = &workspaceLock{user: c.caller.user, reason: cmp.Or(body.Reason, body.Data.Attributes.Reason)}
	return one(s.renderWorkspace(w)), nil
}

func (s *Server) unlockWorkspace(c *call, w *workspace) (*reply, error) {
	if w.lock != nil && w.lock.user != c.caller.user {
		return nil, conflict("Unable to unlock workspace. " + w.lock.description() + ".")
	}
	if w.lock != nil && w.pendingState != nil {
		return nil, statusProblem(http.StatusServiceUnavailable, "Unable to unlock workspace. The latest state version is still pending.")
	}
	return s.forceUnlockWorkspace(c, w)
}

func (s *Server) forceUnlockWorkspace(_ *call, w *workspace) (*reply, error) {
	if w.lock == nil {
		return nil, conflict("Unable to unlock workspace. The workspace is already unlocked.")
	}
	w.lock = nil
	w.discardPendingState()
	unlocked := one(s.renderWorkspace(w))
	s.advanceQueue(w)
	return unlocked, nil
}

// releaseRunLock ends the lock of a run that has finished.
func (s *Server) releaseRunLock(w *workspace) {
	if !s.quirks.LockOutlastsRun {
		w.lock = nil
		return
	}
	held := w.lock
	s.afterProcessing(func() {
		if w.lock == held {
			w.lock = nil
			s.advanceQueue(w)
		}
	})
}
