package module

import (
	"context"
	"maps"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	policyRetain  = "retain"
	policyDestroy = "destroy"

	startsRun = " Changing it starts a run."
)

func identifier() validator.String {
	return tfkit.Rule("be a Terraform name: letters, digits, _ and -, not starting with a digit or -", hclsyntax.ValidIdentifier)
}

func names(description string) schema.SetAttribute {
	return schema.SetAttribute{
		Optional: true, ElementType: types.StringType, Validators: tfkit.SetOf(identifier()),
		MarkdownDescription: description + " Defaults to none." + startsRun,
	}
}

func (*moduleResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"id": tfkit.StableString("An ID that only state knows. It never changes."),
		"workspace_id": tfkit.RequiredString("ID of the workspace, whose code is replaced by the generated root module. "+
			"Changing it starts a run in the new workspace, and leaves the old one as it is.", tfkit.ID("ws-")),
		"source": tfkit.RequiredString("Source of the module, as in a `module` block. The run fetches it, with the workspace's credentials. "+
			"To follow a Git branch, use the `pinned_source` of `hcptf_git_revision`."+startsRun, stringvalidator.LengthAtLeast(1)),
		"version": tfkit.OptionalString("Version constraint of a registry module. Defaults to the newest at the time of each run." + startsRun),
		"name": schema.StringAttribute{
			Optional: true, Computed: true, Default: stringdefault.StaticString("this"), Validators: []validator.String{identifier()},
			MarkdownDescription: "Name of the `module` block. Defaults to `this`. Changing it starts a run that moves the resources to the new name.",
		},
		"inputs": schema.DynamicAttribute{
			Optional: true, Validators: []validator.Dynamic{runkit.NamedValues()},
			MarkdownDescription: "The module's variables, as an object of any types. They are stored in state and in the uploaded code, " +
				"so pass secrets through `workspace_variables`. Defaults to none." + startsRun,
		},
		"workspace_variables": names("Terraform variables of the workspace to pass to the module under the same names. They are marked sensitive, " +
			"and so is every output that derives from them. To run when a value changes, put its `version_id` in `triggers`."),
		"output_names":           names("Outputs of the module to return in `outputs`."),
		"sensitive_output_names": names("Outputs of the module to return in `sensitive_outputs`."),
		"extra_files": schema.MapAttribute{
			Optional: true, ElementType: types.StringType, Validators: []validator.Map{mapvalidator.NoNullValues()},
			MarkdownDescription: "More files for the root module, such as provider blocks, as content by relative path. Defaults to none." + startsRun,
		},
		"revision": tfkit.OptionalString("Any text. Defaults to none." + startsRun),
		"triggers": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Any texts by name. Defaults to none." + startsRun,
		},
		"deletion_policy": tfkit.Choice("What deleting this resource does to the workspace's infrastructure. With `destroy` it starts a destroy run, "+
			"as do `-replace`, `replace_triggered_by` and `taint`. Apply a change of policy before removing the resource.", policyRetain, policyDestroy),

		"run_id":                   schema.StringAttribute{Computed: true, MarkdownDescription: "ID of the run. An update that fails leaves this and the other results as they were."},
		"configuration_version_id": schema.StringAttribute{Computed: true, MarkdownDescription: "ID of the uploaded code, to which the run is bound."},
		"status":                   schema.StringAttribute{Computed: true, MarkdownDescription: "Status of the run."},
		"html_url":                 schema.StringAttribute{Computed: true, MarkdownDescription: "The run's page in a browser."},
		"outputs": schema.DynamicAttribute{
			Computed:            true,
			MarkdownDescription: "An object of the outputs in `output_names`, with their types. With `wait = false` it is null until a refresh finds the run finished.",
		},
		"sensitive_outputs": schema.DynamicAttribute{
			Computed: true, Sensitive: true,
			MarkdownDescription: "An object of the outputs in `sensitive_output_names`. They are stored in state.",
		},
	}
	maps.Copy(attributes, runkit.BehaviourAttributes("create", "update", "delete"))
	resp.Schema = schema.Schema{
		MarkdownDescription: "Runs a module in a workspace: it generates a root module, uploads it, runs it and returns its outputs. " +
			"No argument replaces the resource, and no change or failure starts a destroy run. After a failed run, the next plan tries again.",
		Attributes: attributes,
	}
}
