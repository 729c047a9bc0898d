package token

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// tokenResource is all that a team's token and an organization's have in common.
type tokenResource[M storedModel] struct {
	tfkit.Resource[*api.Client]
	placeOf func(owner, description string) api.TokenPlace
}

// key has no arguments: the secret of an existing token cannot be read, so no create can take one over.
var key = tfkit.NaturalKey{Noun: "API token"}

// Metadata lets the identity change, which it does once: when the first refresh after a move finds the token's own ID.
func (r *tokenResource[M]) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	r.Resource.Metadata(ctx, req, resp)
	resp.ResourceBehavior.MutableIdentity = true
}

func (*tokenResource[M]) load(ctx context.Context, source tfkit.Source, diags *diag.Diagnostics) (model, bool) {
	stored, ok := tfkit.Load[M](ctx, source, diags)
	return model(stored), ok
}

func (r *tokenResource[M]) place(m model) api.TokenPlace {
	return r.placeOf(m.Owner.ValueString(), m.Description.ValueString())
}

func (r *tokenResource[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := r.load(ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	label := "the " + r.place(plan).String()
	token, err := r.issue(ctx, plan, &resp.Diagnostics)
	if tfkit.Failed(&resp.Diagnostics, "create", label, err) {
		return
	}
	plan.Token = types.StringValue(token.Secret)
	tfkit.Save(ctx, &resp.State, resp.Identity, M(plan.observed(token)), &resp.Diagnostics)
	tfkit.Settle(ctx, req.Config, req.Plan, &resp.State, label, &resp.Diagnostics)
}

// issue makes the planned token. It ends one that is in the way only if the plan gave that up, or said that it would be ended.
func (r *tokenResource[M]) issue(ctx context.Context, plan model, diags *diag.Diagnostics) (api.APIToken, error) {
	place := r.place(plan)
	wanted := api.NewAPIToken{Place: place, ExpiresAt: timeOf(plan.ExpiredAt)}
	for {
		awaitDelete := r.Client.Ledger().WatchDeletes(place.Key())
		token, err := createInPlace(ctx, r.Client, wanted, diags, func(id string) bool {
			switch {
			case isGivenUp(r.Client.Ledger(), id):
				warnOfGap(place, id, diags)
			case plan.ForceRegenerate.ValueBool():
				diags.AddWarning("Revoking "+id, "It is the "+place.String()+", and force_regenerate = true puts a new one in its place.")
			default:
				return false
			}
			return true
		})
		id, inTheWay := tfkit.Existing(err)
		switch {
		case !inTheWay:
			return token, err
		case r.Client.CreatedHere(id):
			return token, fmt.Errorf("%w, which another resource of this configuration has just made. Remove one of the two", err)
		case !awaitDelete(ctx): // The CLI may be about to delete it.
			return token, fmt.Errorf("%w, and a new one would end it for whatever uses it. Choose one:\n\n"+
				"  - To revoke it and make a new one, set force_regenerate = true.\n"+
				"  - To manage it as it is, without its secret, import it with the ID %q.\n\n"+
				"If it is this resource's own token, the replacement has create_before_destroy, and the resource is tainted or "+
				"the apply lacks the .terraform folder of its plan. force_regenerate = true serves then too", err, importID(r.TypeName, plan, id))
		}
	}
}

func importID(typeName string, m model, id string) string {
	if typeName == organizationType {
		return m.Owner.ValueString()
	}
	return id
}

// createInPlace makes a token. One that is in the way is replaced if mayEnd allows it, or if it has expired.
func createInPlace(
	ctx context.Context, client *api.Client, wanted api.NewAPIToken, diags *diag.Diagnostics, mayEnd func(id string) bool,
) (api.APIToken, error) {
	tokens := client.APITokens()
	unlock, err := client.Lock(ctx, wanted.Place.Key())
	if err != nil {
		return api.APIToken{}, err
	}
	defer unlock()
	token, err := tokens.Create(ctx, wanted)
	id, inTheWay := tfkit.Existing(err)
	if !inTheWay || client.CreatedHere(id) {
		return token, err
	}
	if !mayEnd(id) {
		if other, readErr := tokens.In(ctx, wanted.Place); readErr != nil || other.ID != id || !tokens.Passed(other.ExpiresAt) {
			return token, err
		}
		diags.AddWarning("Replacing "+id+", which has expired", "It is the "+wanted.Place.String()+", and no longer works.")
	}
	wanted.Replaces = id
	return tokens.Create(ctx, wanted)
}

func warnOfGap(place api.TokenPlace, id string, diags *diag.Diagnostics) {
	detail := "The plan gave it up. There can be only one " + place.String() + ", so it cannot stay valid beside the new one."
	if !place.Regenerates() {
		detail += " For a rotation with no gap, put the revision in the description, and use create_before_destroy."
	}
	diags.AddWarning("Revoking "+id+" to make room for its successor", detail)
}

func (r *tokenResource[M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := r.load(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	place := r.place(state)
	token, err := r.Client.APITokens().Refresh(ctx, place, state.tokenID())
	if !tfkit.Refreshed(ctx, resp, "the "+place.String(), err) {
		return
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, M(state.observed(token)), &resp.Diagnostics)
	if r.Client.APITokens().Passed(token.ExpiresAt) {
		resp.Diagnostics.AddWarning("The "+place.String()+" has expired",
			token.ID+" stopped working at "+tfkit.TokenTime(token.ExpiresAt).ValueString()+", so it is taken as deleted.")
		resp.State.RemoveResource(ctx)
		return
	}
	r.checkMovedSecret(ctx, state, resp)
}

const refusedKey = "secret_refused"

// checkMovedSecret is for a token that hashicorp/tfe knew only by its owner, and so may have been regenerated without its noticing.
// A refusal can have other causes, such as the caller's address, so it only warns, and asks again at each refresh.
func (r *tokenResource[M]) checkMovedSecret(ctx context.Context, state model, resp *resource.ReadResponse) {
	refused, _ := resp.Private.GetKey(ctx, refusedKey) // It fails only for a reserved key.
	if state.Token.ValueString() == "" || state.tokenID() != "" && len(refused) == 0 {
		return
	}
	if refused = nil; r.Client.APITokens().Refuses(ctx, state.Token.ValueString()) {
		refused = []byte("true")
		resp.Diagnostics.AddWarning("The server refuses the stored secret of the "+r.place(state).String(),
			"The token was probably regenerated while hashicorp/tfe managed it. To get a secret that works, apply with -replace and this "+
				"resource's address. That revokes the present token.")
	}
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, refusedKey, refused)...)
}

// Update only records force_regenerate, another spelling of the expiry, or the first revision of a token that was taken over.
func (*tokenResource[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	tfkit.SavePlan(ctx, req, resp)
}

func (r *tokenResource[M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, ok := r.load(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	place := r.place(state)
	key.Delete(ctx, r.Client, req, resp, func() {
		tfkit.Failed(&resp.Diagnostics, "revoke", "the "+place.String(), r.revoke(ctx, state))
	})
}

func (r *tokenResource[M]) revoke(ctx context.Context, state model) error {
	place, id, tokens := r.place(state), state.tokenID(), r.Client.APITokens()
	if id == "" {
		return fmt.Errorf("its ID is not known until the first refresh after the move, and %s may have another token by now. "+
			"Run the command again without -refresh=false", state.Owner.ValueString())
	}
	unlock, err := r.Client.Lock(ctx, place.Key())
	if err != nil {
		return err
	}
	defer unlock()
	defer r.Client.Ledger().EndDelete(place.Key())
	// Once its own token is revoked, the provider could not make the successor. Making that ends this one too.
	if place.Regenerates() && hasSuccessor(r.Client.Ledger(), id) && r.usage(ctx, place, state.Token) != notUsed {
		return nil
	}
	return tokens.Revoke(ctx, place, id)
}
