package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		env.Sandbox.AddRepository("acme/terraform-aws-tagged", map[string]string{"main.tf": ""})
		env.Sandbox.AddRepository("acme/modules", map[string]string{"queue/main.tf": ""})
		return map[string]string{"published_module": env.API.PublishModule("published", "1.0.0")}
	},
})

func TestImportsTheRegistry(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	identity := func(address string) string { return fmt.Sprintf("{ id = %q }", objects[address].ID()) }
	keyID := objects["tfe_registry_gpg_key.releases"].ID()

	env.ExpectImport("hcptf_registry_module", identity("tfe_registry_module.from_tags"), "sandbox/tagged/aws",
		"sandbox/private/sandbox/queue/aws/"+objects["tfe_registry_module.from_branch"].ID(), "sandbox/public/terraform-aws-modules/vpc/aws")
	env.ExpectImport("hcptf_no_code_module", identity("tfe_no_code_module.plain"), "sandbox/published/aws")
	env.ExpectImport("hcptf_registry_provider", identity("tfe_registry_provider.own"), "sandbox/widget", "sandbox/public/hashicorp/aws")
	env.ExpectImport("hcptf_registry_gpg_key", "sandbox/"+keyID, fmt.Sprintf(`{ id = %q, organization = "sandbox" }`, keyID))
	expectBadImports(env, "hcptf_registry_module", []badImport{
		{"sandbox/queue", "not of a form.*ORGANIZATION/NAME/PROVIDER"},
		{"sandbox/private/sandbox/queue/aws/mod-other", "is mod-.*, not mod-other"},
	})
}
