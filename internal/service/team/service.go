// Package team manages teams, and the members of teams and of organizations.
package team

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	teamType       = "hcptf_team"
	membershipType = "hcptf_organization_membership"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &teamResource{tfkit.Resource[*api.Client]{TypeName: teamType}} },
		func() resource.Resource {
			return &membershipResource{tfkit.Resource[*api.Client]{TypeName: membershipType}}
		},
		byUsername.newMember, byUsername.newMembers, byMembership.newMember, byMembership.newMembers,
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &teamsDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_teams"}}
		},
		func() datasource.DataSource {
			return &membershipsDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_organization_members"}}
		},
	},
	ListResources: []func() list.ListResource{
		func() list.ListResource { return &teamList{tfkit.Resource[*api.Client]{TypeName: teamType}} },
	},
	Takeovers: []tfkit.Takeover{
		teamTakeover, membershipTakeover,
		byUsername.memberTakeover(), byUsername.membersTakeover(), byMembership.memberTakeover(), byMembership.membersTakeover(),
	},
	Lookups: []tfkit.Counterpart{
		tfkit.SameData("teams", tfkit.KeepServerOrder), tfkit.SameData("organization_members", tfkit.KeepServerOrder),
	},
}
