package vcs

import (
	"context"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var projectLink = tfkit.Link[*api.Client]{
	Resource: tfkit.Resource[*api.Client]{TypeName: "hcptf_project_oauth_client"},
	Description: "Lets the workspaces of a project use a VCS connection that has `organization_scoped = false`. " +
		"The connection's other projects are left alone.",
	Noun:   "VCS connection's project",
	Label:  "the access of %[1]s to %[2]s",
	First:  tfkit.LinkEnd{Name: "project_id", Description: "ID of the project.", Prefix: "prj-"},
	Second: tfkit.LinkEnd{Name: "oauth_client_id", Description: "ID of the VCS connection.", Prefix: "oc-"},

	Calls: func(client *api.Client) tfkit.LinkCalls { return client.OAuthClientProjects() },

	NamedForm: "ORGANIZATION/PROJECT/OAUTH_CLIENT",
	Find: func(ctx context.Context, client *api.Client, organization, project, name string) (string, string, error) {
		projectID, err := client.Projects().ID(ctx, organization, project)
		if err != nil {
			return "", "", err
		}
		found, err := client.OAuthClients().Find(ctx, organization, name, "")
		return projectID, found.ID, err
	},
	MovedFrom: "tfe_project_oauth_client",
}
