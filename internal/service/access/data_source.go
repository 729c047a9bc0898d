package access

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// grantDataSource is hcptf_team_access or hcptf_team_project_access, as its scope says.
type grantDataSource struct {
	tfkit.DataSource[*api.Client]
	*scope
}

var _ datasource.DataSourceWithConfigure = (*grantDataSource)(nil)

func (s *scope) newDataSource() datasource.DataSource {
	return &grantDataSource{tfkit.DataSource[*api.Client]{TypeName: s.typeName()}, s}
}

func (d *grantDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"team_id": schema.StringAttribute{
			Required: true, MarkdownDescription: "ID of the team or, in HCP Europe, of the group.", Validators: []validator.String{validTeamID},
		},
		d.targetArgument(): schema.StringAttribute{
			Required: true, MarkdownDescription: "ID of the " + d.target + ".", Validators: []validator.String{tfkit.ID(d.targetPrefix)},
		},
		"id":     tfkit.Result(types.StringType, "ID of the grant."),
		"access": tfkit.Result(types.StringType, "The level of access, or `custom`."),
	}
	for _, g := range d.groups {
		permissions := map[string]schema.Attribute{}
		for _, p := range g.permissions {
			permissions[p.name] = tfkit.Result(p.value(p.byDefault()).Type(ctx), p.description)
		}
		attributes[g.name] = schema.SingleNestedAttribute{Computed: true, Attributes: permissions, MarkdownDescription: g.description}
	}
	resp.Schema = schema.Schema{MarkdownDescription: "Finds one team's own access to a " + d.target + ".", Attributes: attributes}
}

func (d *grantDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := d.load(ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	granted, err := d.Client.TeamAccesses().OfTeam(ctx, d.api, m.TargetID.ValueString(), m.TeamID.ValueString())
	if tfkit.Failed(&resp.Diagnostics, "find", m.label(), err) {
		return
	}
	attributes := m.observed(granted).object().Attributes()
	delete(attributes, "adopt_existing")
	tfkit.Save(ctx, &resp.State, nil, objectOf(attributes), &resp.Diagnostics)
}
