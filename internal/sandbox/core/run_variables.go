package core

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// resolveVariables copies the values that a run uses.
func (s *Service) resolveVariables(w *Workspace, overrides []runVariable) []Variable {
	return lists.Map(s.winningVariables(w, overrides), func(v *Variable) Variable { return *v })
}

// winningVariables keeps, for each key and category, the variable of highest precedence.
func (s *Service) winningVariables(w *Workspace, overrides []runVariable) []*Variable {
	ofRun := lists.Map(overrides, func(v runVariable) *Variable {
		return &Variable{Record: kernel.NewRecord("var"), Name: v.Key, value: v.Value, Category: categoryTerraform, HCL: true}
	})
	seen := map[[2]string]bool{}
	return lists.Filter(slices.Concat(s.hooks.setVariables(w, true), ofRun, w.variables, s.hooks.setVariables(w, false)),
		func(v *Variable) bool {
			key := [2]string{v.Category, v.Name}
			wins := !seen[key]
			seen[key] = true
			return wins
		})
}
