package vcs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type clientResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*clientResource)(nil)
	_ resource.ResourceWithIdentity       = (*clientResource)(nil)
	_ resource.ResourceWithImportState    = (*clientResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*clientResource)(nil)
	_ resource.ResourceWithMoveState      = (*clientResource)(nil)
	_ resource.ResourceWithValidateConfig = (*clientResource)(nil)
)

const noun = "VCS connection"

// naturalKey holds a blank name too, so that a changed label keeps the workspaces of an unnamed connection connected.
var naturalKey = tfkit.NaturalKey{
	Noun: noun, Arguments: []string{"organization", "service_provider", "name"}, Fixed: []string{"http_url", "api_url"},
}

func (r *clientResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	clients, organization := r.Client.OAuthClients(), plan.Organization.ValueString()
	var alike []string
	tfkit.CreateOrAdopt(ctx, r.Client, naturalKey, req, resp, tfkit.Creation[model]{
		TypeName: r.TypeName, Label: plan.label(),
		LookAlikes: func() ([]string, error) {
			found, err := clients.Alike(ctx, organization, plan.kind(), plan.Name.ValueString())
			alike = nil
			for _, o := range found {
				alike = append(alike, o.ID)
			}
			return slices.Clone(alike), err
		},
		Make: func() (model, error) {
			made, err := clients.Create(ctx, organization, plan.kind(), plan.changeFrom(model{}, config.secrets))
			return plan.observed(made), err
		},
		Adopt: func(id string) (before, after model, err error) {
			if err := r.checkAdoption(plan, id, alike); err != nil {
				return before, after, err
			}
			found, err := clients.Get(ctx, id)
			before = plan.observed(found)
			before.secrets = secrets{} // What the server does not show has to be sent.
			if change := plan.changeFrom(before, config.secrets); err == nil && !tfkit.IsEmpty(change) {
				found, err = clients.Update(ctx, organization, id, change)
			}
			return before, plan.observed(found), err
		},
	})
}

// checkAdoption refuses to guess. A wrong guess would overwrite another connection's credentials, which nobody can read back.
func (r *clientResource) checkAdoption(plan model, id string, alike []string) error {
	standing := r.Client.Ledger().StandingOf
	rivals := slices.DeleteFunc(slices.Clone(alike), func(other string) bool { return standing(other) != standing(id) })
	const advice = "Use a moved block or an import block to say which connection this is, or give it a name of its own"
	switch {
	case len(rivals) > 1:
		return fmt.Errorf("%s have the same name, service provider and URLs. %s", strings.Join(rivals, " and "), advice)
	case plan.Name.ValueString() == "" && standing(id) != ledger.Released:
		return fmt.Errorf("%s is a connection to the same service, but without a name nothing shows that it is this one. %s", id, advice)
	}
	return nil
}

func (r *clientResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	current, err := r.Client.OAuthClients().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(current), &resp.Diagnostics)
	}
}

func (r *clientResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if change := plan.changeFrom(prior, config.secrets); !tfkit.IsEmpty(change) {
		updated, err := r.Client.OAuthClients().Update(ctx, prior.Organization.ValueString(), prior.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		if was := prior.OAuthTokenID.ValueString(); was != "" && updated.TokenID(was) != was {
			resp.Diagnostics.AddWarning("The token of "+prior.label()+" has another ID", fmt.Sprintf(
				"It was %q and is now %q. Apply again, to connect whatever uses oauth_token_id.", was, updated.TokenID(was)))
		}
		plan = plan.observed(updated)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, prior.label())
}

func (r *clientResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	naturalKey.Delete(ctx, r.Client, req, resp, func() {
		state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
		if !ok {
			return
		}
		clients, organization, id := r.Client.OAuthClients(), state.Organization.ValueString(), state.ID.ValueString()
		// A plan cannot warn of -replace, of which the provider is not told, and afterwards nothing shows what was connected.
		users := clients.Dependents(ctx, organization, id)
		if !tfkit.Failed(&resp.Diagnostics, "delete", state.label(), clients.Delete(ctx, organization, id)) && len(users.Found) > 0 {
			resp.Diagnostics.AddWarning("Disconnected what used "+state.label(),
				"These lost their link to their repository:\n\n"+users.Describe()+"\n\nConnect those that this apply does not connect again.")
		}
	})
}

var takeover = tfkit.Takeover{
	TypeName:    clientType,
	ImportForms: []string{"oc-ID", "ORGANIZATION/NAME"},
	Move:        tfkit.Move{From: "tfe_oauth_client", Version: 0, Defaults: tfkit.KeptOnServer("agent_pool_id")},
}

func (r *clientResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	tfkit.ImportByIDOrName(ctx, req, resp, "oc-", takeover.ImportForms, func(organization, name string) (string, error) {
		found, err := r.Client.OAuthClients().Find(ctx, organization, name, "")
		return found.ID, err
	})
}

func (*clientResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}
