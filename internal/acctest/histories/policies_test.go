package histories

import (
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(area{
	name: "policies", blocks: policyBlocks, objects: policyObjects, writes: 13, cases: 2,
	themes: [][]string{
		{"policy", "policy_set"}, {"policy_set", "policy_parameter"}, {"uploaded_policy_set", "workspace_policy_set"},
		{"policy_set", "project_policy_set", "workspace_exclusion"}, {"workspace_policy_set", "workspace_exclusion", "project_exclusion"},
	},
	given: func(env *acctest.Env) map[string]string {
		dir := env.T.TempDir()
		acctest.WriteFiles(env.T, dir, map[string]string{"0/sentinel.hcl": "# even", "1/sentinel.hcl": "# odd"})
		return map[string]string{
			"policy_code": dir, "checked_workspace": env.API.CreateWorkspace("checked"),
			"checked_project": env.API.CreateNamed("projects", "checked"),
		}
	},
})

var policyBlocks = []block{
	{name: "policy", kind: "hcptf_policy", body: `name = "tags"
		description = "edition-$N"
		policy = "# edition-$N"`},
	{name: "policy_set", kind: "hcptf_policy_set", body: `name = "listed"
		description = "edition-$N"
		policy_ids = [<policy>.id]
		workspace_ids = [local.checked_workspace]`},
	{name: "uploaded_policy_set", kind: "hcptf_policy_set", body: `name = "uploaded"
		description = "edition-$N"
		source_dir = "${local.policy_code}/${$N % 2}"`},
	{name: "policy_parameter", kind: "hcptf_policy_set_parameter", body: `policy_set_id = <policy_set>.id
		key = "region"
		value = "edition-$N"`},
	{name: "workspace_policy_set", kind: "hcptf_workspace_policy_set", body: `policy_set_id = <uploaded_policy_set>.id
		workspace_id = local.checked_workspace`},
	{name: "project_policy_set", kind: "hcptf_project_policy_set", body: `policy_set_id = <policy_set>.id
		project_id = local.checked_project`},
	{name: "workspace_exclusion", kind: "hcptf_workspace_policy_set_exclusion", body: `policy_set_id = <uploaded_policy_set>.id
		workspace_id = local.checked_workspace`},
	{name: "project_exclusion", kind: "hcptf_project_policy_set_exclusion", body: `policy_set_id = <policy_set>.id
		project_id = local.checked_project`},
}

var policyObjects = map[string]object{
	"policy":              {list: organization + "/policies", collection: "policies", field: "description"},
	"policy_set":          {list: organization + "/policy-sets", collection: "policy-sets", name: "listed", field: "description"},
	"uploaded_policy_set": {list: organization + "/policy-sets", collection: "policy-sets", name: "uploaded", field: "description"},
	"policy_parameter":    {parent: "policy_set", list: "policy-sets/*/parameters", collection: "policy-sets/*/parameters", field: "value"},

	"workspace_policy_set": policyLink("uploaded", "workspace", "workspaces"),
	"project_policy_set":   policyLink("listed", "project", "projects"),
	"workspace_exclusion":  policyLink("uploaded", "workspace", "workspace-exclusions"),
	"project_exclusion":    policyLink("listed", "project", "project-exclusions"),
}

// policyLink has the set stand for its link, for as long as it lists the target.
func policyLink(setName, target, relationship string) object {
	return object{
		list: organization + "/policy-sets", name: setName,
		match: func(w *world, set acctest.Object) bool {
			return strings.Contains(set.Text("relationships."+relationship), w.given["checked_"+target])
		},
		remove: func(w *world, set acctest.Object) {
			w.env.API.Relate(http.MethodDelete, "policy-sets/"+set.ID()+"/relationships/"+relationship, target+"s", w.given["checked_"+target])
		},
	}
}
