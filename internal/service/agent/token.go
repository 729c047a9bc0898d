package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type tokenResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure   = (*tokenResource)(nil)
	_ resource.ResourceWithIdentity    = (*tokenResource)(nil)
	_ resource.ResourceWithImportState = (*tokenResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*tokenResource)(nil)
	_ resource.ResourceWithMoveState   = (*tokenResource)(nil)
)

// tokenKey has no arguments: the secret of an existing token cannot be read, so no create can take one over.
var tokenKey = tfkit.NaturalKey{Noun: "agent token"}

type tokenModel struct {
	ID             types.String `tfsdk:"id"`
	AgentPoolID    types.String `tfsdk:"agent_pool_id"`
	Description    types.String `tfsdk:"description"`
	Revision       types.String `tfsdk:"revision"`
	DeletionPolicy types.String `tfsdk:"deletion_policy"`
	Token          types.String `tfsdk:"token"`
	CreatedAt      types.String `tfsdk:"created_at"`
}

func (*tokenResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A token with which agents join a pool. The pool's other tokens are left alone.",
		Attributes: map[string]schema.Attribute{
			"id":            tfkit.StableString("ID of the token."),
			"agent_pool_id": tfkit.Replacing(tfkit.RequiredString("ID of the pool.", tfkit.ID("apool-"))),
			"description":   tfkit.Replacing(tfkit.RequiredString("What the token is for.", stringvalidator.LengthAtLeast(1))),
			"revision":      tfkit.TokenRevision("with `create_before_destroy` a valid one exists throughout."),
			"deletion_policy": tfkit.Choice("What destroying or replacing this resource does: `revoke` ends the token, "+
				"and `retain` leaves it valid.",
				"revoke", "retain"),
			"token":      tfkit.TokenSecret("The secret that agents present."),
			"created_at": tfkit.StableString("When the token was made, in RFC 3339 form."),
		},
	}
}

func (*tokenResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema("agent_pool_id")
}

func (m tokenModel) label() string {
	return tfkit.Label("agent token", m.Description, m.ID) + " of " + m.AgentPoolID.ValueString()
}

func (m tokenModel) observed(token *api.AgentToken) tokenModel {
	m.ID = types.StringValue(token.ID)
	m.Description = types.StringValue(token.Description)
	m.CreatedAt = tfkit.TokenTime(token.CreatedAt)
	return m
}

func (r *tokenResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tokenKey.Plan(ctx, r.Client, req, resp)
	tfkit.PlanRotation(ctx, req, resp)
}

func (r *tokenResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[tokenModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	duplicates, err := r.unusedDuplicates(ctx, plan)
	if tfkit.Failed(&resp.Diagnostics, "create", plan.label(), err) {
		return
	}
	token, err := r.Client.AgentTokens().Create(ctx, plan.AgentPoolID.ValueString(), plan.Description.ValueString())
	if tfkit.Failed(&resp.Diagnostics, "create", plan.label(), err) {
		return
	}
	if len(duplicates) > 0 {
		resp.Diagnostics.AddWarning("There is more than one "+plan.label(), "It was created beside "+strings.Join(duplicates, " and ")+
			", of the same description and never used. If an interrupted apply left that behind, nobody holds its secret: revoke it, "+
			"or let hcptf_agent_tokens_exclusive do so. If this apply replaces it, there is nothing to do.")
	}
	plan.Token = types.StringValue(token.Token)
	tfkit.Save(ctx, &resp.State, resp.Identity, plan.observed(token), &resp.Diagnostics)
	tfkit.Settle(ctx, req.Config, req.Plan, &resp.State, plan.label(), &resp.Diagnostics)
}

// unusedDuplicates lists the tokens that a killed apply may have left: those of the same description
// that no agent has ever presented.
func (r *tokenResource) unusedDuplicates(ctx context.Context, plan tokenModel) ([]string, error) {
	if r.Client.CreatedHere(plan.AgentPoolID.ValueString()) {
		return nil, nil
	}
	duplicates, err := r.Client.AgentTokens().WithDescription(ctx, plan.AgentPoolID.ValueString(), plan.Description.ValueString())
	return idsOf(slices.DeleteFunc(duplicates, func(t *api.AgentToken) bool {
		return !t.LastUsedAt.IsZero() || r.Client.CreatedHere(t.ID)
	})), err
}

func (r *tokenResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[tokenModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	token, err := r.Client.AgentTokens().Refresh(ctx, state.AgentPoolID.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(token), &resp.Diagnostics)
	}
}

// Update only records deletion_policy, or the first revision of a token that was taken over.
func (*tokenResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	tfkit.SavePlan(ctx, req, resp)
}

func (r *tokenResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	tokenKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[tokenModel](ctx, req.State, &resp.Diagnostics); ok && state.DeletionPolicy.ValueString() != "retain" {
			tfkit.Failed(&resp.Diagnostics, "revoke", state.label(),
				r.Client.AgentTokens().Revoke(ctx, state.AgentPoolID.ValueString(), state.ID.ValueString()))
		}
	})
}

var tokenTakeover = tfkit.Takeover{
	TypeName:    tokenType,
	ImportForms: []string{"apool-ID/at-ID", "at-ID (searched for in the provider's organization)"},
	Move:        tfkit.Move{From: "tfe_agent_token", Version: 0},
}

func (r *tokenResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	poolID, id := tfkit.ImportIdentity(req, "agent_pool_id"), given
	if parts, ok := tfkit.SplitImportID(given, 2); ok {
		poolID, id = parts[0], parts[1]
	}
	if !tfkit.IsID("at-", id) || poolID != "" && !tfkit.IsID("apool-", poolID) {
		tfkit.BadImportID(resp, given, tokenTakeover.ImportForms...)
		return
	}
	poolID, err := r.poolOf(ctx, poolID, id)
	if !tfkit.ImportFailed(resp, given, err, tokenTakeover.ImportForms...) {
		tfkit.Imported(ctx, resp, map[string]string{"id": id, "agent_pool_id": poolID})
	}
}

// poolOf checks or finds the pool of a token, which the token itself does not name.
func (r *tokenResource) poolOf(ctx context.Context, poolID, tokenID string) (string, error) {
	pools := []api.AgentPool{{ID: poolID}}
	if poolID == "" {
		organization, _ := r.Client.DefaultOrganization()
		if organization == "" {
			return "", errors.New("the provider has no organization to search; name the token's pool")
		}
		var err error
		if pools, err = api.Collect(r.Client.AgentPools().List(ctx, organization)); err != nil {
			return "", err
		}
	}
	for _, pool := range pools {
		tokens, err := api.Collect(r.Client.AgentTokens().List(ctx, pool.ID))
		if err != nil || slices.ContainsFunc(tokens, func(t *api.AgentToken) bool { return t.ID == tokenID }) {
			return pool.ID, err
		}
	}
	return "", fmt.Errorf("none of the %d pools searched has the token %s", len(pools), tokenID)
}

func (*tokenResource) MoveState(context.Context) []resource.StateMover {
	return tokenTakeover.Move.Movers()
}
