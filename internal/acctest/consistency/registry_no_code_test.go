package consistency

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(subject{
	Type: "hcptf_no_code_module",
	Setup: func(env *acctest.Env) string {
		// A module is set up once, so each instance has its own.
		modules := acctest.Object{"version_pin": env.API.PublishModule("pinned", "1.0.0", "2.0.0")}
		recommend := func(name string) string {
			return env.API.Create(env.API.In("registry-modules"), "registry-modules",
				fmt.Sprintf(`{"registry-name":"public","namespace":"acme","name":%q,"provider":"aws"}`, name)).ID()
		}
		for name := range strings.FieldsSeq(`organization registry_module second enabled adopt_existing variable_options`) {
			modules[name] = recommend(name)
		}
		own := env.Organization
		env.Organization = "other"
		env.Sandbox.CreateOrganization(env.Organization)
		modules["other"], env.Organization = recommend("other"), own
		return fmt.Sprintf("locals {\n  modules = %s\n}\n", acctest.JSON(modules))
	},
	Base: map[string]string{"registry_module": `local.modules["$N"]`},
	Path: byID("no-code-modules"),
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		_, reply := env.API.Try(http.MethodGet, "no-code-modules/"+state.ID()+"?include=variable_options", "")
		server, _ := reply["data"].(map[string]any)
		variables := []any{}
		for i := 0; reply.At(fmt.Sprint("included.", i)) != nil; i++ {
			at := func(name string) any { return reply.At(fmt.Sprint("included.", i, ".attributes.", name)) }
			variables = append(variables, map[string]any{"name": at("variable-name"), "type": at("variable-type"), "options": at("options")})
		}
		server["variables"] = variables
		return server
	},
	Args: map[string]argument{
		"organization": func() argument {
			moving := organizationCase
			moving.Together = map[string]string{"registry_module": `local.modules[element(["", "$N", "other"], $V)]`}
			return moving
		}(),
		"registry_module": {
			A: `local.modules["$N"]`, B: "local.modules.second", Field: "relationships.registry-module", Replaces: true, Alone: true,
		},
		"enabled":        {A: "true", B: "false", Default: true, Field: "attributes.enabled"},
		"version_pin":    {A: `"2.0.0"`, B: `"1.0.0"`, Field: "attributes.version-pin", Unmanaged: true, Alone: true},
		"adopt_existing": {A: "true", B: "false", Alone: true},
		"variable_options": {
			A: `[{ name = "size", type = "string", options = ["s", "m"] }]`,
			B: `[{ name = "zone", type = "string", options = [] }, { name = "size", type = "number", options = ["2", "1"] }]`, Empty: "[]",
			Field: "variables", Also: []string{"relationships.variable-options"},
			Drift: func(env *acctest.Env, state acctest.Object) {
				env.API.Do(http.MethodPatch, "no-code-modules/"+state.ID(),
					`{"data":{"type":"no-code-modules","relationships":{"variable-options":{"data":[]}}}}`)
			},
		},
	},
})
