package access_test

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestMemberIsFoundByTheWholeAddress(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.InviteMember("devops@acme.example")
	user := env.API.InviteMember("ops@acme.example")

	cli := env.CLI()
	cli.Apply(`data "hcptf_organization_member" "test" { email = "Ops@acme.example" }`)
	acctest.Equal(t, "the user's ID", cli.Attribute("data.hcptf_organization_member.test", "user_id"), user)
	env.ExpectConformance()
	cli.Write(`data "hcptf_organization_member" "test" { email = "ps@acme.example" }`).Plan().Fails(`no member named "ps@acme.example"`)
}
