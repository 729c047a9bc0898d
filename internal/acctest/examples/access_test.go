package examples_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var _ = register("data-sources/hcptf_organization_member", setup{
	Prepare: func(env *acctest.Env) { env.API.InviteMember("on-call@acme.example") },
})
