package estate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Listed: 5,
})

func TestImportsAVariableOfASet(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	env.ExpectImport("hcptf_variable", "sandbox/"+objects["tfe_variable_set.shared"].ID()+"/"+objects["tfe_variable.in_set"].ID())
}

func TestAccImportingAVariableKeepsItsValue(t *testing.T) {
	env := acctest.New(t)
	workspace, set := env.API.CreateWorkspace("app"), env.API.CreateNamed("varsets", "shared")
	variables, setVariables := "workspaces/"+workspace+"/vars", "varsets/"+set+"/relationships/vars"
	plain := env.API.Create(variables, "vars", `{"key":"region","category":"terraform","value":"eu-west-1"}`).ID()
	secret := env.API.Create(variables, "vars", `{"key":"PASSWORD","category":"env","value":"example","sensitive":true}`).ID()
	env.API.Create(variables, "vars", `{"key":"region","category":"env","value":"${not} \"hcl\"","description":"${50%{"}`)
	inSet := env.API.Create(setVariables, "vars", `{"key":"tier","category":"terraform","value":"1","hcl":true}`).ID()
	stored := func() string { return acctest.JSON(append(env.API.List(variables), env.API.List(setVariables)...)) }
	before := stored()

	byName := env.Organization + "/" + env.Name("app")
	generated := env.ExpectImport("hcptf_variable",
		byName+"/"+plain, byName+"/"+secret, byName+"/env/PASSWORD", workspace+"/"+secret, workspace+"/terraform/region", workspace+"/env/region",
		env.Organization+"/"+set+"/"+inSet, set+"/"+inSet, set+"/terraform/tier",
		fmt.Sprintf("{ id = %q, workspace_id = %q }", secret, workspace), fmt.Sprintf("{ id = %q, variable_set_id = %q }", inSet, set))
	expectGenerated(t, generated, `key = "PASSWORD"`, `sensitive = true`, `category = "env"`)
	expectGenerated(t, generated, `key = "tier"`, `hcl = true`, fmt.Sprintf("variable_set_id = %q", set))
	acctest.Equal(t, "what the server stores", stored(), before)

	// Nor does a change to anything else erase the value.
	env.CLI().Apply(fmt.Sprintf(`
		import {
			to = hcptf_variable.region
			id = "%s/%s"
		}
		resource "hcptf_variable" "region" {
			workspace_id = %[1]q
			category     = "terraform"
			key          = "region"
			description  = "Where to run"
		}`, workspace, plain))
	for _, variable := range env.API.List(variables) {
		if variable.ID() == plain {
			acctest.Equal(t, "the variable", variable.Text("attributes.description")+": "+variable.Text("attributes.value"),
				"Where to run: eu-west-1")
		}
	}
}

func TestImportSaysWhatIsWrongWithTheIDOfAVariable(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	const variableForms = "ORGANIZATION/WORKSPACE/VARIABLE .* env/KEY"
	expectBadImports(env, "hcptf_variable", []badImport{
		{"var-0123456789abcdef", "not of a form.*" + variableForms},
		{"sandbox/../env/KEY", "not of a form.*" + variableForms},
		{"sandbox/app/policy/KEY", "not of a form.*" + variableForms},
		{workspace + "/env/MISSING", variableForms},
	})
}

func TestQueryFiltersVariables(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	objects := existing(env)
	const ofPlain = "env/BLANK env/HIDDEN env/PASSWORD env/SHOWN terraform/zones"
	expectQueries(env, "hcptf_variable", []queryCase{
		{idArgument(objects, "workspace_id", "tfe_workspace.plain"), ofPlain},
		{idArgument(objects, "variable_set_id", "tfe_variable_set.shared"), "env/REGION"},
		{idArgument(objects, "project_id", "tfe_project.full"), ""},
		{"", "plain/" + strings.ReplaceAll(ofPlain, " ", " plain/")},
	})
}
