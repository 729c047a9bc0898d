package core

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

func (s *Service) listConsumers(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	consumers := w.consumers
	if (w.globalRemoteState || w.projectRemoteState) && c.Query.Get("show_only_configured") != "true" {
		consumers = lists.Filter(s.OrgWorkspaces.Of(w.Org), func(other *Workspace) bool {
			return other != w && (w.globalRemoteState || other.Project == w.Project || slices.Contains(w.consumers, other))
		})
	}
	return kernel.Paged(c, kernel.Visible(c, rights.ReadRuns, consumers), s.RenderWorkspace)
}

func (s *Service) editConsumers(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	consumers, err := EditMembers(c, w.consumers, "workspaces", w.Org, &s.Workspaces)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(consumers, func(o *Workspace) bool { return !c.May(rights.ReadRuns, o) && !slices.Contains(w.consumers, o) }):
		return nil, jsonapi.ErrDenied
	case w.globalRemoteState:
		return nil, jsonapi.Unprocessable("Remote state consumers cannot be changed while global remote state sharing is enabled")
	case slices.Contains(consumers, w):
		return nil, jsonapi.Unprocessable("A workspace cannot be its own remote state consumer")
	}
	w.consumers = consumers
	return jsonapi.NoContent(), nil
}
