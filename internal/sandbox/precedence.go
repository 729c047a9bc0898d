package sandbox

import (
	"cmp"
	"slices"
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

func (v *variableSet) scopeFor(w *workspace) scope {
	direct, viaProject := slices.Contains(v.workspaces, w), slices.Contains(v.projects, w.project)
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

func (w *workspace) variableSets() []*variableSet {
	return filtered(w.org.variableSets, func(v *variableSet) bool { return v.scopeFor(w) != outOfScope })
}

// setVariables lists the variables of the priority sets, or of the others, in order of precedence.
// The narrowest ordinary set wins, but the broadest priority set does. Ties go to the first name.
func (w *workspace) setVariables(priority bool) []*variable {
	sets := filtered(w.variableSets(), func(v *variableSet) bool { return v.priority == priority })
	slices.SortFunc(sets, func(a, b *variableSet) int {
		order := cmp.Compare(a.scopeFor(w), b.scopeFor(w))
		if priority {
			order = -order
		}
		return cmp.Or(order, cmp.Compare(a.name, b.name))
	})
	return slices.Concat(mapped(sets, func(v *variableSet) []*variable { return v.variables })...)
}

// resolveVariables copies the values that a run uses.
func resolveVariables(w *workspace, overrides []runVariable) []variable {
	return mapped(winningVariables(w, overrides), func(v *variable) variable { return *v })
}

// winningVariables keeps, for each key and category, the variable of highest precedence.
func winningVariables(w *workspace, overrides []runVariable) []*variable {
	ofRun := mapped(overrides, func(v runVariable) *variable {
		return &variable{record: newRecord("var"), name: v.Key, value: v.Value, category: categoryTerraform, hcl: true}
	})
	seen := map[[2]string]bool{}
	return filtered(slices.Concat(w.setVariables(true), ofRun, w.variables, w.setVariables(false)), func(v *variable) bool {
		key := [2]string{v.category, v.name}
		wins := !seen[key]
		seen[key] = true
		return wins
	})
}
