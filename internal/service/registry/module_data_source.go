package registry

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type moduleDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*moduleDataSource)(nil)

type moduleLookup struct {
	entry
	Provider            types.String `tfsdk:"module_provider"`
	Source              types.String `tfsdk:"source"`
	Status              types.String `tfsdk:"status"`
	PublishingMechanism types.String `tfsdk:"publishing_mechanism"`
	NoCode              types.Bool   `tfsdk:"no_code"`
	NoCodeModuleID      types.String `tfsdk:"no_code_module_id"`
	NoCodeModuleSource  types.String `tfsdk:"no_code_module_source"`
	Permissions         types.Object `tfsdk:"permissions"`
	TestConfig          types.Object `tfsdk:"test_config"`
	VCSRepo             types.Object `tfsdk:"vcs_repo"`
	VersionStatuses     types.List   `tfsdk:"version_statuses"`
	CreatedAt           types.String `tfsdk:"created_at"`
	UpdatedAt           types.String `tfsdk:"updated_at"`
}

func (*moduleDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	object := func(description string, attributes map[string]schema.Attribute) schema.Attribute {
		return schema.SingleNestedAttribute{Computed: true, MarkdownDescription: description, Attributes: attributes}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds a module in the organization's private registry, with its versions.",
		Attributes: withLookupAttributes("module", map[string]schema.Attribute{
			"module_provider": schema.StringAttribute{
				Required: true, MarkdownDescription: "The module's main provider, such as `aws`.", Validators: []validator.String{validProvider},
			},
			"source":                text("What to write as `source` in a `module` block."),
			"status":                text("`pending`, `no_version_tags`, `setup_failed` or `setup_complete`."),
			"publishing_mechanism":  text("Where new versions come from, such as `git_tag` or `branch`."),
			"no_code":               flag("Whether no-code provisioning is enabled."),
			"no_code_module_id":     text("ID of its no-code module, or null."),
			"no_code_module_source": text("`REGISTRY/NAMESPACE/NAME/PROVIDER` if it has a no-code module, or null."),
			"permissions": object("What the token may do with it.", map[string]schema.Attribute{
				"can_delete": flag("Delete it."), "can_resync": flag("Fetch it from its repository again."), "can_retry": flag("Retry a failed setup."),
			}),
			"test_config": object("Whether and where its tests run.", map[string]schema.Attribute{
				"tests_enabled":        flag("Whether tests run."),
				"agent_execution_mode": text("`remote` or `agent`."),
				"agent_pool_id":        text("Agent pool of the `agent` mode, or null."),
			}),
			"vcs_repo": object("Repository from which it is published, or null.", map[string]schema.Attribute{
				"identifier":                 text("The repository."),
				"display_identifier":         text("The repository's name for people."),
				"oauth_token_id":             text("The VCS connection, or blank."),
				"github_app_installation_id": text("The GitHub App installation, or blank."),
				"branch":                     text("Branch that it is published from, or blank."),
				"tags":                       flag("Whether versions come from tags."),
				"source_directory":           text("Folder that holds the module."),
				"tag_prefix":                 text("What a tag must start with to be published."),
				"tags_regex":                 text("Pattern that a tag must match."),
				"ingress_submodules":         flag("Whether submodules are fetched too."),
				"repository_http_url":        text("The repository's web address."),
				"service_provider":           text("The kind of VCS, such as `github`."),
				"webhook_url":                text("Where the VCS reports pushes."),
			}),
			"version_statuses": schema.ListNestedAttribute{
				Computed: true, MarkdownDescription: "Its versions, with those that cannot be installed.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"version": text("The version."), "status": text("`ok` once it can be installed."), "error": text("Why it failed, or blank."),
				}},
			},
		}),
	}
}

func (d *moduleDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config, _ := tfkit.Load[moduleLookup](ctx, req.Config, &resp.Diagnostics)
	address, ok := config.lookupAddress(d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	address.Provider = config.Provider.ValueString()
	module, err := d.Client.RegistryModules().Find(ctx, address)
	label := moduleModel{entry: config.entry, Provider: config.Provider}.label()
	if !tfkit.Failed(&resp.Diagnostics, "find", label+" in organization "+address.Organization, err) {
		config.Source = types.StringValue(d.Client.ModuleSource(module.RegistryAddress))
		tfkit.Save(ctx, &resp.State, nil, config.observed(ctx, module), &resp.Diagnostics)
	}
}

func (m moduleLookup) observed(ctx context.Context, module api.RegistryModule) moduleLookup {
	asText, asFlag := types.StringValue, types.BoolValue
	m.entry = m.entry.observed(module.RegistryEntry)
	m.Status, m.PublishingMechanism, m.NoCode = asText(module.Status), asText(module.PublishingMechanism), asFlag(module.NoCode)
	m.CreatedAt, m.UpdatedAt = asText(module.CreatedAt), asText(module.UpdatedAt)
	if len(module.NoCodeModuleIDs) > 0 {
		m.NoCodeModuleID = asText(module.NoCodeModuleIDs[0])
		m.NoCodeModuleSource = asText(strings.Join([]string{module.Registry, module.Namespace, module.Name, module.Provider}, "/"))
	}
	may := module.Permissions
	m.Permissions = objectOf(map[string]attr.Value{
		"can_delete": asFlag(may.CanDelete), "can_resync": asFlag(may.CanResync), "can_retry": asFlag(may.CanRetry),
	})
	m.TestConfig = testsModel{}.observed(module.Settings().Tests).object()
	if r := module.Repository; r != nil {
		m.VCSRepo = objectOf(map[string]attr.Value{
			"identifier": asText(r.Identifier), "display_identifier": asText(r.DisplayIdentifier),
			"oauth_token_id": asText(r.OAuthTokenID), "github_app_installation_id": asText(r.GitHubAppInstallationID),
			"branch": asText(r.Branch), "tags": asFlag(r.Branch == ""), "source_directory": asText(r.SourceDirectory),
			"tag_prefix": asText(r.TagPrefix), "tags_regex": asText(r.TagsRegex), "ingress_submodules": asFlag(r.IngressSubmodules),
			"repository_http_url": asText(r.HTTPURL), "service_provider": asText(r.ServiceProvider), "webhook_url": asText(r.WebhookURL),
		})
	}
	versions := make([]attr.Value, len(module.Versions))
	for i, v := range module.Versions {
		versions[i] = objectOf(map[string]attr.Value{"version": asText(v.Version), "status": asText(v.Status), "error": asText(v.Error)})
	}
	m.VersionStatuses = types.ListValueMust(m.VersionStatuses.ElementType(ctx), versions)
	return m
}
