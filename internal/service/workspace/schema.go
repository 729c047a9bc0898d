package workspace

import (
	"context"
	"regexp"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var tagNamePattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9:_-]{0,253}[a-z0-9])?$`)

var (
	notBlank     = stringvalidator.LengthAtLeast(1)
	validTagName = tfkit.Rule("be up to 255 lower-case letters, digits, :, - and _, with a letter or digit at both ends",
		tagNamePattern.MatchString)
	validTime = tfkit.Rule("be a time in RFC 3339 form, such as 2030-01-31T18:00:00Z", func(text string) bool {
		_, err := time.Parse(time.RFC3339, text)
		return text == "" || err == nil
	})
)

func (*workspaceResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A workspace and all its settings. Destroying or replacing it never destroys the infrastructure that it manages.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("ID of the workspace."),
			"html_url":     tfkit.StableString("Address of the workspace's page."),
			"organization": tfkit.OrganizationAttribute(),
			"name":         tfkit.RequiredString("Name, unique in the organization. The server may refuse one of over 90 characters.", tfkit.Name()),
			"description":  tfkit.Text("What the workspace is for."),
			"project_id":   tfkit.UnmanagedString("ID of the project. A new workspace starts in the default project.", tfkit.ID("prj-")),

			"terraform_version": tfkit.UnmanagedString("An exact version, a constraint such as `~> 1.9.0`, or `latest`.", notBlank),
			"working_directory": tfkit.Text("Folder of the root module within the code."),
			"ssh_key_id":        tfkit.OptionalString("SSH key with which runs fetch modules. Defaults to none.", tfkit.IDOrBlank("")),

			"auto_apply":                    tfkit.Bool("Apply runs without confirmation, other than those of run triggers.", false),
			"auto_apply_run_trigger":        tfkit.Bool("Apply the runs that run triggers queue without confirmation.", false),
			"allow_destroy_plan":            tfkit.Bool("Allow destroy runs.", true),
			"speculative_enabled":           tfkit.Bool("Plan pull requests.", true),
			"assessments_enabled":           tfkit.Bool("Run health assessments, such as drift detection.", false),
			"structured_run_output_enabled": tfkit.UnmanagedBool("Show structured run output instead of the plain log."),
			"queue_all_runs": tfkit.UnmanagedBool("Let the repository queue runs from the start. A new workspace has `false`, " +
				"so that no run starts before its variables exist."),

			"vcs_repo": vcsRepoAttribute(),
			"file_triggers_enabled": tfkit.UnmanagedBool("Queue a run only when a push changes matching files. " +
				"Trigger patterns and prefixes turn it on, and `vcs_repo.tags_regex` turns it off."),
			"trigger_patterns": tfkit.TextList("Glob patterns of the files whose changes queue a run.", notBlank),
			"trigger_prefixes": tfkit.TextList("Folders whose changes queue a run, besides the working directory.", notBlank),

			"execution_mode": tfkit.OptionalString("Where runs execute: `remote`, `local` or `agent`. Defaults to the project's.",
				inheritable.ExecutionMode()),
			"agent_pool_id": tfkit.OptionalString("Agent pool for the `agent` mode. Defaults to the project's.", tfkit.IDOrBlank("apool-")),
			"grant_agent_pool_access": tfkit.Bool("Add the workspace to the allowed list of `agent_pool_id` before selecting that pool, "+
				"and take it off when it leaves the pool. Turning this off leaves an existing grant in place.", false),
			"effective_execution_mode": tfkit.StableString("Where runs execute, whether set here or inherited."),

			"global_remote_state": tfkit.UnmanagedBool("Let every workspace of the organization read this one's state."),
			"remote_state_consumer_ids": schema.SetAttribute{
				Optional: true, ElementType: types.StringType, Validators: tfkit.SetOf(tfkit.ID("ws-")),
				MarkdownDescription: "IDs of the workspaces that may read this one's state. Any other is removed, once a plan has shown it. " +
					"When unset, it is not managed, and stays null. Do not also use `hcptf_remote_state_consumer` for this workspace.",
			},
			"project_remote_state": tfkit.UnmanagedBool("Let every workspace of the project read this one's state."),

			"auto_destroy_at": tfkit.OptionalString("When to destroy the workspace's infrastructure, in RFC 3339 form. "+
				"Once that has happened, it is not scheduled again. Defaults to the project's setting.", validTime),
			"auto_destroy_activity_duration": tfkit.OptionalString("Destroy the workspace's infrastructure after this long without a state change, "+
				"such as `14d` or `2h`. Defaults to the project's setting.", inheritable.ActivityDuration()),
			"inherits_project_auto_destroy": tfkit.UnmanagedBool("Follow the project's auto-destroy setting. Set it to `false` to exempt " +
				"the workspace. Giving the workspace a time or duration of its own turns it off, and removing that turns it on again."),

			"source_name": tfkit.UnmanagedString("Name of the tool that made the workspace. It can be set only at creation."),
			"source_url":  tfkit.UnmanagedString("Address of the tool that made the workspace. It can be set only at creation."),

			"tags":                   tfkit.UnmanagedMap("Key/value tags.", inheritable.TagValidators()...),
			"tag_names":              tfkit.UnmanagedSet("Flat tags.", validTagName),
			"ignore_additional_tags": tfkit.Bool("Leave alone the tags, of both kinds, that this configuration did not set.", false),
			"effective_tags": schema.MapAttribute{
				Computed:            true,
				ElementType:         types.StringType,
				MarkdownDescription: "All key/value tags, those inherited from the project included.",
				PlanModifiers:       []planmodifier.Map{mapplanmodifier.UseStateForUnknown()},
			},

			"deletion_policy": tfkit.Choice("What destroying this resource does: `soft` deletes the workspace unless it manages resources, "+
				"`force` deletes it and its state all the same, and `retain` leaves it on the server.", "soft", "force", "retain"),
			"adopt_existing": tfkit.AdoptExisting("workspace of the same name"),
		},
	}
}

func (*workspaceResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}
