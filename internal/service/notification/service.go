// Package notification manages where workspaces, projects and teams report their events.
package notification

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		resourceOf[workspaceModel](ofWorkspace), resourceOf[projectModel](ofProject), resourceOf[teamModel](ofTeam),
	},
	Takeovers: []tfkit.Takeover{ofWorkspace.takeover, ofProject.takeover, ofTeam.takeover},
}

func resourceOf[M storedModel](kind ownerKind) func() resource.Resource {
	return func() resource.Resource {
		return &notificationResource[M]{tfkit.Resource[*api.Client]{TypeName: kind.takeover.TypeName}, kind}
	}
}
