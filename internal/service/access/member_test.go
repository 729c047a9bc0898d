package access_test

import (
	"fmt"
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

func TestMemberIsFoundByNameOrMembership(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.AddMember("adam")
	id, cli := env.AddMember("ada"), env.CLI()
	cli.Write(fmt.Sprintf(`
		data "hcptf_organization_member" "name" { username = "ADA" }
		data "hcptf_organization_member" "id" { organization_membership_id = %q }`, id)).TryApply().OK()
	byName, byID := cli.State()["data.hcptf_organization_member.name"], cli.State()["data.hcptf_organization_member.id"]
	acctest.Equal(t, "the member by name", byName.Text("organization_membership_id")+" "+byName.Text("email"), id+" ada@acme.example")
	acctest.Equal(t, "the member by ID", byID.Text("username")+" "+byID.Text("organization"), "ada sandbox")
}
