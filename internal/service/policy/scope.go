package policy

import (
	"context"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// target is a kind of object that a set can check or pass over.
type target struct {
	noun, prefix string
	find         func(ctx context.Context, client *api.Client, organization, name string) (id string, err error)
}

var (
	workspaces = target{"workspace", "ws-", api.FindWorkspaceID}
	projects   = target{"project", "prj-", api.FindProjectID}

	workspaceAttachment = workspaces.attachment(api.PolicySets.Workspaces, &sharedWorkspaces,
		"Has a policy set check the runs of a workspace. The set's other attachments are left alone. "+
			"To give the whole list, use `workspace_ids` of `hcptf_policy_set` instead.")
	projectAttachment = projects.attachment(api.PolicySets.Projects, nil,
		"Has a policy set check the runs of every workspace in a project. The set's other attachments are left alone.")
	workspaceExclusion = workspaces.exclusion(api.PolicySets.ExcludedWorkspaces,
		"Exempts a workspace from a policy set, even one that is global or attached to its project.")
	projectExclusion = projects.exclusion(api.PolicySets.ExcludedProjects,
		"Exempts every workspace in a project from a policy set, even one that is global.")
)

type memberCalls func(api.PolicySets) api.PolicySetMembers

func (t target) attachment(calls memberCalls, shared *tfkit.SharedList, description string) tfkit.Link[*api.Client] {
	link := t.link("_policy_set", calls, description+" A global set cannot be attached.")
	link.Noun, link.Label = "policy set attachment", "the attachment of %[2]s to %[1]s"
	link.Shared, link.SecondOwnsList = shared, true
	return link
}

func (t target) exclusion(calls memberCalls, description string) tfkit.Link[*api.Client] {
	link := t.link("_policy_set_exclusion", calls, description+" The set's other exclusions are left alone.")
	link.Noun, link.Label, link.Slashed = "policy set exclusion", "the exclusion of %s from %s", true
	return link
}

func (t target) link(suffix string, calls memberCalls, description string) tfkit.Link[*api.Client] {
	return tfkit.Link[*api.Client]{
		Resource:    tfkit.Resource[*api.Client]{TypeName: "hcptf_" + t.noun + suffix},
		Description: description,
		First:       tfkit.LinkEnd{Name: t.noun + "_id", Description: "ID of the " + t.noun + ".", Prefix: t.prefix},
		Second:      tfkit.LinkEnd{Name: "policy_set_id", Description: "ID of the policy set.", Prefix: "polset-"},

		Calls: func(client *api.Client) tfkit.LinkCalls { return calls(client.PolicySets()) },

		NamedForm: "ORGANIZATION/" + strings.ToUpper(t.noun) + "/POLICY_SET",
		Find: func(ctx context.Context, client *api.Client, organization, targetName, setName string) (string, string, error) {
			targetID, err := t.find(ctx, client, organization, targetName)
			if err != nil {
				return "", "", err
			}
			set, err := client.PolicySets().ByName(ctx, organization, setName)
			return targetID, set.ID, err
		},
		MovedFrom: "tfe_" + t.noun + suffix,
	}
}
