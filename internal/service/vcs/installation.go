package vcs

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type installationDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*installationDataSource)(nil)

type installationModel struct {
	ID     types.String `tfsdk:"id"`
	Name   types.String `tfsdk:"name"`
	Number types.Int64  `tfsdk:"installation_id"`
}

func (*installationDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds an installation of the server's GitHub App. Set `name`, `installation_id` or both. " +
			"It needs the token of a user who has authorized the app; that of a team or an organization does not work.",
		Attributes: map[string]schema.Attribute{
			"id": tfkit.Result(types.StringType, "ID to use as `github_app_installation_id`."),
			"name": schema.StringAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "GitHub organization or user that installed the app, in any letter case. Defaults to any.",
				Validators:          []validator.String{tfkit.NotBlank(), stringvalidator.AtLeastOneOf(path.MatchRoot("installation_id"))},
			},
			"installation_id": schema.Int64Attribute{
				Optional: true, Computed: true,
				MarkdownDescription: "Number by which GitHub knows the installation. Defaults to any.",
				Validators:          []validator.Int64{int64validator.AtLeast(1)},
			},
		},
	}
}

func (d *installationDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[installationModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	found, err := d.Client.FindGitHubAppInstallation(ctx, m.Name.ValueString(), m.Number.ValueInt64())
	if !tfkit.Failed(&resp.Diagnostics, "find", tfkit.Label("GitHub App installation", m.Name, types.StringValue(m.Number.String())), err) {
		m.ID, m.Name, m.Number = types.StringValue(found.ID), tfkit.SameName(m.Name, found.Name), types.Int64Value(found.Number)
		tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
	}
}
