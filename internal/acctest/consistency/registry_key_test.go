package consistency

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(subject{
	Type: "hcptf_registry_gpg_key",
	Setup: func(env *acctest.Env) string {
		env.Sandbox.CreateOrganization("other")
		keys := acctest.Object{}
		for name := range strings.FieldsSeq("organization ascii_armor adopt_existing second") {
			keys[name] = acctest.NewGPGKey(env.T)
		}
		return fmt.Sprintf("locals {\n  keys = %s\n}\n", acctest.JSON(keys))
	},
	Base: map[string]string{"ascii_armor": `local.keys["$N"]`},
	Path: func(state acctest.Object) string {
		return acctest.GPGKeysPath + "/" + state.Text("organization") + "/" + state.ID()
	},
	Args: map[string]argument{
		"organization":   {A: `"sandbox"`, B: `"other"`, Field: "attributes.namespace", Replaces: true, Required: true, NeverUnknown: true},
		"ascii_armor":    {A: `local.keys["$N"]`, B: "local.keys.second", Field: "attributes.ascii-armor", Replaces: true, Alone: true},
		"adopt_existing": {A: "true", B: "false", Alone: true},
	},
})
