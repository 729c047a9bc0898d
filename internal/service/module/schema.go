package module

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/rootmodule"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	policyRetain  = "retain"
	policyDestroy = "destroy"

	startsRun = " Changing it starts a run."
)

func (*moduleResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"id": tfkit.StableString("An ID that only state knows. It never changes."),
		"workspace_id": tfkit.RequiredString("ID of the workspace, whose code is replaced by the generated root module. "+
			"Changing it starts a run in the new workspace, and leaves the old one as it is.", tfkit.ID("ws-")),
		"revision": tfkit.OptionalString("Any text. Defaults to none." + startsRun),
		"triggers": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Any texts by name. Defaults to none." + startsRun,
		},
		"deletion_policy": tfkit.Choice("What deleting this resource does to the workspace's infrastructure. "+
			"With `destroy` it starts a destroy run, "+
			"as do `-replace`, `replace_triggered_by` and `taint`. Apply a change of policy before removing the resource.", policyRetain,
			policyDestroy),

		"run_id": schema.StringAttribute{
			Computed: true, MarkdownDescription: "ID of the run. An update that fails leaves this and the other results as they were.",
		},
		"configuration_version_id": schema.StringAttribute{
			Computed: true, MarkdownDescription: "ID of the uploaded code, to which the run is bound.",
		},
		"status":   schema.StringAttribute{Computed: true, MarkdownDescription: "Status of the run."},
		"html_url": schema.StringAttribute{Computed: true, MarkdownDescription: "The run's page in a browser."},
		"outputs": schema.DynamicAttribute{
			Computed: true,
			MarkdownDescription: "An object of the outputs in `output_names`, with their types. " +
				"With `wait = false` it is null until a refresh finds the run finished.",
		},
		"sensitive_outputs": schema.DynamicAttribute{
			Computed: true, Sensitive: true,
			MarkdownDescription: "An object of the outputs in `sensitive_output_names`. They are stored in state, and the CLI writes them " +
				"to its log under `TF_LOG=debug`. `TF_LOG_PROVIDER=debug` leaves them out.",
		},
	}
	maps.Copy(attributes, rootmodule.Attributes(startsRun))
	name, _ := attributes["name"].(schema.StringAttribute)
	name.Computed, name.Default = true, stringdefault.StaticString(rootmodule.DefaultName)
	attributes["name"] = name
	maps.Copy(attributes, runkit.SettingsAttributes("create", "update", "delete"))
	resp.Schema = schema.Schema{
		MarkdownDescription: "Runs a module in a workspace: it generates a root module, uploads it, runs it and returns its outputs. " +
			"No argument replaces the resource, and no change or failure starts a destroy run. After a failed run, the next plan tries again.",
		Attributes: attributes,
	}
}
