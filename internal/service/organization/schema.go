package organization

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	passingStatuses    = "send_passing_statuses_for_untriggered_speculative_plans"
	aggregatedStatuses = "aggregated_commit_status_enabled"
)

// about describes each setting, for the resource and the data source.
var about = map[string]string{
	"email":                               "Address that gets the organization's notices.",
	"session_timeout_minutes":             "Minutes of inactivity after which a member is signed out.",
	"session_remember_minutes":            "Minutes after which a member must sign in again, active or not.",
	"collaborator_auth_policy":            "Whether members need two-factor authentication.",
	"owners_team_saml_role_id":            "SAML role whose holders join the owners team.",
	"cost_estimation_enabled":             "Whether runs estimate what their changes will cost.",
	passingStatuses:                       "Whether a pull request gets a passing check from each workspace that it does not trigger.",
	aggregatedStatuses:                    "Whether a commit gets one check for all workspaces, in place of one from each.",
	"speculative_plan_management_enabled": "Whether a newer commit cancels the unfinished plans of its pull request.",
	"assessments_enforced":                "Whether every eligible workspace gets health assessments, whatever its own setting.",
	"allow_force_delete_workspaces":       "Whether a workspace's admins, and not only owners, may delete it while it manages resources.",
	"user_tokens_enabled":                 "Whether users' API tokens work in the organization, besides those of teams.",
	"enforce_hyok":                        "Whether new workspaces must encrypt their state and plans with the organization's own key.",
	"stacks_enabled":                      "Whether Stacks can be created.",
	"max_ttl_enabled":                     "Whether the organization's limits on the lifetime of API tokens apply.",
	"external_id":                         "ID that starts with `org-`, and stays the same if the organization is renamed.",
	"default_project_id":                  "ID of the project that holds the workspaces which name none. Null on a server without projects.",
}

var emailPattern = regexp.MustCompile(`^[^@\s]+@[^@\s]+$`)

func (*organizationResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = resourceSchema()
}

func resourceSchema() schema.Schema {
	attributes := map[string]schema.Attribute{
		"id": tfkit.StableString("Name of the organization, which is its ID in the API."),
		"name": tfkit.RequiredString("Name, unique on the whole server whatever its letter case. To change it, rename the organization "+
			"in its settings first, and then write the new name here.", tfkit.Name()),
		"email":                    tfkit.RequiredString(about["email"], tfkit.Rule("be an email address", emailPattern.MatchString)),
		"collaborator_auth_policy": tfkit.Choice(about["collaborator_auth_policy"], passwordPolicy, twoFactorPolicy),
		"owners_team_saml_role_id": tfkit.Text(about["owners_team_saml_role_id"]),
		passingStatuses:            tfkit.UnmanagedBool(about[passingStatuses] + " Turning it on turns off `" + aggregatedStatuses + "`."),
		aggregatedStatuses:         tfkit.UnmanagedBool(about[aggregatedStatuses] + " Turning it on turns off `" + passingStatuses + "`."),
		"deletion_policy": tfkit.Choice("What destroying this resource does: `soft` deletes the organization, but refuses while it has "+
			"workspaces; `force` deletes it with its workspaces and their state; and `retain` leaves it on the server. "+
			"Either way of deleting takes along all else that is in it, such as teams, Stacks and private modules.", "soft", "force", "retain"),
		"adopt_existing": tfkit.AdoptExisting("organization of the same name"),
	}
	for _, name := range []string{"external_id", "default_project_id"} {
		attributes[name] = tfkit.StableString(about[name])
	}
	for _, name := range []string{"session_timeout_minutes", "session_remember_minutes"} {
		attributes[name] = schema.Int64Attribute{
			Optional: true, Computed: true,
			Default:             int64default.StaticInt64(twoWeeksInMinutes),
			MarkdownDescription: about[name] + " Defaults to `20160`, which is two weeks.",
			Validators:          []validator.Int64{int64validator.AtLeast(1)},
		}
	}
	// What these start as depends on the server and the plan.
	for _, name := range []string{"cost_estimation_enabled", "stacks_enabled"} {
		attributes[name] = tfkit.UnmanagedBool(about[name])
	}
	for name, byDefault := range map[string]bool{
		"speculative_plan_management_enabled": true, "user_tokens_enabled": true,
		"assessments_enforced": false, "allow_force_delete_workspaces": false, "enforce_hyok": false, "max_ttl_enabled": false,
	} {
		attributes[name] = tfkit.Bool(about[name], byDefault)
	}
	return schema.Schema{
		MarkdownDescription: "An organization, which holds projects, workspaces and teams. Only a user's token can create one, and that user " +
			"becomes its owner. Where its workspaces run by default belongs to `hcptf_organization_default_settings`.",
		Attributes: attributes,
	}
}

func (*organizationResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{RequiredForImport: true, Description: "Name of the organization."},
	}}
}

func (*organizationResource) ValidateConfig(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if ok && config.PassingStatuses.ValueBool() && config.AggregatedStatuses.ValueBool() {
		resp.Diagnostics.AddAttributeError(path.Root(aggregatedStatuses), "Invalid "+aggregatedStatuses,
			"It cannot be true together with "+passingStatuses+". Remove one of the two.")
	}
}
