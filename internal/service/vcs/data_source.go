package vcs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type clientDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*clientDataSource)(nil)

type lookupModel struct {
	tfkit.Lookup
	OAuthClientID       types.String `tfsdk:"oauth_client_id"`
	ServiceProvider     types.String `tfsdk:"service_provider"`
	ServiceProviderName types.String `tfsdk:"service_provider_display_name"`
	HTTPURL             types.String `tfsdk:"http_url"`
	APIURL              types.String `tfsdk:"api_url"`
	CallbackURL         types.String `tfsdk:"callback_url"`
	CreatedAt           types.String `tfsdk:"created_at"`
	OAuthTokenID        types.String `tfsdk:"oauth_token_id"`
	OrganizationScoped  types.Bool   `tfsdk:"organization_scoped"`
	ProjectIDs          types.Set    `tfsdk:"project_ids"`
}

func (*clientDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	criterion := func(description string, validators ...validator.String) schema.StringAttribute {
		return schema.StringAttribute{
			Optional: true, Computed: true, MarkdownDescription: description + " Defaults to any.", Validators: validators,
		}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds an existing VCS connection. Set at least one of `oauth_client_id`, `name` and `service_provider`. " +
			"Exactly one connection must match all that are set.",
		Attributes: map[string]schema.Attribute{
			"oauth_client_id": criterion("ID of the connection.", tfkit.ID("oc-"),
				stringvalidator.AtLeastOneOf(path.MatchRoot("name"), path.MatchRoot("service_provider"))),
			"name": criterion("Whole name of the connection.", tfkit.NotBlank()),
			"service_provider": criterion("Kind of service, such as `github` or `gitlab_hosted`.",
				stringvalidator.OneOf(append(slices.Clone(serviceProviders), "bitbucket_server_legacy")...)),
			"organization": tfkit.LookupOrganization(),

			"id": tfkit.Result(types.StringType, "Same as `oauth_client_id`."),
			"oauth_token_id": tfkit.Result(types.StringType,
				"ID by which workspaces, policy sets and modules use the connection. It is `\"\"` until the connection is authorized."),
			"service_provider_display_name": tfkit.Result(types.StringType, "Name of the service, such as `GitHub`."),
			"http_url":                      tfkit.Result(types.StringType, "Home page of the service."),
			"api_url":                       tfkit.Result(types.StringType, "Base URL of its API."),
			"callback_url":                  tfkit.Result(types.StringType, "Where the service sends a person who has authorized the connection."),
			"created_at":                    tfkit.Result(types.StringType, "When the connection was made, in RFC 3339 form."),
			"organization_scoped":           tfkit.Result(types.BoolType, "Whether every project may use it."),
			"project_ids":                   tfkit.Result(tfkit.StringSetType, "Projects that may use it if `organization_scoped` is `false`."),
		},
	}
}

func (d *clientDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[lookupModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	o, ok := d.find(ctx, m, &resp.Diagnostics)
	if !ok {
		return
	}
	m.Found(o.ID, o.Name, o.Organization)
	m.OAuthClientID, m.OAuthTokenID = m.ID, types.StringValue(o.TokenID(""))
	m.ServiceProvider, m.ServiceProviderName = types.StringValue(o.ServiceProvider), types.StringValue(o.ServiceProviderName)
	m.HTTPURL, m.APIURL, m.CallbackURL = types.StringValue(o.HTTPURL), types.StringValue(o.APIURL), types.StringValue(o.CallbackURL)
	m.CreatedAt = types.StringValue(o.CreatedAt.Format(time.RFC3339))
	m.OrganizationScoped, m.ProjectIDs = types.BoolValue(o.ServesEveryProject()), tfkit.StringSet(o.ProjectIDs)
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}

func (d *clientDataSource) find(ctx context.Context, m lookupModel, diags *diag.Diagnostics) (api.OAuthClient, bool) {
	name, provider := m.Name.ValueString(), m.ServiceProvider.ValueString()
	if id := m.OAuthClientID.ValueString(); id != "" {
		o, err := d.Client.OAuthClients().Get(ctx, id)
		if err == nil && (name != "" && name != o.Name || provider != "" && provider != o.ServiceProvider) {
			err = fmt.Errorf("its name is %q and its service provider is %q. Correct name and service_provider, or remove them",
				o.Name, o.ServiceProvider)
		}
		return o, !tfkit.Failed(diags, "find", noun+" "+id, err)
	}
	organization, ok := tfkit.Organization(m.Organization, d.Client, diags)
	if !ok {
		return api.OAuthClient{}, false
	}
	o, err := d.Client.OAuthClients().Find(ctx, organization, name, provider)
	return o, !tfkit.Failed(diags, "find", tfkit.Label(noun, m.Name, m.ServiceProvider)+" in organization "+organization, err)
}
