package team

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type teamsDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*teamsDataSource)(nil)

type teamsModel struct {
	ID           types.String `tfsdk:"id"`
	Organization types.String `tfsdk:"organization"`
	ServerOrder  types.Bool   `tfsdk:"server_order"`
	Names        types.List   `tfsdk:"names"`
	IDs          types.Map    `tfsdk:"ids"`
}

func (*teamsDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the teams of an organization. It leaves out the secret teams that the token cannot see.",
		Attributes: map[string]schema.Attribute{
			"organization": tfkit.LookupOrganization(),
			"server_order": tfkit.ServerOrderAttribute(),
			"id":           tfkit.Result(types.StringType, "Name of the organization."),
			"names":        tfkit.Result(tfkit.StringListType, "Names of the teams, sorted."),
			"ids":          tfkit.Result(tfkit.StringMapType, "ID of each team, by its name."),
		},
	}
}

func (d *teamsDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[teamsModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	organization, ok := tfkit.Organization(m.Organization, d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	teams, err := api.Collect(d.Client.Teams().List(ctx, organization))
	if tfkit.Failed(&resp.Diagnostics, "list", "the teams of "+organization, err) {
		return
	}
	ids, names := map[string]string{}, []string{}
	for _, team := range tfkit.Ordered(teams, m.ServerOrder, func(team api.Team) string { return team.Name }) {
		ids[team.Name], names = team.ID, append(names, team.Name)
	}
	m.ID, m.Organization = types.StringValue(organization), types.StringValue(organization)
	m.Names, m.IDs = tfkit.StringList(names), tfkit.StringMap(ids)
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
