package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		env.Sandbox.AddRepository("acme/policies", map[string]string{"sentinel/sentinel.hcl": ""})
		return nil
	},
	NewIDs: []string{"tfe_workspace_policy_set_exclusion.global"},
	Listed: 4,
})

func TestImportsPolicies(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	id := objects["tfe_policy.opa"].ID()
	env.API.CreatePolicy("pol-named", "\uFEFFmain = true\r\n")
	generated := env.ExpectImport("hcptf_policy", id, "sandbox/"+id, "sandbox/always", "sandbox/pol-named", fmt.Sprintf("{ id = %q }", id))
	expectGenerated(t, generated, `name = "no-deletes"`, `query = "data.terraform.deny"`, `enforce_mode = "mandatory"`)

	// An upload is not managed until source_dir is set.
	uploaded := env.API.CreateNamed("policy-sets", "uploaded")
	_, err := runner.UploadPolicies(t.Context(), env.Client(), uploaded, runner.Files(map[string]string{"sentinel.hcl": ""}))
	acctest.Must(t, err)
	env.ExpectImport("hcptf_policy_set", append(idsOf(objects, "tfe_policy_set"), "sandbox/uploaded", fmt.Sprintf("{ id = %q }", uploaded))...)

	secret := objects["tfe_policy_set_parameter.sensitive"]
	env.ExpectImport("hcptf_policy_set_parameter", "sandbox/listed/region", secret.Text("policy_set_id")+"/"+secret.ID(),
		fmt.Sprintf("{ policy_set_id = %q, id = %q }", secret.Text("policy_set_id"), secret.ID()))
}

func TestImportsTheScopesOfPolicySets(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	projectID := objects["tfe_project_policy_set.fetched"].Text("project_id")
	for suffix, byName := range map[string]string{
		"workspace_policy_set": "sandbox/plain/fetched", "workspace_policy_set_exclusion": "sandbox/plain/global",
		"project_policy_set": "sandbox/" + projectID + "/fetched", "project_policy_set_exclusion": "sandbox/plain/global",
	} {
		env.ExpectImport("hcptf_"+suffix, append(idsOf(objects, "tfe_"+suffix), byName)...)
	}
}
