package token

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type teamResource struct{ tokenResource[teamModel] }

var (
	_ resource.ResourceWithConfigure   = (*teamResource)(nil)
	_ resource.ResourceWithIdentity    = (*teamResource)(nil)
	_ resource.ResourceWithImportState = (*teamResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*teamResource)(nil)
	_ resource.ResourceWithMoveState   = (*teamResource)(nil)
)

func (*teamResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := commonAttributes("the old one stays valid until the new one exists only with `create_before_destroy` " +
		"and a `description` that changes too.")
	attributes["team_id"] = tfkit.Replacing(tfkit.RequiredString("ID of the team.", tfkit.ID("")))
	attributes["description"] = tfkit.Replacing(tfkit.OptionalString("What the token is for. No two tokens of a team can have the same one. "+
		"Defaults to none, which makes this the team's one legacy token.", tfkit.NotBlank()))
	resp.Schema = schema.Schema{
		MarkdownDescription: "An API token with the rights of a team. The team's other tokens are left alone.",
		Attributes:          attributes,
	}
}

func (*teamResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

var teamTakeover = tfkit.Takeover{
	TypeName:    teamType,
	ImportForms: []string{"at-ID", "ORGANIZATION/TEAM/DESCRIPTION", "team-ID (its legacy token)", "ORGANIZATION/TEAM (its legacy token)"},
	Move:        tfkit.Move{From: "tfe_team_token", Version: 0},
}

func (r *teamResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var (
		given = tfkit.ImportID(req)
		token api.APIToken
		err   error
	)
	switch parts, byName := tfkit.SplitImportID(given, 2); {
	case byName:
		token, err = r.byName(ctx, parts[0], parts[1])
	case tfkit.IsID("at-", given):
		if token, err = r.Client.APITokens().Get(ctx, given); err == nil && token.TeamID == "" {
			err = errors.New("it is not the token of a team")
		}
	case tfkit.IsID("team-", given):
		token, err = r.Client.APITokens().In(ctx, api.TeamTokenPlace(given, ""))
		token.TeamID, token.Description = given, ""
	default:
		tfkit.BadImportID(resp, given, teamTakeover.ImportForms...)
		return
	}
	if !tfkit.ImportFailed(resp, given, err, teamTakeover.ImportForms...) {
		tfkit.Imported(ctx, resp, map[string]string{"id": token.ID, "team_id": token.TeamID, "description": token.Description})
	}
}

func (r *teamResource) byName(ctx context.Context, organization, teamAndDescription string) (api.APIToken, error) {
	name, description, _ := strings.Cut(teamAndDescription, "/")
	team, err := r.Client.Teams().ByName(ctx, organization, name)
	if err != nil {
		return api.APIToken{}, err
	}
	token, err := r.Client.APITokens().In(ctx, api.TeamTokenPlace(team.ID, description))
	token.TeamID, token.Description = team.ID, description
	return token, err
}

func (*teamResource) MoveState(context.Context) []resource.StateMover {
	return teamTakeover.Move.Movers()
}
