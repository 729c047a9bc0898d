package policy_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func expectMembers(env *acctest.Env, setID, relationship string, want ...string) {
	env.T.Helper()
	var got []string
	for set, i := env.API.Get("policy-sets/"+setID), 0; ; i++ {
		id := set.Text(fmt.Sprintf("relationships.%s.data.%d.id", relationship, i))
		if id == "" {
			break
		}
		got = append(got, id)
	}
	slices.Sort(got)
	slices.Sort(want)
	acctest.Equal(env.T, "the "+relationship, strings.Join(got, " "), strings.Join(want, " "))
}

func link(kind, target, id string) string {
	return block("hcptf_"+target+kind, "test", fmt.Sprintf("policy_set_id = hcptf_policy_set.test.id\n%s_id = %q", target, id))
}

func TestAccReplacingAPolicyAndDeletingAWorkspaceTakeOneApply(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("policy-sets")
	config := func(policyName string, workspaces int) string {
		return policy(policyName, "main = rule { true }") +
			block("hcptf_workspace", "app", fmt.Sprintf("count = %d\nname = \"@@app-${count.index}\"", workspaces)) +
			set("policy_ids = [hcptf_policy.test.id]\nworkspace_ids = hcptf_workspace.app[*].id")
	}
	cli := env.CLI()
	cli.Write(config("first", 2)).TryApply().OK()
	cli.Apply(config("second", 1)).
		Planned(map[string]string{"hcptf_policy.test": "replace", "hcptf_workspace.app[1]": "delete", setAddress: "update"})
	expectMembers(env, cli.ID(setAddress), "policies", cli.ID("hcptf_policy.test"))
	expectMembers(env, cli.ID(setAddress), "workspaces", cli.ID("hcptf_workspace.app[0]"))
}

func TestOnlyMembersThatAPlanShowedAreRemoved(t *testing.T) {
	env := acctest.NewSandbox(t)
	id := env.API.CreateNamed("policy-sets", "guard")
	attach := func(name string) string {
		workspaceID := env.API.CreateWorkspace(name)
		env.API.Relate(http.MethodPost, "policy-sets/"+id+"/relationships/workspaces", "workspaces", workspaceID)
		return workspaceID
	}
	earlier, wanted, cli := attach("earlier"), env.API.CreateWorkspace("wanted"), env.CLI()
	cli.Write(set(fmt.Sprintf("adopt_existing = true\nworkspace_ids = [%q]", wanted))).TryApply().OK().Says("left alone for now", earlier)
	expectMembers(env, id, "workspaces", earlier, wanted)

	cli.Plan("-out=saved").OK().Planned(setUpdate)
	late := attach("late")
	cli.TryApply("saved").OK().Says("left alone for now", late)
	expectMembers(env, id, "workspaces", late, wanted)
}

func TestBothWaysOfAttachingGiveAWarning(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(set("workspace_ids = []") + link("_policy_set", "workspace", env.API.CreateWorkspace("app")))
	cli.TryApply().OK().Says("Two resources manage the workspaces of polset-")
	cli.Plan().OK().Says("Two resources manage the workspaces of " + cli.ID(setAddress))
}

func TestGlobalIsTurnedOnAndOffInOneApply(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspaceID, projectID, cli := env.API.CreateWorkspace("app"), env.API.CreateNamed("projects", "platform"), env.CLI()
	attachments := link("_policy_set", "workspace", workspaceID) + link("_policy_set", "project", projectID)
	exclusions := link("_policy_set_exclusion", "workspace", workspaceID) + link("_policy_set_exclusion", "project", projectID)
	cli.Write(set("") + attachments + exclusions).TryApply().OK()
	id := cli.ID(setAddress)

	// An attachment and an exclusion of one pair are different objects.
	cli.Apply(set("") + attachments)
	expectMembers(env, id, "workspace-exclusions")
	expectMembers(env, id, "project-exclusions")

	cli.Apply(set("global = true")+exclusions).Says("ends its attachments", projectID, workspaceID)
	expectMembers(env, id, "workspaces")
	expectMembers(env, id, "project-exclusions", projectID)
	cli.Write(set("global = true")+exclusions+attachments).TryApply().Fails(`"guard" is global`, "set global = false")

	cli.Apply(set(fmt.Sprintf("workspace_ids = [%q]", workspaceID)) + link("_policy_set", "project", projectID) + `
		data "hcptf_policy_set" "found" {
			name       = "guard"
			depends_on = [hcptf_project_policy_set.test]
		}
		output "scope" { value = join(" ", setunion(data.hcptf_policy_set.found.project_ids, data.hcptf_policy_set.found.workspace_ids)) }`)
	expectMembers(env, id, "workspaces", workspaceID)
	expectMembers(env, id, "projects", projectID)
	acctest.Equal(t, "what the data source found", cli.Output("scope"), projectID+" "+workspaceID)
}

func TestManagingPoliciesIsTheOnlyRightNeeded(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspaceID, projectID := env.API.CreateWorkspace("app"), env.API.CreateNamed("projects", "platform")
	_, source := folder(t, map[string]string{"sentinel.hcl": ""})
	owner := env.Token
	env.Token = env.API.NewRole("security", `{"manage-policies":true}`).Token
	cli := env.CLI()
	cli.Write(policy("tags", "main = true") + set(source) + link("_policy_set", "workspace", workspaceID) +
		link("_policy_set_exclusion", "project", projectID) + parameter(`value = "a"`))
	env.Token = owner
	cli.TryApply().OK()
	cli.Destroy().OK()
	env.ExpectNothingDenied()
	acctest.Equal(t, "the number of sets", len(env.API.List(env.API.In("policy-sets"))), 0)
}
