package notification

import (
	"context"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// ownerKind is all in which the configurations of workspaces, projects and teams differ.
type ownerKind struct {
	// noun names the kind, and others the remaining two.
	noun, others string
	idPrefix     string
	// summary describes the resource, and ownerText the argument that names the owner.
	summary, ownerText string
	triggers           []string
	// startsWithOne is true if the server gives each new owner a configuration.
	startsWithOne bool
	// feature is blank if every plan has such configurations.
	feature  api.PaidFeature
	takeover tfkit.Takeover
	// findOwner, if set, serves an import by name.
	findOwner func(ctx context.Context, client *api.Client, organization, name string) (id string, err error)
}

func (k ownerKind) argument() string   { return k.noun + "_id" }
func (k ownerKind) collection() string { return k.noun + "s" }

func (k ownerKind) ownerOf(m model) api.Reference {
	return api.Reference{Type: k.collection(), ID: m.OwnerID.ValueString()}
}

func (k ownerKind) key() tfkit.NaturalKey {
	return tfkit.NaturalKey{Noun: "notification configuration", Arguments: []string{k.argument(), "destination_type", "name"}}
}

var ofWorkspace = ownerKind{
	noun: "workspace", others: "a team or a project", idPrefix: "ws-",
	summary:   "Reports the events of a workspace to a webhook, Slack, Microsoft Teams or email.",
	ownerText: "ID of the workspace, which can have up to 20 configurations.",
	triggers: []string{
		"run:created", "run:planning", "run:needs_attention", "run:applying", "run:completed", "run:errored",
		"assessment:drifted", "assessment:check_failure", "assessment:failed",
		"workspace:auto_destroy_reminder", "workspace:auto_destroy_run_results",
	},
	takeover: tfkit.Takeover{
		TypeName:    "hcptf_notification_configuration",
		ImportForms: []string{"nc-ID"},
		Move:        tfkit.Move{From: "tfe_notification_configuration", Version: 0, Defaults: keptRecipients},
	},
}

var ofProject = ownerKind{
	noun: "project", others: "a workspace or a team", idPrefix: "prj-",
	summary:   "Reports the events of every workspace in a project to a webhook, Slack, Microsoft Teams or email.",
	ownerText: "ID of the project.",
	triggers:  slices.Concat(ofWorkspace.triggers, ofTeam.triggers),
	takeover: tfkit.Takeover{
		TypeName:    "hcptf_project_notification_configuration",
		ImportForms: []string{"nc-ID", "ORGANIZATION/PROJECT/NAME"},
		Move:        tfkit.Move{From: "tfe_project_notification_configuration", Version: 0, Defaults: keptRecipients},
	},
	findOwner: func(ctx context.Context, client *api.Client, organization, name string) (string, error) {
		project, err := client.Projects().ByName(ctx, organization, name)
		return project.ID, err
	},
}

var ofTeam = ownerKind{
	noun: "team", others: "a workspace or a project",
	summary: "Reports the change requests of a team's workspaces to a webhook, Slack, Microsoft Teams or email. " +
		"Every team starts with a configuration that emails all its members, which is left alone unless it is imported or adopted.",
	ownerText:     "ID of the team.",
	triggers:      []string{"change_request:created"},
	startsWithOne: true,
	feature:       api.PaidFeature{Entitlement: "teams", Name: "teams and their notifications"},
	takeover: tfkit.Takeover{
		TypeName:    "hcptf_team_notification_configuration",
		ImportForms: []string{"nc-ID", "ORGANIZATION/TEAM/NAME"},
		Move:        tfkit.Move{From: "tfe_team_notification_configuration", Version: 0, Defaults: keptRecipients},
	},
	findOwner: func(ctx context.Context, client *api.Client, organization, name string) (string, error) {
		team, err := client.Teams().ByName(ctx, organization, name)
		return team.ID, err
	},
}

// keptRecipients is what hashicorp/tfe does when an email notification names none.
var keptRecipients = []tfkit.Default{
	{Argument: "email_addresses", When: "destination_type", Is: `"email"`},
	{Argument: "email_user_ids", When: "destination_type", Is: `"email"`},
}
