package registry

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectdefault"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var versionPattern = regexp.MustCompile(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`)

const versionForm = "be one version, such as 1.2.0, without a leading v"

func (*moduleResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	const fromRepository = " For a new module it defaults to that part of a repository name such as `terraform-PROVIDER-NAME`. " +
		"An existing module keeps its own."
	resp.Schema = schema.Schema{
		MarkdownDescription: "A module in the organization's private registry: published from a repository, uploaded through the API, or " +
			"recommended from the public registry. Deleting or replacing it destroys its published versions, and the plan warns of that. " +
			"It needs a user or team token that may manage modules.",
		Attributes: withEntryAttributes("module", map[string]schema.Attribute{
			"name":            derived("Name of the module."+fromRepository+replaces, validName),
			"module_provider": derived("The main provider that the module uses, such as `aws`."+fromRepository+replaces, validProvider),
			"vcs_repo":        repositoryAttribute(),
			"test_config":     testsAttribute(),
			"initial_version": tfkit.OptionalString("The first version of a module that is created from a branch. "+
				"Changing it later publishes nothing. Defaults to `0.0.0`.",
				tfkit.Rule(versionForm, func(text string) bool { return text == "" || versionPattern.MatchString(text) })),
			"publishing_mechanism": tfkit.StableString("Where new versions come from, such as `git_tag` or `branch`."),
			"source":               tfkit.StableString("What to write as `source` in a `module` block."),
		}),
	}
}

func repositoryAttribute() schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional: true,
		MarkdownDescription: "Repository from which the module is published. Adding or removing it replaces the resource, " +
			"and any change within it keeps the versions. Defaults to none.",
		Attributes: map[string]schema.Attribute{
			"identifier": tfkit.RequiredString("The repository, such as `acme/terraform-aws-network`.", tfkit.NotBlank()),
			"display_identifier": derived("The repository's name for people, where `identifier` is not one, as on Bitbucket Cloud. "+
				"For a new module it defaults to `identifier`, and then shows the server's value.", tfkit.NotBlank()),
			"oauth_token_id": tfkit.OptionalString("The VCS connection. Set exactly one of this and `github_app_installation_id`. Defaults to none.",
				tfkit.IDOrBlank("")),
			"github_app_installation_id": tfkit.OptionalString("The GitHub App installation. Defaults to none.", tfkit.IDOrBlank("")),
			"branch":                     tfkit.Text("Branch to publish from. When blank, each tag such as `v1.2.0` becomes a version."),
			"tags": schema.BoolAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "Whether versions come from tags. Defaults to `true` without a `branch`, and must be `false` with one.",
			},
			"source_directory": tfkit.Text("Folder that holds the module, in a repository with several."),
			"tag_prefix":       tfkit.Text("Publish only the tags that start with this, such as `network/`."),
		},
	}
}

func testsAttribute() schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional: true, Computed: true,
		Default:             objectdefault.StaticValue(testsModel{}.observed(api.RegistryModule{}.Settings().Tests).object()),
		MarkdownDescription: "Whether and where the module's tests run. Defaults to no tests.",
		Attributes: map[string]schema.Attribute{
			"tests_enabled":        tfkit.Bool("Run the tests for each commit to `vcs_repo.branch`.", false),
			"agent_execution_mode": tfkit.Choice("Where tests run.", "remote", "agent"),
			"agent_pool_id":        tfkit.OptionalString("Agent pool for the `agent` mode. Defaults to none.", tfkit.IDOrBlank("apool-")),
		},
	}
}

func (*moduleResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (*moduleResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	diags := &resp.Diagnostics
	config, ok := tfkit.Load[moduleModel](ctx, req.Config, diags)
	if !ok {
		return
	}
	config.requireNamespace(diags)
	config.validateTests(diags)
	switch {
	case config.VCSRepo.IsNull():
		config.requireNames("A module without vcs_repo has no repository to take it from.", diags)
	case config.VCSRepo.IsUnknown():
	case config.isPublic():
		diags.AddAttributeError(path.Root("vcs_repo"), "Invalid vcs_repo",
			`A public module takes its versions from the public registry. Remove vcs_repo, or registry_name = "public".`)
	default:
		config.repository().validate(diags)
	}
}

func (m moduleModel) requireNames(reason string, diags *diag.Diagnostics) {
	if m.Name.IsNull() {
		diags.AddAttributeError(path.Root("name"), "Missing name", reason+" Set name.")
	}
	if m.Provider.IsNull() {
		diags.AddAttributeError(path.Root("module_provider"), "Missing module_provider", reason+" Set module_provider.")
	}
}

func (r repositoryModel) validate(diags *diag.Diagnostics) {
	at := path.Root("vcs_repo")
	if tfkit.FullyKnown(r.OAuthTokenID, r.InstallationID) && (r.OAuthTokenID.ValueString() == "") == (r.InstallationID.ValueString() == "") {
		diags.AddAttributeError(at.AtName("oauth_token_id"), "Invalid vcs_repo",
			"Set exactly one of oauth_token_id and github_app_installation_id.")
	}
	if tfkit.IsSet(r.Tags) && !r.Branch.IsUnknown() && r.Tags.ValueBool() != (r.Branch.ValueString() == "") {
		diags.AddAttributeError(at.AtName("tags"), "Invalid vcs_repo.tags",
			"A module is published either from tags or from a branch. Remove tags, and set branch only to publish from one.")
	}
}

func (m moduleModel) validateTests(diags *diag.Diagnostics) {
	at, tests, branch := path.Root("test_config"), m.tests(), m.repository().Branch
	fromTags := tfkit.IsSet(m.VCSRepo) && !branch.IsUnknown() && branch.ValueString() == ""
	if tests.Enabled.ValueBool() && (fromTags || m.isPublic()) {
		diags.AddAttributeError(at.AtName("tests_enabled"), "Invalid test_config.tests_enabled",
			"Tests do not run for a public module, or for one that is published from tags. Set vcs_repo.branch, or turn them off.")
	}
	if tfkit.FullyKnown(tests.Mode, tests.PoolID) && (tests.Mode.ValueString() == "agent") != (tests.PoolID.ValueString() != "") {
		diags.AddAttributeError(at.AtName("agent_pool_id"), "Invalid test_config.agent_pool_id",
			`Set both agent_execution_mode = "agent" and agent_pool_id, or neither.`)
	}
}
