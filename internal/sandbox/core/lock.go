package core

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// workspaceLock is held by a run, or by whoever a token stands for.
type workspaceLock struct {
	user *kernel.User
	// teamID is set when the user is a team's service account.
	teamID string
	run    *Run
	reason string
}

func (l *workspaceLock) holder() jsonapi.Relationship {
	if l.run != nil {
		return jsonapi.ToOne("runs", l.run.ID)
	}
	if l.teamID != "" {
		return jsonapi.ToOne("teams", l.teamID)
	}
	return jsonapi.ToOne("users", l.user.ID)
}

func (l *workspaceLock) description() string {
	if l.run != nil {
		return "The workspace is locked by Run " + l.run.ID
	}
	if l.teamID != "" {
		return "The workspace is locked by Team " + l.teamID
	}
	return "The workspace is locked by User " + l.user.Name
}

func (w *Workspace) lockedBy(caller *kernel.Caller) bool {
	return w.lock != nil && w.lock.user == caller.User
}

func (s *Service) registerLocks() {
	s.Route("POST workspaces/{id}/actions/lock", rights.LockWorkspace, kernel.With(s.FindWorkspace, s.lockWorkspace))
	s.Route("POST workspaces/{id}/actions/unlock", rights.LockWorkspace, kernel.With(s.FindWorkspace, s.unlockWorkspace))
	s.Route("POST workspaces/{id}/actions/force-unlock", rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.forceUnlockWorkspace))
}

func (s *Service) lockWorkspace(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	type reason struct {
		Reason string `json:"reason"`
	}
	// The documentation puts the reason at the top level, and go-tfe in a resource object.
	var body struct {
		reason
		Data jsonapi.Payload[reason] `json:"data"`
	}
	if len(c.Content) > 0 {
		if err := json.Unmarshal(c.Content, &body); err != nil {
			return nil, jsonapi.Malformed(err)
		}
	}
	if w.lock != nil {
		if s.Dialect.BareLockConflict {
			return &jsonapi.Reply{Status: http.StatusConflict}, nil
		}
		return nil, jsonapi.Conflict("Unable to lock workspace. The workspace is already locked.")
	}
	why := cmp.Or(body.Reason, body.Data.Attributes.Reason)
	w.lock = &workspaceLock{user: c.Caller.User, teamID: c.Caller.TeamID, reason: why}
	s.Audit(w.Org, "workspace", w.ID, "lock")
	return jsonapi.One(s.RenderWorkspace(w)), nil
}

func (s *Service) unlockWorkspace(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	if w.lock != nil && !w.lockedBy(c.Caller) {
		return nil, jsonapi.Conflict("Unable to unlock workspace. " + w.lock.description() + ".")
	}
	if w.lock != nil && w.pendingState != nil {
		return nil, jsonapi.StatusProblem(http.StatusServiceUnavailable,
			"Unable to unlock workspace. The latest state version is still pending.")
	}
	return s.forceUnlockWorkspace(c, w)
}

func (s *Service) forceUnlockWorkspace(_ *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	if w.lock == nil {
		return nil, jsonapi.Conflict("Unable to unlock workspace. The workspace is already unlocked.")
	}
	w.lock = nil
	s.Audit(w.Org, "workspace", w.ID, "unlock")
	w.discardPendingState()
	unlocked := jsonapi.One(s.RenderWorkspace(w))
	s.advanceQueue(w)
	return unlocked, nil
}

// releaseRunLock ends the lock of a run that has finished.
func (s *Service) releaseRunLock(w *Workspace) {
	if !s.Quirks.LockOutlastsRun {
		w.lock = nil
		return
	}
	held := w.lock
	s.AfterProcessing(func() {
		if w.lock == held {
			w.lock = nil
			s.advanceQueue(w)
		}
	})
}
