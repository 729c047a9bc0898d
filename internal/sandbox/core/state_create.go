package core

import (
	"crypto/md5" //nolint:gosec // The API identifies state by its MD5 sum.
	"fmt"
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

var errNotLockHolder = jsonapi.Conflict("The workspace must be locked by the user who creates a state version")

type stateInput struct {
	Serial  jsonapi.Field[int64] `json:"serial"`
	MD5     string               `json:"md5"`
	Lineage string               `json:"lineage"`
	Force   bool                 `json:"force"`
	State   []byte               `json:"state"`
	Outputs []byte               `json:"json-state-outputs"`
}

func (in stateInput) check(raw []byte) (engine.State, error) {
	if fmt.Sprintf("%x", md5.Sum(raw)) != in.MD5 { //nolint:gosec // See the import.
		return engine.State{}, jsonapi.Invalid("md5", "MD5 does not match the state")
	}
	return parseState(raw)
}

func (s *Service) createState(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[stateInput](c, "state-versions")
	in, current := data.Attributes, w.CurrentState
	switch err = jsonapi.FirstError(err, jsonapi.CheckPresent("md5", in.MD5)); {
	case err != nil:
		return nil, err
	case !in.Serial.Given():
		return nil, jsonapi.Invalid("serial", "Serial can't be blank")
	case !w.lockedBy(c.Caller):
		return nil, errNotLockHolder
	case current == nil, in.Force:
	case in.Lineage != "" && in.Lineage != current.lineage:
		return nil, jsonapi.Conflict("The lineage differs from that of the current state")
	case in.Serial.Value < current.serial:
		return nil, jsonapi.Conflict("The serial is lower than that of the current state")
	}
	var file engine.State
	if in.State != nil {
		if file, err = in.check(in.State); err != nil {
			return nil, err
		}
	}
	w.discardPendingState()
	sv := s.addState(w, c.Caller.User)
	sv.serial, sv.lineage, sv.outputsReady = in.Serial.Value, in.Lineage, in.Outputs != nil
	if in.State != nil {
		s.finalizeState(sv, in.State, file)
	} else {
		s.awaitStateUpload(sv, in)
	}
	return jsonapi.Created(s.renderState(sv)), nil
}

func (s *Service) awaitStateUpload(sv *stateVersion, in stateInput) {
	w := sv.workspace
	w.pendingState = sv
	sv.uploadPath = s.storagePath(w, http.MethodPut, "state-upload", storageURLLifetime, func(c *kernel.Call) (*jsonapi.Reply, error) {
		if sv.status != statePending {
			return nil, jsonapi.Conflict("The state version is " + sv.status)
		}
		file, err := in.check(c.Content)
		if err != nil {
			return nil, err
		}
		w.pendingState = nil
		s.finalizeState(sv, c.Content, file)
		return &jsonapi.Reply{Status: http.StatusOK}, nil
	})
	// The JSON form repeats what the raw state says, so it is not kept.
	sv.jsonUploadPath = s.storagePath(w, http.MethodPut, "state-upload", storageURLLifetime, func(*kernel.Call) (*jsonapi.Reply, error) {
		return &jsonapi.Reply{Status: http.StatusOK}, nil
	})
}

// rollBackState makes a copy of an earlier version the current one.
func (s *Service) rollBackState(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct{}](c, "state-versions")
	if err != nil {
		return nil, err
	}
	earlier, err := kernel.LinkedObject(data.Related, "rollback-state-version", "state-versions", &s.states)
	switch {
	case err != nil:
		return nil, err
	case earlier.workspace != w:
		return nil, jsonapi.ErrNotFound
	case !w.lockedBy(c.Caller):
		return nil, errNotLockHolder
	case earlier.status != stateFinalized:
		return nil, jsonapi.Conflict("The state version is " + earlier.status)
	}
	w.discardPendingState()
	sv := s.addState(w, c.Caller.User)
	sv.serial, sv.lineage, sv.rolledBackTo = earlier.serial, earlier.lineage, earlier
	s.finalizeState(sv, earlier.raw, earlier.File)
	return jsonapi.Created(s.renderState(sv)), nil
}
