package variableset

import (
	"context"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var (
	workspaceAttachment = attachment("workspace", "ws-", "a workspace", api.FindWorkspaceID, &sharedWorkspaces)
	projectAttachment   = attachment("project", "prj-", "every workspace of a project", api.FindProjectID, nil)
)

type targetFinder func(ctx context.Context, client *api.Client, organization, name string) (id string, err error)

// attachment is the resource that applies a set to a target, which is "workspace" or "project".
func attachment(target, prefix, reach string, findTarget targetFinder, shared *tfkit.SharedList) tfkit.Link[*api.Client] {
	return tfkit.Link[*api.Client]{
		Resource:    tfkit.Resource[*api.Client]{TypeName: "hcptf_" + target + "_variable_set"},
		Description: "Applies a variable set to " + reach + ". The set's other attachments are left alone.",
		Noun:        "variable set attachment",
		Label:       "the attachment of %[2]s to %[1]s",
		First:       tfkit.LinkEnd{Name: target + "_id", Description: "ID of the " + target + ".", Prefix: prefix},
		Second:      tfkit.LinkEnd{Name: "variable_set_id", Description: "ID of the variable set.", Prefix: "varset-"},

		Shared: shared, SecondOwnsList: true,

		Calls: func(client *api.Client) tfkit.LinkCalls { return client.VariableSetAttachments() },

		NamedForm: "ORGANIZATION/" + strings.ToUpper(target) + "/VARIABLE_SET",
		Find: func(ctx context.Context, client *api.Client, organization, targetName, setName string) (string, string, error) {
			targetID, err := findTarget(ctx, client, organization, targetName)
			if err != nil {
				return "", "", err
			}
			set, err := client.VariableSets().ByName(ctx, organization, setName)
			return targetID, set.ID, err
		},
		MovedFrom: "tfe_" + target + "_variable_set",
	}
}
