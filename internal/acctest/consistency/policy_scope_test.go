package consistency

import (
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(
	policyLinkSubject("hcptf_workspace_policy_set", "workspace", "workspaces"),
	policyLinkSubject("hcptf_project_policy_set", "project", "projects"),
	policyLinkSubject("hcptf_workspace_policy_set_exclusion", "workspace", "workspace-exclusions"),
	policyLinkSubject("hcptf_project_policy_set_exclusion", "project", "project-exclusions"),
)

func policyLinkSubject(typeName, target, relationship string) subject {
	s := linkSubject(typeName, "policy_set_id", "policy-sets", target+"_id", target+"s", relationship)
	s.Observe = func(env *acctest.Env, state acctest.Object) acctest.Object {
		listed := env.API.Get("policy-sets/" + state.Text("policy_set_id")).Text("relationships." + relationship)
		if !strings.Contains(listed, state.Text(target+"_id")) {
			return nil
		}
		return acctest.Object{"owner": state["policy_set_id"], "member": state[target+"_id"]}
	}
	return s
}
