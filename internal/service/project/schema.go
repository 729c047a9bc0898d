package project

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var namePattern = regexp.MustCompile(`^[A-Za-z0-9_-][A-Za-z0-9 _-]{1,38}[A-Za-z0-9_-]$`)

func (*projectResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A project, which groups workspaces and hands its tags and settings down to them.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("ID of the project."),
			"organization": tfkit.OrganizationAttribute(),
			"name": tfkit.RequiredString("Name, unique in the organization whatever its letter case.",
				tfkit.Rule("be 3 to 40 letters, digits, inner spaces, - and _", namePattern.MatchString)),
			"description": tfkit.Text("What the project is for.", stringvalidator.UTF8LengthAtMost(256)),
			"auto_destroy_activity_duration": tfkit.OptionalString(
				"Destroy the infrastructure of each workspace after this long without a state change, such as `14d` or `2h`. Defaults to never.",
				inheritable.ActivityDuration()),
			"default_execution_mode": tfkit.OptionalString(
				"Where the project's workspaces run: `remote`, `local` or `agent`. Defaults to the organization's.", inheritable.ExecutionMode()),
			"default_agent_pool_id": tfkit.OptionalString("Agent pool for the `agent` mode. Defaults to none.", tfkit.IDOrBlank("apool-")),
			"tags": schema.MapAttribute{
				Optional: true, Computed: true,
				ElementType:         types.StringType,
				Default:             mapdefault.StaticValue(tfkit.StringMap(nil)),
				MarkdownDescription: "Key/value tags, which the project's workspaces inherit. Defaults to `{}`.",
				Validators:          inheritable.TagValidators(),
			},
			"ignore_additional_tags": tfkit.Bool("Leave alone the tags that this configuration did not set.", false),
			"deletion_policy": tfkit.Choice("What destroying this resource does: `soft` deletes the project, which fails while it holds "+
				"workspaces, and `retain` leaves it on the server.", "soft", "retain"),
			"adopt_existing": tfkit.AdoptExisting("project of the same name"),
		},
	}
}

func (*projectResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (*projectResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics); ok {
		inheritable.ValidateAgentPool("default_execution_mode", config.DefaultExecutionMode, "default_agent_pool_id", config.DefaultAgentPoolID,
			&resp.Diagnostics)
	}
}
