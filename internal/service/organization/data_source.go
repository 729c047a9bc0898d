package organization

import (
	"cmp"
	"context"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type organizationDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*organizationDataSource)(nil)

type dataModel struct {
	settings
	ID                   types.String `tfsdk:"id"`
	Name                 types.String `tfsdk:"name"`
	ExternalID           types.String `tfsdk:"external_id"`
	DefaultProjectID     types.String `tfsdk:"default_project_id"`
	DefaultExecutionMode types.String `tfsdk:"default_execution_mode"`
	DefaultAgentPoolID   types.String `tfsdk:"default_agent_pool_id"`
	TwoFactorConformant  types.Bool   `tfsdk:"two_factor_conformant"`
}

func (*organizationDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"name": schema.StringAttribute{
			Optional: true, Computed: true,
			MarkdownDescription: "Name of the organization. Defaults to the provider's.",
			Validators:          []validator.String{tfkit.Name()},
		},
		"id":                    tfkit.Result(types.StringType, "The same as `external_id`. For another resource's `organization`, use `name`."),
		modeArgument:            tfkit.Result(types.StringType, "Where its workspaces run, unless they or their project say otherwise."),
		poolArgument:            tfkit.Result(types.StringType, "Agent pool for the `agent` mode, or null."),
		"two_factor_conformant": tfkit.Result(types.BoolType, "Whether every member has two-factor authentication."),
	}
	managed := resourceSchema().Attributes
	for name, description := range about {
		attributes[name] = tfkit.Result(managed[name].GetType(), description)
	}
	resp.Schema = schema.Schema{MarkdownDescription: "Reads the settings of an existing organization.", Attributes: attributes}
}

func (d *organizationDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config, ok := tfkit.Load[dataModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	fallback, _ := d.Client.DefaultOrganization()
	name := cmp.Or(config.Name.ValueString(), fallback)
	if name == "" {
		resp.Diagnostics.AddAttributeError(path.Root("name"), "No organization",
			"Set name here, or give the provider an organization that is known during the plan.")
		return
	}
	found, err := d.Client.Organizations().Recent(ctx, name)
	if tfkit.Failed(&resp.Diagnostics, "find", "organization "+strconv.Quote(name), err) {
		return
	}
	defaults := defaultsModel{}.observed(found)
	tfkit.Save(ctx, &resp.State, nil, dataModel{
		settings: settingsOf(found.OrganizationSettings),
		ID:       types.StringValue(found.ExternalID), ExternalID: types.StringValue(found.ExternalID),
		Name: tfkit.SameName(config.Name, found.Name), DefaultProjectID: tfkit.NullIfBlank(found.DefaultProjectID),
		DefaultExecutionMode: defaults.Mode, DefaultAgentPoolID: defaults.PoolID,
		TwoFactorConformant: types.BoolValue(found.TwoFactorConformant),
	}, &resp.Diagnostics)
}
