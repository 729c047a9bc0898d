package policy

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

func (s *Policies) registerMembers() {
	serveMembers(s, "policies", "policies", &s.policies, func(set *setSettings) *[]*policy { return &set.policies })
	serveMembers(s, "workspaces", "workspaces", &s.Workspaces, func(set *setSettings) *[]*core.Workspace { return &set.workspaces })
	serveMembers(s, "projects", "projects", &s.Projects, func(set *setSettings) *[]*core.Project { return &set.projects })
	serveMembers(s, "workspace-exclusions", "workspaces", &s.Workspaces,
		func(set *setSettings) *[]*core.Workspace { return &set.excludedWorkspaces })
	serveMembers(s, "project-exclusions", "projects", &s.Projects, func(set *setSettings) *[]*core.Project { return &set.excludedProjects })
}

// serveMembers adds the routes of one relationship, and takes a deleted object out of it.
func serveMembers[T core.Member](s *Policies, name, kind string, table *kernel.Table[T], members func(*setSettings) *[]*T) {
	table.OnDelete(func(object *T) {
		for _, set := range s.setsIn.Of((*object).Organization()) {
			list := members(&set.setSettings)
			*list = lists.Without(*list, object)
		}
	})
	edit := kernel.With(kernel.ByID(&s.sets), func(c *kernel.Call, set *policySet) (_ *jsonapi.Reply, err error) {
		next := set.setSettings
		if *members(&next), err = core.EditMembers(c, *members(&next), kind, set.Org, table); err != nil {
			return nil, err
		}
		return jsonapi.NoContent(), s.save(set, next)
	})
	s.Route("POST policy-sets/{id}/relationships/"+name, rights.ManagePolicies, edit)
	s.Route("DELETE policy-sets/{id}/relationships/"+name, rights.ManagePolicies, edit)
}

func (s *Policies) replaceMembers(org *core.Organization, next *setSettings, related jsonapi.Linkages) error {
	return jsonapi.FirstError(
		core.ReplaceLinked(&next.policies, related, "policies", "policies", org, &s.policies),
		core.ReplaceLinked(&next.workspaces, related, "workspaces", "workspaces", org, &s.Workspaces),
		core.ReplaceLinked(&next.projects, related, "projects", "projects", org, &s.Projects),
		core.ReplaceLinked(&next.excludedWorkspaces, related, "workspace-exclusions", "workspaces", org, &s.Workspaces),
		core.ReplaceLinked(&next.excludedProjects, related, "project-exclusions", "projects", org, &s.Projects),
	)
}

// covers lets any exclusion outrank any inclusion.
func (s *Policies) covers(set *policySet, w *core.Workspace) bool {
	tags := s.EffectiveTags(w)
	if slices.Contains(set.excludedWorkspaces, w) || slices.Contains(set.excludedProjects, w.Project) || set.selects(tags, true) {
		return false
	}
	return set.global || slices.Contains(set.workspaces, w) || slices.Contains(set.projects, w.Project) || set.selects(tags, false)
}
