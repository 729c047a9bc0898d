package organization_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestAccOrganizationDataSources(t *testing.T) {
	env := acctest.New(t)
	cli := env.CLI()
	cli.Write(`
		data "hcptf_organization" "this" {}
		data "hcptf_organization" "named" { name = data.hcptf_organization.this.name }
		data "hcptf_organizations" "all" {}
		data "hcptf_current_user" "this" {}`).TryApply().OK()

	state, server, user := cli.State(), env.API.Get("organizations/"+env.Organization), env.API.Get("account/details")
	id := server.Text("attributes.external-id")
	for at, want := range map[string]string{
		"organization.this id": id, "organization.named external_id": id, "organizations.all ids." + server.ID(): id,
		"organization.this email":              server.Text("attributes.email"),
		"organization.this default_project_id": server.Text("relationships.default-project.data.id"),
		"current_user.this id":                 user.ID(), "current_user.this username": user.Text("attributes.username"),
		"current_user.this is_service_account": user.Text("attributes.is-service-account"),
	} {
		source, attribute, _ := strings.Cut(at, " ")
		acctest.Equal(t, at, state["data.hcptf_"+source].Text(attribute), want)
	}
}
