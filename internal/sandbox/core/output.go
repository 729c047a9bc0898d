package core

import (
	"encoding/json"
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

type output struct {
	kernel.Record
	engine.StateOutput
	state *stateVersion
	name  string
}

// visibleOutputs is empty for a missing state, for one whose outputs have not been extracted, and to a caller who may not read them.
func (s *Service) visibleOutputs(sv *stateVersion) []*output {
	if sv == nil || !sv.outputsReady || !s.viewerMay(rights.ReadOutputs, sv) {
		return nil
	}
	return s.outputsOfState.Of(sv)
}

func (s *Service) registerOutputs() {
	s.outputsOfState = kernel.Children(&s.states, &s.outputs, func(o *output) *stateVersion { return o.state })

	s.Route("GET workspaces/{id}/current-state-version-outputs", rights.ReadOutputs,
		kernel.With(s.FindWorkspace, s.listCurrentOutputs), kernel.RunReadable)
	// Unlike the workspace's list, this one gives sensitive values.
	s.Route("GET state-versions/{id}/outputs", rights.ReadOutputs,
		kernel.With(kernel.ByID(&s.states), func(c *kernel.Call, sv *stateVersion) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.visibleOutputs(sv), func(o *output) jsonapi.Resource { return s.renderOutput(o, o.Value) })
		}))
	s.Route("GET state-version-outputs/{id}", rights.ReadOutputs, kernel.Show(kernel.ByID(&s.outputs), func(o *output) jsonapi.Resource {
		return s.renderOutput(o, o.Value)
	}), kernel.RunReadable)
}

func (s *Service) listCurrentOutputs(_ *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	switch {
	case w.CurrentState == nil && !s.Quirks.EmptyOutputsWithoutState:
		return nil, jsonapi.ErrNotFound
	case w.CurrentState != nil && !w.CurrentState.outputsReady && !s.Quirks.EmptyOutputsWhileProcessing:
		return nil, jsonapi.StatusProblem(http.StatusServiceUnavailable, "The state's outputs are being processed. Retry the request.")
	}
	return jsonapi.Unpaged(s.visibleOutputs(w.CurrentState), s.renderListedOutput), nil
}

func (o *output) listedValue() json.RawMessage {
	if o.Sensitive {
		return nil
	}
	return o.Value
}

func (s *Service) renderListedOutput(o *output) jsonapi.Resource {
	return s.renderOutput(o, o.listedValue())
}

func (s *Service) renderOutput(o *output, value json.RawMessage) jsonapi.Resource {
	detailedType := o.Type
	if s.Dialect.SparseState {
		detailedType = nil
	}
	return jsonapi.Resource{ID: o.ID, Type: "state-version-outputs", Links: jsonapi.SelfLink("/state-version-outputs/" + o.ID),
		Attributes: jsonapi.Encode(struct {
			Name         string          `json:"name"`
			Sensitive    bool            `json:"sensitive"`
			Type         string          `json:"type"`
			DetailedType json.RawMessage `json:"detailed-type,omitempty"`
			Value        json.RawMessage `json:"value"`
		}{o.name, o.Sensitive, o.SimpleType(), detailedType, value})}
}

func (s *Service) renderWorkspaceOutput(o *output) jsonapi.Resource {
	value := o.listedValue()
	if s.Dialect.RevealsWorkspaceOutputs {
		value = o.Value
	}
	return jsonapi.Resource{ID: o.ID, Type: "workspace-outputs", Attributes: jsonapi.Encode(struct {
		Name      string          `json:"name"`
		Sensitive bool            `json:"sensitive"`
		Type      string          `json:"output-type"`
		Value     json.RawMessage `json:"value"`
	}{o.name, o.Sensitive, o.SimpleType(), value})}
}
