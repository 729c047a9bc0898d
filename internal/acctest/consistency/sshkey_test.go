package consistency

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(subject{
	Type: "hcptf_ssh_key",
	Setup: func(env *acctest.Env) string {
		env.Sandbox.CreateOrganization("other")
		return ""
	},
	Base: map[string]string{"name": `"$N"`, "key": `"example"`},
	Path: byID("ssh-keys"),
	// Only its organization's list shows whose a key is.
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		for _, key := range env.API.List("organizations/" + state.Text("organization") + "/ssh-keys") {
			if key.ID() == state.ID() {
				key["relationships"] = map[string]any{"organization": state["organization"]}
				return key
			}
		}
		return nil
	},
	Args: hiddenSecretCases(map[string]argument{
		"organization": organizationCase,
		"name":         {A: `"$N one"`, B: `"$N/två"`, Field: "attributes.name"},
	}, "key", `"one"`, `"two"`, argument{Field: "attributes.value", Required: true, Replaces: true}),
})
