package sandbox

import (
	"encoding/json"
	"net/http"
)

type output struct {
	record
	stateOutput
	workspace *workspace
	name      string
}

// visibleOutputs is empty for a missing state and for one whose outputs have not been extracted.
func (sv *stateVersion) visibleOutputs() []*output {
	if sv == nil || !sv.outputsReady {
		return nil
	}
	return sv.outputs
}

func (s *Server) outputRoutes() {
	s.route("GET workspaces/{id}/current-state-version-outputs", with(s.findWorkspace, s.listCurrentOutputs), runReadable)
	// Unlike the workspace's list, this one gives sensitive values.
	s.route("GET state-versions/{id}/outputs", with(byID(s.states), func(c *call, sv *stateVersion) (*reply, error) {
		return paged(c, sv.visibleOutputs(), func(o *output) resource { return s.renderOutput(o, o.Value) })
	}))
	s.route("GET state-version-outputs/{id}", with(byID(s.outputs), func(c *call, o *output) (*reply, error) {
		if !c.maySee(o.workspace) {
			return nil, errNotFound
		}
		return one(s.renderOutput(o, o.Value)), nil
	}), runReadable)
}

func (s *Server) listCurrentOutputs(_ *call, w *workspace) (*reply, error) {
	switch {
	case w.currentState == nil && !s.quirks.EmptyOutputsWithoutState:
		return nil, errNotFound
	case w.currentState != nil && !w.currentState.outputsReady && !s.quirks.EmptyOutputsWhileProcessing:
		return nil, statusProblem(http.StatusServiceUnavailable, "The state's outputs are being processed. Retry the request.")
	}
	return unpaged(w.currentState.visibleOutputs(), s.renderListedOutput), nil
}

func (o *output) listedValue() json.RawMessage {
	if o.Sensitive {
		return nil
	}
	return o.Value
}

func (s *Server) renderListedOutput(o *output) resource { return s.renderOutput(o, o.listedValue()) }

func (s *Server) renderOutput(o *output, value json.RawMessage) resource {
	detailedType := o.Type
	if s.quirks.OTF {
		detailedType = nil
	}
	return resource{ID: o.id, Type: "state-version-outputs", Links: selfLink("/state-version-outputs/" + o.id), Attributes: encode(struct {
		Name         string          `json:"name"`
		Sensitive    bool            `json:"sensitive"`
		Type         string          `json:"type"`
		DetailedType json.RawMessage `json:"detailed-type,omitempty"`
		Value        json.RawMessage `json:"value"`
	}{o.name, o.Sensitive, o.simpleType(), detailedType, value})}
}

func (s *Server) renderWorkspaceOutput(o *output) resource {
	value := o.listedValue()
	if s.quirks.OTF {
		value = o.Value
	}
	return resource{ID: o.id, Type: "workspace-outputs", Attributes: encode(struct {
		Name      string          `json:"name"`
		Sensitive bool            `json:"sensitive"`
		Type      string          `json:"output-type"`
		Value     json.RawMessage `json:"value"`
	}{o.name, o.Sensitive, o.simpleType(), value})}
}
