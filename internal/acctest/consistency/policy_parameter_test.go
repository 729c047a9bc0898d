package consistency

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(subject{
	Type:  "hcptf_policy_set_parameter",
	Setup: func(env *acctest.Env) string { return locals(env, "set", "policy-sets") },
	Base:  map[string]string{"policy_set_id": "local.set_a", "key": `"$N"`},
	Path: func(state acctest.Object) string {
		return "policy-sets/" + state.Text("policy_set_id") + "/parameters/" + state.ID()
	},
	Args: map[string]argument{
		"policy_set_id": {A: "local.set_a", B: "local.set_b", With: withValue, Field: "relationships.configurable", Replaces: true},
		"key":           {A: `"$N_one"`, B: `"$N_two"`, Field: "attributes.key"},
		"value":         {A: `"one"`, B: `" two\n\"lines\" $${x} "`, Empty: `""`, Unmanaged: true, Field: "attributes.value"},
		"value_wo": {
			A: `"one"`, B: `"two"`, Together: map[string]string{"value_wo_version": "$V"}, Alone: true,
			Field: "attributes.value", Unmanaged: true, NoDrift: "a parameter has no version that would show the edit of a hidden value",
		},
		"value_wo_version": {
			A: "1", B: "2", Together: map[string]string{"value_wo": "uuid()"}, Alone: true, Field: "attributes.value", Unreadable: true,
		},
		"sensitive": {
			A: "true", B: "false", Default: false, With: withValue, MayReplace: true,
			Field: "attributes.sensitive", Also: []string{"attributes.value"},
		},
		"adopt_existing": clientSide("true", "false"),
	},
})
