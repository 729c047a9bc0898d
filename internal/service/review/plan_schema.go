package review

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/boolvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/datasourcevalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/rootmodule"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type planModel struct {
	Target
	Outcome

	SourceDir              types.String  `tfsdk:"source_dir"`
	FollowSymlinks         types.Bool    `tfsdk:"follow_symlinks"`
	Files                  types.Map     `tfsdk:"files"`
	Module                 types.Object  `tfsdk:"module"`
	ConfigurationVersionID types.String  `tfsdk:"configuration_version_id"`
	Variables              types.Dynamic `tfsdk:"variables"`
	Revision               types.String  `tfsdk:"revision"`
	TargetAddrs            types.List    `tfsdk:"target_addrs"`
	ReplaceAddrs           types.List    `tfsdk:"replace_addrs"`
	TerraformVersion       types.String  `tfsdk:"terraform_version"`
	Always                 types.Bool    `tfsdk:"always"`
	OnFailure              types.String  `tfsdk:"on_failure"`
	Timeouts               types.Object  `tfsdk:"timeouts"`
}

// Outcome is the computed attributes of a plan.
type Outcome struct {
	Status               types.String `tfsdk:"status"`
	Changes              types.Map    `tfsdk:"changes"`
	Drifted              types.List   `tfsdk:"drifted"`
	ResourceAdditions    types.Int64  `tfsdk:"resource_additions"`
	ResourceChanges      types.Int64  `tfsdk:"resource_changes"`
	ResourceDestructions types.Int64  `tfsdk:"resource_destructions"`
	Summary              types.String `tfsdk:"summary"`
	HTMLURL              types.String `tfsdk:"html_url"`
	ContentHash          types.String `tfsdk:"content_hash"`
	Approval             types.String `tfsdk:"approval"`
}

func (*planDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	addresses := func(description string) schema.ListAttribute {
		return schema.ListAttribute{
			Optional: true, ElementType: types.StringType, Validators: tfkit.ListOf(tfkit.NotBlank()), MarkdownDescription: description,
		}
	}
	count := func(verb string) schema.Attribute {
		return tfkit.Result(types.Int64Type, "How many resources the plan "+verb+". Null if `status` is `no_workspace` or `failed`.")
	}
	call := map[string]schema.Attribute{}
	for name, attribute := range rootmodule.Attributes("") {
		call[name] = attribute
	}
	attributes := map[string]schema.Attribute{
		"source_dir": tfkit.OptionalString("Folder of code to plan, as for `hcptf_configuration_version`. Defaults to none.",
			stringvalidator.LengthAtLeast(1)),
		"follow_symlinks": schema.BoolAttribute{
			Optional: true, Validators: []validator.Bool{boolvalidator.AlsoRequires(path.MatchRoot("source_dir"))},
			MarkdownDescription: "Upload what a link points to outside `source_dir`. Defaults to `false`.",
		},
		"files": schema.MapAttribute{
			Optional: true, ElementType: types.StringType, Validators: []validator.Map{mapvalidator.SizeAtLeast(1), mapvalidator.NoNullValues()},
			MarkdownDescription: "Files to plan, as content by relative path. Defaults to none.",
		},
		"module": schema.SingleNestedAttribute{
			Optional: true, Attributes: call,
			MarkdownDescription: "A module to plan. Give each argument the value that it has in `hcptf_module`. Defaults to none.",
		},
		"configuration_version_id": tfkit.OptionalString("ID of uploaded code to plan. Defaults to none.", tfkit.ID("cv-")),
		"variables": schema.DynamicAttribute{
			Optional: true, Validators: []validator.Dynamic{runkit.NamedValues()},
			MarkdownDescription: "Object of the values that Terraform variables will have in the run, where the same apply sets them. " +
				"They override the workspace's. Everyone who can see the run can read them, so give no secret. Defaults to none.",
		},
		"revision": tfkit.OptionalString("The `revision` of the run. A plan is made when it is not the one that was applied last. " +
			"Defaults to ignoring the revision."),
		"target_addrs":      addresses("Limit the plan to these resource addresses, as `-target` does. Defaults to no limit."),
		"replace_addrs":     addresses("Replace the resources at these addresses, as `-replace` does. Defaults to none."),
		"terraform_version": tfkit.OptionalString("Version to plan with. Defaults to the workspace's."),
		"always": schema.BoolAttribute{
			Optional: true, MarkdownDescription: "Plan even when nothing has changed since the last apply, which finds drift. Defaults to `false`.",
		},
		"on_failure": tfkit.OptionalString("What a plan that fails or times out gives: an `error`, "+
			"or with `warn` a warning and the status `failed`. Defaults to `error`.", stringvalidator.OneOf("error", "warn")),
		"timeouts": runkit.TimeoutsAttribute("read"),

		"status": tfkit.Result(types.StringType, "`planned`; `unchanged` if this provider last applied the same code, variables and revision, "+
			"so that no plan was made; `no_workspace` if no workspace has that name yet; or `failed`."),
		"changes": tfkit.Result(tfkit.StringMapType,
			"The action by address: `create`, `update`, `replace`, `delete`, `forget`, `import`, `move` "+
				"or `invoke`. An address that also has a deposed object to delete has two, joined by a comma."),
		"drifted":               tfkit.Result(tfkit.StringListType, "Addresses of the resources that the plan found changed outside Terraform."),
		"resource_additions":    count("adds"),
		"resource_changes":      count("changes"),
		"resource_destructions": count("destroys"),
		"summary":               tfkit.Result(types.StringType, "The result as Markdown, for a pull request."),
		"html_url":              tfkit.Result(types.StringType, "The speculative run's page in a browser. Null if none was started."),
		"content_hash": tfkit.Result(types.StringType,
			"Hash of `source_dir`, `files` or `module`, for the `expected_hash` of `hcptf_configuration_version`. Null for other code."),
		"approval": tfkit.Result(types.StringType, "What was shown, for the `approved_plan` of a run. An `unchanged` or `failed` plan "+
			"approves no change. With `no_workspace` it is null, which sets no limit."),
	}
	maps.Copy(attributes, targetAttributes(" Take it from a local value: a reference to `hcptf_workspace` puts the plan off "+
		"until the apply whenever that resource changes."))
	resp.Schema = schema.Schema{
		MarkdownDescription: "Shows what a run would do, while the outer configuration is planned. It makes a speculative plan, which changes " +
			"neither the workspace's code nor its queue, and keeps addresses and actions but no value. The code is at most one of " +
			"`source_dir`, `files`, `module` and `configuration_version_id`, and defaults to the workspace's current code.",
		Attributes: attributes,
	}
}

func (*planDataSource) ConfigValidators(context.Context) []datasource.ConfigValidator {
	return []datasource.ConfigValidator{datasourcevalidator.Conflicting(
		path.MatchRoot("source_dir"), path.MatchRoot("files"), path.MatchRoot("module"), path.MatchRoot("configuration_version_id"))}
}

func (*planDataSource) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	config, ok := tfkit.Load[planModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if err := runner.CheckPaths(slices.Collect(maps.Keys(config.Files.Elements()))); err != nil {
		resp.Diagnostics.AddAttributeError(path.Root("files"), "Invalid files", tfkit.Sentence(err))
	}
	if tfkit.IsSet(config.Module) {
		config.call(ctx, &resp.Diagnostics).Validate(ctx, path.Root("module"), &resp.Diagnostics)
	}
}

// call is the zero value if module is not set.
func (m planModel) call(ctx context.Context, diags *diag.Diagnostics) (call rootmodule.Call) {
	diags.Append(m.Module.As(ctx, &call, basetypes.ObjectAsOptions{UnhandledNullAsEmpty: !tfkit.IsSet(m.Module)})...)
	return call
}
