package consistency

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func variablePath(state acctest.Object) string {
	if set := state.Text("variable_set_id"); set != "" {
		return "varsets/" + set + "/relationships/vars/" + state.ID()
	}
	return "workspaces/" + state.Text("workspace_id") + "/vars/" + state.ID()
}

func overwriteValue(env *acctest.Env, state acctest.Object) {
	env.API.Do("PATCH", variablePath(state), fmt.Sprintf(`{"data":{"id":%q,"type":"vars","attributes":{"value":"outside"}}}`, state.ID()))
}

// variableSubject also checks that version_id follows the server's, and moves only with a write,
// and that value_id moves with what a run would see.
func variableSubject(variant string, base map[string]string, args map[string]argument) subject {
	base["key"], base["category"] = `"$N"`, `"terraform"`
	for name, arg := range args {
		arg.Also = append(arg.Also, "attributes.version-id")
		args[name] = arg
	}
	return subject{
		Type: "hcptf_variable", Variant: variant, Base: base, Args: args, Path: variablePath,
		Setup: func(env *acctest.Env) string {
			return locals(env, "workspace", "workspaces") + locals(env, "set", "varsets")
		},
		Check: func(env *acctest.Env, change transition) {
			acctest.Equal(env.T, change.Step+", "+change.Instance+": version_id", change.After.Text("version_id"),
				change.Server.Text("attributes.version-id"))
			checkValueID(env, change)
		},
	}
}

func checkValueID(env *acctest.Env, change transition) {
	differs := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return change.Before.Text(name) != change.After.Text(name) })
	}
	if strings.Contains(change.Step, "changed outside") || change.Before == nil {
		return
	}
	acctest.Equal(env.T, change.Step+", "+change.Instance+": a change of value_id", differs("value_id"),
		differs("id", "key", "category", "hcl", "value") || change.After.At("value_wo_version") != nil && differs("value_wo_version"))
}

var withValue = map[string]string{"value": `"v"`}

var _ = register(
	variableSubject("", map[string]string{"workspace_id": "local.workspace_a"}, map[string]argument{
		"workspace_id": {
			A: "local.workspace_a", B: "local.workspace_b", Required: true, With: withValue,
			Field: "relationships.configurable", Replaces: true,
		},
		"variable_set_id": {
			A: "local.set_a", B: "local.set_b", Required: true, With: map[string]string{"workspace_id": "null", "value": `"v"`},
			Field: "relationships.varset", Replaces: true,
		},
		"key":         {A: `"$N_one"`, B: `"$N_two"`, Field: "attributes.key"},
		"category":    {A: `"env"`, B: `"terraform"`, Field: "attributes.category"},
		"description": {A: `"première"`, B: `"second"`, Empty: `""`, Field: "attributes.description"},
		"hcl":         switchCase("hcl", false),
		"value":       {A: `"one"`, B: `" two\n\"lines\" $${x} "`, Empty: `""`, Unmanaged: true, Field: "attributes.value"},
		"value_wo": {
			A: `"one"`, B: `"two"`, Together: map[string]string{"value_wo_version": "$V"}, Alone: true,
			Field: "attributes.value", Unmanaged: true,
		},
		"value_wo_version": {
			A: "1", B: "2", Together: map[string]string{"value_wo": "uuid()"}, Alone: true,
			Field: "attributes.value", Unreadable: true, Drift: overwriteValue,
		},
		"adopt_existing": clientSide("true", "false"),
	}),
	variableSubject("sensitive", map[string]string{"variable_set_id": "local.set_a", "sensitive": "true", "value": `"v"`}, map[string]argument{
		"key":         {A: `"$N_one"`, B: `"$N_two"`, Field: "attributes.key", Replaces: true},
		"category":    {A: `"env"`, B: `"terraform"`, Field: "attributes.category", Replaces: true},
		"hcl":         {A: "false", B: "true", Default: false, Field: "attributes.hcl", Replaces: true},
		"description": {A: `"première"`, B: `"second"`, Empty: `""`, Field: "attributes.description"},
		"value":       {A: `"one"`, B: `"two"`, Empty: `""`, Field: "attributes.value", Unreadable: true, Drift: overwriteValue, Alone: true},
		"sensitive": {
			A: "true", B: "false", Default: false, Field: "attributes.sensitive", Also: []string{"attributes.value"},
			MayReplace: true, Alone: true,
		},
	}),
)
