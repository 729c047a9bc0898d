package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// exclusiveResource revokes a token only if the plan knew of it. A refresh puts all of the pool's
// tokens into token_ids, so for an update those are the prior state; for a create, see ledger.Warned.
type exclusiveResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure   = (*exclusiveResource)(nil)
	_ resource.ResourceWithIdentity    = (*exclusiveResource)(nil)
	_ resource.ResourceWithImportState = (*exclusiveResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*exclusiveResource)(nil)
)

type exclusiveModel struct {
	ID          types.String `tfsdk:"id"`
	AgentPoolID types.String `tfsdk:"agent_pool_id"`
	TokenIDs    types.Set    `tfsdk:"token_ids"`
}

func (m exclusiveModel) label() string {
	return "the tokens of agent pool " + m.AgentPoolID.ValueString()
}

func (*exclusiveResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Revokes the tokens of an agent pool that are not in `token_ids`. " +
			"The plan warns of each; a token that appears after " +
			"the plan is left for the next one. Use one for a pool. Destroying it revokes nothing.\n\n" +
			"The plan that creates it notes the tokens it warned of in the `.terraform` directory. " +
			"If that plan is applied where the note is missing, " +
			"nothing is revoked until the next apply. Importing the resource instead needs no note.",
		Attributes: map[string]schema.Attribute{
			"id":            tfkit.StableString("ID of the pool."),
			"agent_pool_id": tfkit.Replacing(tfkit.RequiredString("ID of the pool.", tfkit.ID("apool-"))),
			"token_ids": schema.SetAttribute{
				Required: true, ElementType: types.StringType, Validators: tfkit.SetOf(tfkit.ID("at-")),
				MarkdownDescription: "IDs of the tokens to keep. Each must be a token of this pool. `[]` revokes them all.",
			},
		},
	}
}

func (*exclusiveResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (r *exclusiveResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[exclusiveModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	plan.ID = plan.AgentPoolID
	if r.revokeOthers(ctx, plan, r.warned(plan.ID.ValueString()).Take(), &resp.Diagnostics) {
		tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	}
}

func (r *exclusiveResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[exclusiveModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	// What an earlier plan announced would otherwise reach the create that follows a deleted pool.
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, announcementKey, nil)...)
	tokens, err := r.Client.AgentTokens().RefreshAll(ctx, state.AgentPoolID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		state.TokenIDs = tfkit.StringSet(idsOf(tokens))
		tfkit.Save(ctx, &resp.State, resp.Identity, state, &resp.Diagnostics)
	}
}

func (r *exclusiveResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[exclusiveModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[exclusiveModel](ctx, req.Plan, &resp.Diagnostics)
	if ok && r.revokeOthers(ctx, plan, tfkit.Strings(prior.TokenIDs), &resp.Diagnostics) {
		tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	}
}

// Delete only ends the watch over the pool.
func (*exclusiveResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

var exclusiveTakeover = tfkit.Takeover{
	TypeName:    exclusiveType,
	ImportForms: []string{"apool-ID"},
}

func (*exclusiveResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := tfkit.ImportID(req)
	if !tfkit.IsID("apool-", id) {
		tfkit.BadImportID(resp, id, exclusiveTakeover.ImportForms...)
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"id": id, "agent_pool_id": id})
}

// revokeOthers revokes those of the announced tokens that the plan does not keep.
func (r *exclusiveResource) revokeOthers(ctx context.Context, plan exclusiveModel, announced []string, diags *diag.Diagnostics) (ok bool) {
	poolID, kept := plan.AgentPoolID.ValueString(), tfkit.Strings(plan.TokenIDs)
	tokens, err := api.Collect(r.Client.AgentTokens().List(ctx, poolID))
	if tfkit.Failed(diags, "list", plan.label(), err) {
		return false
	}
	// With a mistaken ID, going on could leave the pool's agents without any valid token.
	if absent := tfkit.Without(kept, idsOf(tokens)); len(absent) > 0 {
		diags.AddAttributeError(path.Root("token_ids"), "Cannot keep a token that the pool does not have",
			fmt.Sprintf("The agent pool %s has no token %s, so nothing was revoked. "+
				"Remove from token_ids what is revoked or belongs to another pool.",
				poolID, strings.Join(absent, " or ")))
		return false
	}

	var spared []string
	for _, id := range tfkit.Without(idsOf(tokens), kept) {
		if slices.Contains(announced, id) {
			if revokeErr := r.Client.AgentTokens().Revoke(ctx, poolID, id); revokeErr != nil {
				err = errors.Join(err, revokeErr)
			}
		} else if !r.Client.CreatedHere(id) {
			spared = append(spared, id)
		}
	}
	if len(spared) > 0 {
		diags.AddAttributeWarning(path.Root("token_ids"), "Tokens of agent pool "+poolID+" were left alone",
			"These tokens are not in token_ids, but nothing shows that the plan warned of them. The next plan will:"+listTokens(spared, tokens))
	}
	return !tfkit.Failed(diags, "revoke", "other tokens of agent pool "+poolID, err)
}

func idsOf(tokens []*api.AgentToken) []string {
	ids := make([]string, len(tokens))
	for i, token := range tokens {
		ids[i] = token.ID
	}
	return ids
}

// listTokens writes IDs as a paragraph, with the description of each that is among tokens.
func listTokens(ids []string, tokens []*api.AgentToken) string {
	var text strings.Builder
	for _, id := range ids {
		text.WriteString("\n  " + id)
		if i := slices.IndexFunc(tokens, func(token *api.AgentToken) bool { return token.ID == id }); i >= 0 {
			fmt.Fprintf(&text, " %q", tokens[i].Description)
		}
	}
	return "\n" + text.String()
}
