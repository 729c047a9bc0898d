package project

import (
	"cmp"
	"context"
	"slices"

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
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("organization"), &configured)...)
	organization, ok := tfkit.Organization(configured, d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	projects, err := api.Collect(d.Client.Projects().ListWithoutTags(ctx, organization))
	if tfkit.Failed(&resp.Diagnostics, "list", "the projects of "+organization, err) {
		return
	}
	result := searchModel{ID: types.StringValue(organization), Organization: types.StringValue(organization), Projects: []summary{}}
	for _, p := range projects {
		result.Projects = append(result.Projects, summary{p.ID, p.Name, p.Description, cmp.Or(p.Organization, organization)})
	}
	slices.SortFunc(result.Projects, func(a, b summary) int { return cmp.Compare(a.Name, b.Name) })
	// Pages shift while they are read, and may repeat a project.
	result.Projects = slices.Compact(result.Projects)
	resp.Diagnostics.Append(resp.State.Set(ctx, &result)...)
}
