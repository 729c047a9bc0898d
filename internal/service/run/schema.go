package run

import (
	"context"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const isKey = " Changing it replaces the resource, which starts a new run."

// workAttributes are the arguments that say what to run. Each description ends with suffix.
func workAttributes(suffix string) map[string]schema.Attribute {
	notBlank := tfkit.Rule("not be blank", func(text string) bool { return strings.TrimSpace(text) != "" })
	addresses := func(description string) schema.ListAttribute {
		return schema.ListAttribute{
			Optional: true, ElementType: types.StringType, Validators: tfkit.ListOf(notBlank),
			MarkdownDescription: description + suffix,
		}
	}
	mode := tfkit.Choice("Plan and apply, only plan, or only refresh the state.",
		string(runner.ModeApply), string(runner.ModePlan), string(runner.ModeRefresh))
	mode.MarkdownDescription += suffix
	allowEmpty := tfkit.Bool("Apply even a plan without changes, which upgrades the state. The server then asks for no confirmation. "+
		"Only for `type = \"apply\"`.", false)
	allowEmpty.MarkdownDescription += suffix

	return map[string]schema.Attribute{
		"workspace_id": tfkit.RequiredString("ID of the workspace."+suffix, tfkit.ID("ws-")),
		"configuration_version_id": tfkit.OptionalString("ID of the code to run. Defaults to the workspace's current code."+suffix,
			tfkit.IDOrBlank("cv-")),
		"type":              mode,
		"terraform_version": tfkit.OptionalString("Version to plan with. Only for `type = \"plan\"`. Defaults to the workspace's." + suffix),
		"variables": schema.DynamicAttribute{
			Optional: true, Validators: []validator.Dynamic{runkit.NamedValues()},
			MarkdownDescription: "Object of Terraform variables for this run alone, of any types. Everyone who can see the run can read them, " +
				"so keep secrets in `hcptf_variable`. Defaults to none." + suffix,
		},
		"target_addrs": addresses("Limit the run to these resource addresses, as `-target` does. Defaults to no limit."),
		"replace_addrs": addresses("Replace the resources at these addresses, as `-replace` does. Not for `type = \"refresh\"`. " +
			"Defaults to none."),
		"allow_empty_apply": allowEmpty,
	}
}

func (*runResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	count := func(verb string) schema.Int64Attribute {
		return schema.Int64Attribute{
			Computed:            true,
			MarkdownDescription: "How many resources the plan " + verb + ". Null until the run has succeeded, or if the server will not tell.",
		}
	}
	attributes := map[string]schema.Attribute{
		"revision": tfkit.OptionalString("Any text, such as a commit or a counter. Defaults to none." + isKey),
		"triggers": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Any values on which the run depends, such as a variable's `value_id`. Defaults to none." + isKey,
		},

		"id":       schema.StringAttribute{Computed: true, MarkdownDescription: "ID of the run."},
		"status":   schema.StringAttribute{Computed: true, MarkdownDescription: "Status of the run when it was last read."},
		"html_url": schema.StringAttribute{Computed: true, MarkdownDescription: "The run's page in a browser."},
		"has_changes": schema.BoolAttribute{
			Computed: true, MarkdownDescription: "Whether the plan had changes. Null until the run has succeeded.",
		},
		"resource_additions":    count("adds"),
		"resource_changes":      count("changes"),
		"resource_destructions": count("destroys"),
		"outputs": schema.DynamicAttribute{
			Computed: true,
			MarkdownDescription: "Object of the non-sensitive outputs as this run left them, with their types. " +
				"Empty for `type = \"plan\"`, and null until the run has succeeded.",
		},
	}
	maps.Copy(attributes, workAttributes(isKey))
	maps.Copy(attributes, runkit.SettingsAttributes("create"))
	resp.Schema = schema.Schema{
		MarkdownDescription: "The record of one run. A changed key replaces it, which starts exactly one new run; so does a key that is " +
			"unknown at plan time, even if it turns out unchanged. Other arguments change in place. Deleting it destroys nothing.",
		Attributes: attributes,
	}
}

func (*runResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}
