package examples_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var withDevelopers = setup{Prepare: func(env *acctest.Env) {
	env.AddMember("ada")
	env.AddMember("grace")
}}

var (
	_ = register("resources/hcptf_team_member", withDevelopers)
	_ = register("resources/hcptf_team_members", withDevelopers)
	_ = register("data-sources/hcptf_team_access", setup{Prepare: func(env *acctest.Env) {
		env.API.NewRole("developers", "{}").OnWorkspace(env.API.CreateWorkspace("payments"), `{"access":"write"}`)
	}})
	_ = register("data-sources/hcptf_team_project_access", setup{Prepare: func(env *acctest.Env) {
		env.API.NewRole("developers", "{}").OnProject(env.API.CreateNamed("projects", "payments"), `{"access":"write"}`)
	}})
)
