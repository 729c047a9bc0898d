package workspace

import (
	"context"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var stateConsumer = tfkit.Link[*api.Client]{
	Resource: tfkit.Resource[*api.Client]{TypeName: "hcptf_remote_state_consumer"},
	Description: "Lets the runs of one workspace read the state of another. Other consumers are left alone, and the grant is apart from " +
		"any that `project_remote_state` implies. The server refuses to add or remove one while `global_remote_state` is on. " +
		"To give the whole list, use `remote_state_consumer_ids` of `hcptf_workspace` instead.",
	Noun:   "state consumer",
	Label:  "the grant of %s's state to %s",
	First:  tfkit.LinkEnd{Name: "workspace_id", Description: "ID of the workspace whose state is shared.", Prefix: "ws-"},
	Second: tfkit.LinkEnd{Name: "consumer_id", Description: "ID of the workspace that may read it.", Prefix: "ws-"},

	Shared: &sharedConsumers,
	Calls:  func(client *api.Client) tfkit.LinkCalls { return client.StateConsumers() },

	NamedForm: "ORGANIZATION/WORKSPACE/CONSUMER",
	Find: func(ctx context.Context, client *api.Client, organization, workspace, consumer string) (string, string, error) {
		workspaceID, err := client.Workspaces().ID(ctx, organization, workspace)
		if err != nil {
			return "", "", err
		}
		consumerID, err := client.Workspaces().ID(ctx, organization, consumer)
		return workspaceID, consumerID, err
	},
}
