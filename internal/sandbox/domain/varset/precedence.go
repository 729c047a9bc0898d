package varset

import (
	"cmp"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// scope ranks how a variable set reaches a workspace, narrowest first.
type scope int

const (
	projectOwnedOnWorkspace scope = iota
	projectOwnedOnProject
	onWorkspace
	onProject
	onEverything
	outOfScope
)

func (v *variableSet) scopeFor(w *core.Workspace) scope {
	direct, viaProject := slices.Contains(v.workspaces, w), slices.Contains(v.projects, w.Project)
	switch {
	case v.global:
		return onEverything
	case direct && v.parent != nil:
		return projectOwnedOnWorkspace
	case viaProject && v.parent != nil:
		return projectOwnedOnProject
	case direct:
		return onWorkspace
	case viaProject:
		return onProject
	}
	return outOfScope
}

func (s *Sets) reaching(w *core.Workspace) []*variableSet {
	return lists.Filter(s.inOrg.Of(w.Org), func(v *variableSet) bool { return v.scopeFor(w) != outOfScope })
}

// setVariables lists the variables of the priority sets, or of the others, in order of precedence.
// The narrowest ordinary set wins, but the broadest priority set does. Ties go to the first name.
func (s *Sets) setVariables(w *core.Workspace, priority bool) []*core.Variable {
	sets := lists.Filter(s.reaching(w), func(v *variableSet) bool { return v.priority == priority })
	slices.SortFunc(sets, func(a, b *variableSet) int {
		order := cmp.Compare(a.scopeFor(w), b.scopeFor(w))
		if priority {
			order = -order
		}
		return cmp.Or(order, cmp.Compare(a.name, b.name))
	})
	return slices.Concat(lists.Map(sets, func(v *variableSet) []*core.Variable { return v.variables })...)
}
