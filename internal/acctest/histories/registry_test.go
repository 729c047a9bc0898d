package histories

import (
	"fmt"
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(area{
	name: "registry", writes: 4, cases: 2,
	themes: [][]string{{"registry_module"}, {"registry_module", "no_code"}, {"registry_provider", "gpg_key"}},
	given: func(env *acctest.Env) map[string]string {
		env.Sandbox.AddRepository("acme/terraform-aws-network", map[string]string{"main.tf": `variable "size" {}`})
		return map[string]string{"connection": env.Sandbox.OAuthTokenID(), "public_key": acctest.NewGPGKey(env.T)}
	},
	blocks: []block{
		{name: "registry_module", kind: "hcptf_registry_module", body: `vcs_repo = {
			identifier = "acme/terraform-aws-network"
			oauth_token_id = local.connection
			branch = "edition-$N"
		}
		test_config = { tests_enabled = true }`},
		{name: "no_code", kind: "hcptf_no_code_module", body: `registry_module = <registry_module>.id
		version_pin = "0.0.0"
		variable_options = [{ name = "size", type = "string", options = ["edition-$N"] }]`},
		{name: "registry_provider", kind: "hcptf_registry_provider", body: `name = "widget"`},
		{name: "gpg_key", kind: "hcptf_registry_gpg_key", body: `ascii_armor = local.public_key`},
	},
	objects: map[string]object{
		"registry_module": {
			list: organization + "/registry-modules", field: "vcs-repo.branch",
			edit: func(w *world, _ acctest.Object, value string) {
				w.env.API.Patch(w.env.API.RegistryModulePath("network"), "registry-modules", fmt.Sprintf(`{"vcs-repo":{"branch":%q}}`, value))
			},
			remove: func(w *world, _ acctest.Object) { w.env.API.Delete(w.env.API.RegistryModulePath("network")) },
		},
		"no_code": {
			parent: "registry_module", list: "registry-modules/*?include=no_code_modules", collection: "no-code-modules",
			read: readNoCodeModules, field: "option",
			edit: func(w *world, item acctest.Object, value string) {
				w.env.API.Do(http.MethodPatch, "no-code-modules/"+item.ID(), fmt.Sprintf(`{"data":{"type":"no-code-modules","relationships":
					{"variable-options":{"data":[{"type":"variable-options","attributes":
					{"variable-name":"size","variable-type":"string","options":[%q]}}]}}}}`, value))
			},
		},
		"registry_provider": {
			list: organization + "/registry-providers",
			remove: func(w *world, _ acctest.Object) {
				w.env.API.Delete(organization + "/registry-providers/private/sandbox/widget")
			},
		},
		"gpg_key": {
			list: acctest.GPGKeysPath + "?filter[namespace]=sandbox", collection: acctest.GPGKeysPath + "/sandbox",
			read: func(w *world, path string) []acctest.Object {
				keys := w.env.API.List(path)
				for _, key := range keys {
					key["id"] = key.Text("attributes.key-id")
				}
				return keys
			},
		},
	},
})

// readNoCodeModules gives each the attribute "option", which is its first.
func readNoCodeModules(w *world, path string) (found []acctest.Object) {
	_, module := w.env.API.Try(http.MethodGet, path, "")
	for i := 0; module.At(fmt.Sprint("included.", i)) != nil; i++ {
		id := module.Text(fmt.Sprint("included.", i, ".id"))
		_, reply := w.env.API.Try(http.MethodGet, "no-code-modules/"+id+"?include=variable_options", "")
		found = append(found, acctest.Object{"id": id, "attributes": map[string]any{"option": reply.At("included.0.attributes.options.0")}})
	}
	return found
}
