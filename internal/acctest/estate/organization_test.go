package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	NewIDs: []string{"tfe_organization_default_settings.on_agents", "tfe_organization_default_settings.local"},
})

func TestImportsOrganizationsAndTheirDefaultSettings(t *testing.T) {
	env := acctest.NewSandbox(t)
	existing(env)
	id := env.API.Get("organizations/moved-tuned-organization").Text("attributes.external-id")

	generated := env.ExpectImport("hcptf_organization", "MOVED-bare-organization", id, `{ id = "sandbox" }`)
	expectGenerated(t, generated, `name = "moved-tuned-organization"`, "session_timeout_minutes = 480", "enforce_hyok = true")
	generated = env.ExpectImport("hcptf_organization_default_settings", "moved-bare-organization", fmt.Sprintf("{ id = %q }", id))
	expectGenerated(t, generated, `organization = "moved-bare-organization"`, `default_execution_mode = "local"`)
	expectBadImports(env, "hcptf_organization", []badImport{
		{"acme/web", "not of a form.*NAME org-ID"},
		{"org-missing", "no organization with the name or the ID"},
	})
}
