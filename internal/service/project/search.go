package project

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type searchDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*searchDataSource)(nil)

type searchModel struct {
	ID           types.String `tfsdk:"id"`
	Organization types.String `tfsdk:"organization"`
	ServerOrder  types.Bool   `tfsdk:"server_order"`
	Projects     []summary    `tfsdk:"projects"`
}

type summary struct {
	ID           string `tfsdk:"id"`
	Name         string `tfsdk:"name"`
	Description  string `tfsdk:"description"`
	Organization string `tfsdk:"organization"`
}

func (*searchDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the projects of an organization that the provider's token can see.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.Result(types.StringType, "Name of the organization."),
			"organization": tfkit.LookupOrganization(),
			"server_order": tfkit.ServerOrderAttribute(),
			"projects": schema.ListNestedAttribute{
				Computed:            true,
				MarkdownDescription: "The projects, sorted by name.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"id":           tfkit.Result(types.StringType, "ID of the project."),
					"name":         tfkit.Result(types.StringType, "Name of the project."),
					"description":  tfkit.Result(types.StringType, "What the project is for."),
					"organization": tfkit.Result(types.StringType, "Name of its organization."),
				}},
			},
		},
	}
}

func (d *searchDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var configured types.String
	var serverOrder types.Bool
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("organization"), &configured)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("server_order"), &serverOrder)...)
	organization, ok := tfkit.Organization(configured, d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	projects, err := api.Collect(d.Client.Projects().ListWithoutTags(ctx, organization))
	if tfkit.Failed(&resp.Diagnostics, "list", "the projects of "+organization, err) {
		return
	}
	result := searchModel{types.StringValue(organization), types.StringValue(organization), serverOrder, []summary{}}
	for _, p := range tfkit.Ordered(projects, serverOrder, func(p api.Project) string { return p.Name + "\x00" + p.ID }) {
		result.Projects = append(result.Projects, summary{p.ID, p.Name, p.Description, cmp.Or(p.Organization, organization)})
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &result)...)
}
