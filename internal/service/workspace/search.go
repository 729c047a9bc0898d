package workspace

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// filter is the arguments that the list resource and the hcptf_workspaces data source share.
type filter struct {
	tfkit.Query
	ProjectID types.String `tfsdk:"project_id"`
	Name      types.String `tfsdk:"name"`
	Tags      types.Map    `tfsdk:"tags"`
	TagNames  types.List   `tfsdk:"tag_names"`
}

const (
	aboutProjectID = "Only the workspaces of this project. Defaults to any."
	aboutName      = "Only the workspaces of this name, in any letter case, with an optional `*` at either end. Defaults to any."
	aboutTags      = "Only the workspaces that have or inherit all these key/value tags; a blank value matches any. Defaults to any."
	aboutTagNames  = "Only the workspaces that have all these flat tags. Defaults to any."
)

var (
	projectIDValidators = []validator.String{tfkit.ID("prj-")}
	wildcardValidators  = []validator.String{
		tfkit.Rule("have * only at its ends", func(pattern string) bool { return pattern == "" || api.IsWildcard(pattern) }),
	}
)

func (f filter) forAPI() api.WorkspaceFilter {
	return api.WorkspaceFilter{
		ProjectID: f.ProjectID.ValueString(), Name: f.Name.ValueString(),
		Tags: tfkit.StringsByKey(f.Tags), TagNames: tfkit.Strings(f.TagNames),
	}
}

type workspaceList struct{ tfkit.Resource[*api.Client] }

var _ list.ListResourceWithConfigure = (*workspaceList)(nil)

func (*workspaceList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = tfkit.ListSchema("Lists the workspaces of an organization.", map[string]listschema.Attribute{
		"project_id": listschema.StringAttribute{Optional: true, MarkdownDescription: aboutProjectID, Validators: projectIDValidators},
		"name":       listschema.StringAttribute{Optional: true, MarkdownDescription: aboutName, Validators: wildcardValidators},
		"tags":       listschema.MapAttribute{Optional: true, MarkdownDescription: aboutTags, ElementType: types.StringType},
		"tag_names": listschema.ListAttribute{
			Optional: true, MarkdownDescription: aboutTagNames, ElementType: types.StringType, Validators: tfkit.ListOf(validTagName),
		},
	})
}

func (l *workspaceList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	query, organization, ok := tfkit.LoadQuery[filter](ctx, req, stream, l.Client)
	if !ok {
		return
	}
	stream.Results = tfkit.ListResults(ctx, req, "the workspaces of "+organization,
		l.Client.Workspaces().List(ctx, organization, query.forAPI()),
		func(workspace api.Workspace, m *model) string {
			*m = m.observed(l.Client, workspace).withTags(workspace, inheritable.OwnedTags{})
			return workspace.Name
		})
}

type searchDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*searchDataSource)(nil)

type searchModel struct {
	filter
	ExcludeTagNames types.Set `tfsdk:"exclude_tag_names"`
	IDs             types.Map `tfsdk:"ids"`
	FullNames       types.Map `tfsdk:"full_names"`
	Names           types.Set `tfsdk:"names"`
}

func (*searchDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds the workspaces that match every filter given.",
		Attributes: map[string]schema.Attribute{
			"organization": tfkit.LookupOrganization(),
			"project_id":   schema.StringAttribute{Optional: true, MarkdownDescription: aboutProjectID, Validators: projectIDValidators},
			"name":         schema.StringAttribute{Optional: true, MarkdownDescription: aboutName, Validators: wildcardValidators},
			"tags":         schema.MapAttribute{Optional: true, MarkdownDescription: aboutTags, ElementType: types.StringType},
			"tag_names": schema.ListAttribute{
				Optional: true, MarkdownDescription: aboutTagNames, ElementType: types.StringType, Validators: tfkit.ListOf(validTagName),
			},
			"exclude_tag_names": schema.SetAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "Only the workspaces that have none of these flat tags. Defaults to any.",
			},
			"ids":        tfkit.Result(tfkit.StringMapType, "ID of each workspace, by its name."),
			"full_names": tfkit.Result(tfkit.StringMapType, "`ORGANIZATION/NAME` of each workspace, by its name."),
			"names": schema.SetAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				Validators: tfkit.SetOf(tfkit.Rule("be a name with * only at its ends", api.IsWildcard)),
				MarkdownDescription: "Only the workspaces that match one of these, each written like `name`. " +
					"Defaults to any, and then gives the names of those found. Otherwise take them from `keys(ids)`.",
			},
		},
	}
}

func (d *searchDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[searchModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	organization, ok := tfkit.Organization(m.Organization, d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	ids, fullNames, names, wanted := map[string]string{}, map[string]string{}, []string{}, m.forAPI()
	wanted.ExcludeTagNames = tfkit.Strings(m.ExcludeTagNames)
	if !m.Names.IsNull() {
		wanted.Names = append([]string{}, tfkit.Strings(m.Names)...)
	}
	for workspace, err := range d.Client.Workspaces().List(ctx, organization, wanted) {
		if tfkit.Failed(&resp.Diagnostics, "list", "the workspaces of "+organization, err) {
			return
		}
		ids[workspace.Name], names = workspace.ID, append(names, workspace.Name)
		fullNames[workspace.Name] = organization + "/" + workspace.Name
	}
	m.Organization, m.IDs, m.FullNames = types.StringValue(organization), tfkit.StringMap(ids), tfkit.StringMap(fullNames)
	if m.Names.IsNull() {
		m.Names = tfkit.StringSet(names)
	}
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
