package access

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type teamDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*teamDataSource)(nil)

type teamModel struct {
	tfkit.Lookup
	Visibility types.String `tfsdk:"visibility"`
	SSOTeamID  types.String `tfsdk:"sso_team_id"`
	UserCount  types.Int64  `tfsdk:"user_count"`

	SCIMLinked     types.Bool   `tfsdk:"scim_linked"`
	SCIMSyncPaused types.Bool   `tfsdk:"scim_sync_paused"`
	SCIMGroupName  types.String `tfsdk:"scim_group_name"`
	SCIMUpdatedAt  types.String `tfsdk:"scim_updated_at"`
}

func (*teamDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = tfkit.LookupSchema("team", map[string]schema.Attribute{
		"visibility":  tfkit.Result(types.StringType, "`organization`, or `secret` for a team that only its members and the owners can find."),
		"sso_team_id": tfkit.Result(types.StringType, "What identifies the team in single sign-on, or `\"\"`."),
		"user_count":  tfkit.Result(types.Int64Type, "Number of members."),

		"scim_linked":      tfkit.Result(types.BoolType, "Whether a SCIM group supplies the members. Null on a server without SCIM."),
		"scim_sync_paused": tfkit.Result(types.BoolType, "Whether updates from that group are paused. Null on a server without SCIM."),
		"scim_group_name":  tfkit.Result(types.StringType, "Name of that group, or null."),
		"scim_updated_at":  tfkit.Result(types.StringType, "When the members were last updated from that group, or null."),
	})
}

func (d *teamDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[teamModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if team, ok := tfkit.Find(ctx, m.Lookup, "team", d.Client, &resp.Diagnostics, d.Client.Teams().Get, d.Client.Teams().LookUp); ok {
		m.Found(team.ID, team.Name, team.Organization)
		m.Visibility, m.SSOTeamID, m.UserCount = types.StringValue(team.Visibility), types.StringValue(team.SSOTeamID),
			types.Int64Value(team.UserCount)
		m.SCIMLinked, m.SCIMSyncPaused = types.BoolPointerValue(team.SCIMLinked), types.BoolPointerValue(team.SCIMSyncPaused)
		m.SCIMGroupName, m.SCIMUpdatedAt = types.StringPointerValue(team.SCIMGroupName), types.StringPointerValue(team.SCIMUpdatedAt)
		tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
	}
}
