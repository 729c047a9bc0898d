package estate_test

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		return map[string]string{"default_project": env.API.List(env.API.In("projects"))[0].ID()}
	},
	Listed: 4,
})

func TestImportSaysWhatIsWrongWithTheIDOfAProject(t *testing.T) {
	env := acctest.NewSandbox(t)
	expectBadImports(env, "hcptf_project", []badImport{
		{"payments", "not of a form.*prj-ID ORGANIZATION/NAME"},
	})
}

func TestQueryFiltersProjects(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	existing(env)
	expectQueries(env, "hcptf_project", []queryCase{
		{"", "Default Project full on-agents plain vcs-connected"},
	})
}
