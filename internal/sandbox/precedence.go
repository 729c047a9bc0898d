package sandbox

import "slices"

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
	return filtered(slices.Concat(ofRun, w.variables), func(v *variable) bool {
		key := [2]string{v.category, v.name}
		wins := !seen[key]
		seen[key] = true
		return wins
	})
}
