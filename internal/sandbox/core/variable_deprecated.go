package core

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// registerDeprecatedVariables serves /vars, which reaches the variables of workspaces without naming one in the path.
func (s *Service) registerDeprecatedVariables() {
	find := func(c *kernel.Call) *Variable {
		for _, w := range s.Workspaces.All() {
			if v := w.variables.withID(c.PathValue("id")); v != nil {
				return v
			}
		}
		return nil
	}
	s.Route("GET vars", rights.AnyToken, s.listAllVariables)
	s.Route("POST vars", rights.WriteVariables, s.createLinkedVariable)
	s.Route("PATCH vars/{id}", rights.WriteVariables, kernel.With(find, s.updateVariable))
	s.Route("DELETE vars/{id}", rights.WriteVariables, kernel.With(find, s.deleteVariable))
}

func (s *Service) listAllVariables(c *kernel.Call) (*jsonapi.Reply, error) {
	if !c.Query.Has("filter[organization][name]") && !c.Query.Has("filter[workspace][name]") {
		return jsonapi.Unpaged(slices.Concat(lists.Map(s.Workspaces.All(), s.readableVariables)...), s.RenderVariable), nil
	}
	w, err := s.filteredWorkspace(c, rights.ReadVariables)
	if err != nil {
		return nil, err
	}
	return jsonapi.Unpaged(w.variables, s.RenderVariable), nil
}

func (s *Service) createLinkedVariable(c *kernel.Call) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct{}](c, "vars")
	if err != nil {
		return nil, err
	}
	w, err := kernel.LinkedObject(data.Related, "workspace", "workspaces", &s.Workspaces)
	if err != nil {
		return nil, err
	}
	if err := c.Allow(w); err != nil {
		return nil, err
	}
	return s.createVariable(c, w)
}
