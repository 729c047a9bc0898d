package core

import (
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// resolveVariables copies the values that a run uses.
func (s *Service) resolveVariables(w *Workspace, options RunOptions) []Variable {
	variables := lists.Map(s.winningVariables(w, options.variables), func(v *Variable) Variable { return *v })
	for _, address := range options.invokedActions {
		variables = withPlanArgument(variables, "-invoke="+address)
	}
	return variables
}

// withPlanArgument adds to the environment variable from which the CLI takes further arguments of a plan.
func withPlanArgument(variables []Variable, argument string) []Variable {
	const name = "TF_CLI_ARGS_plan"
	i := slices.IndexFunc(variables, func(v Variable) bool { return v.Category == categoryEnv && v.Name == name })
	if i < 0 {
		i, variables = len(variables), append(variables, Variable{Name: name, Category: categoryEnv})
	}
	variables[i].value += " '" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
	return variables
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
