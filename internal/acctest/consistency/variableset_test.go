package consistency

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(
	subject{
		Type: "hcptf_variable_set",
		Setup: func(env *acctest.Env) string {
			env.Sandbox.CreateOrganization("other")
			return locals(env, "project", "projects") + locals(env, "workspace", "workspaces") +
				fmt.Sprintf("locals {\n  stack_a = %q\n  stack_b = %q\n}\n", env.Sandbox.AddStack(), env.Sandbox.AddStack())
		},
		Base: map[string]string{"name": `"$N"`},
		Path: byID("varsets"),
		Args: map[string]argument{
			"organization": organizationCase,
			"name":         {A: `"$N one"`, B: `"$N/två"`, Field: "attributes.name"},
			"description":  {A: `"first"`, B: `"second"`, Empty: `""`, Field: "attributes.description"},
			"global":       {A: "true", B: "false", Default: false, Field: "attributes.global", Group: "reach"},
			"priority":     switchCase("priority", false),
			"parent_project_id": {
				A: "local.project_a", B: "local.project_b", Default: "sandbox", Field: "relationships.parent", Replaces: true, Group: "reach",
			},
			"stack_ids": func() argument {
				arg := scopeCase("stack", "stacks")
				arg.Also = []string{"attributes.stack-count"}
				return arg
			}(),
			"workspace_ids": func() argument {
				arg := scopeCase("workspace", "workspaces")
				arg.Also, arg.Group = []string{"attributes.workspace-count"}, "reach"
				return arg
			}(),
			"adopt_existing": clientSide("true", "false"),
		},
	},
	linkSubject("hcptf_workspace_variable_set", "variable_set_id", "varsets", "workspace_id", "workspaces", "workspaces"),
	linkSubject("hcptf_project_variable_set", "variable_set_id", "varsets", "project_id", "projects", "projects"),
)
