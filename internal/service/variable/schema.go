package variable

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const maxValueBytes = 256 << 10

func (*variableResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	const replacesSensitive = " Changing it replaces a sensitive variable."
	valueValidators := []validator.String{stringvalidator.LengthAtMost(maxValueBytes)}

	resp.Schema = schema.Schema{
		MarkdownDescription: "A Terraform or environment variable of a workspace or a variable set.",
		Attributes: map[string]schema.Attribute{
			"id": tfkit.StableString("ID of the variable."),
			"workspace_id": tfkit.Replacing(tfkit.OptionalString("ID of the workspace. Set exactly one of this and `variable_set_id`.",
				tfkit.ID("ws-"))),
			"variable_set_id": tfkit.Replacing(tfkit.OptionalString("ID of the variable set. Set exactly one of this and `workspace_id`.",
				tfkit.ID("varset-"))),
			"key":         tfkit.RequiredString("Name of the variable."+replacesSensitive, stringvalidator.UTF8LengthBetween(1, 128)),
			"category":    tfkit.RequiredString("`terraform` or `env`."+replacesSensitive, stringvalidator.OneOf(categories...)),
			"description": tfkit.Text("What the variable is for.", stringvalidator.UTF8LengthAtMost(512)),
			"hcl":         tfkit.Bool("Parse the value as HCL. It has no effect on an `env` variable."+replacesSensitive, false),
			"sensitive":   tfkit.Bool("Hide the value on the server for good. Turning it off replaces the resource.", false),
			"value": schema.StringAttribute{
				Optional: true, Computed: true, Sensitive: true,
				MarkdownDescription: "The value, up to 256 KiB. When unset it is not managed, and the stored value is never erased. " +
					"For a secret, also set `sensitive = true`. Terraform does not tell a provider that a value comes from `sensitive()` " +
					"or a sensitive variable, so the plan would print it as `readable_value`.",
				Validators: valueValidators,
			},
			"value_wo": schema.StringAttribute{
				// Sensitive as in hashicorp/tfe: OpenTofu plans an update for a move that changes such a mark.
				Optional: true, WriteOnly: true, Sensitive: true,
				MarkdownDescription: "The value, kept out of plan and state. It is sent when `value_wo_version` changes. Defaults to none.",
				Validators:          valueValidators,
			},
			"value_wo_version": schema.Int64Attribute{
				Optional:            true,
				MarkdownDescription: "Change this number to send `value_wo` again. It is required with `value_wo`, and defaults to none.",
			},
			"readable_value": schema.StringAttribute{
				Computed:            true,
				MarkdownDescription: "The value, printed in plans whatever its source. It is null with `sensitive = true` or `value_wo`.",
			},
			"version_id": schema.StringAttribute{
				Computed:            true,
				MarkdownDescription: "Changes with every write, even of the description. In a run's `triggers`, use `value_id`.",
			},
			"value_id": schema.StringAttribute{
				Computed: true,
				MarkdownDescription: "Changes with the value, `key`, `category` or `hcl`, and not with the description, " +
					"so a run can key on it. It reveals nothing of the value. " +
					"Any outside edit of a sensitive or write-only variable counts as a new value.",
			},
			"adopt_existing": tfkit.AdoptExisting("variable of the same category and key"),
		},
	}
}

func (*variableResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema("workspace_id", "variable_set_id")
}
