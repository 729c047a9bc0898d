// Package token manages the API tokens of teams and organizations.
package token

import (
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	teamType         = "hcptf_team_token"
	organizationType = "hcptf_organization_token"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &teamResource{tokenResource[teamModel]{tfkit.Resource[*api.Client]{TypeName: teamType}, api.TeamTokenPlace}}
		},
		func() resource.Resource {
			base := tfkit.Resource[*api.Client]{TypeName: organizationType}
			return &organizationResource{tokenResource[organizationModel]{base, organizationPlace}}
		},
	},
	EphemeralResources: []func() ephemeral.EphemeralResource{
		func() ephemeral.EphemeralResource {
			return &ephemeralTeamToken{tfkit.Ephemeral[*api.Client]{TypeName: teamType}}
		},
		func() ephemeral.EphemeralResource {
			return &ephemeralOrganizationToken{tfkit.Ephemeral[*api.Client]{TypeName: organizationType}}
		},
	},
	Takeovers: []tfkit.Takeover{teamTakeover, organizationTakeover},
	Lookups:   []tfkit.Counterpart{{Kind: tfkit.KindEphemeral, From: "tfe_team_token", TypeName: teamType}},
}
