package policy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type setResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*setResource)(nil)
	_ resource.ResourceWithIdentity       = (*setResource)(nil)
	_ resource.ResourceWithImportState    = (*setResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*setResource)(nil)
	_ resource.ResourceWithMoveState      = (*setResource)(nil)
	_ resource.ResourceWithValidateConfig = (*setResource)(nil)
)

var setKey = tfkit.NaturalKey{Noun: "policy set", Arguments: []string{"organization", "name"}, Fixed: []string{"kind"}}

func (r *setResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[setModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	w := setWrite{client: r.Client, plan: plan, warnings: &resp.Diagnostics}
	tfkit.CreateOrAdopt(ctx, r.Client, setKey, req, resp, tfkit.Creation[setModel]{
		TypeName: setType, Label: plan.label(),
		Make:  func() (setModel, error) { return w.create(ctx) },
		Adopt: func(id string) (before, after setModel, err error) { return w.adopt(ctx, id) },
	})
	// The plan had no ID by which to meet the attachments, which are planned again after this.
	if !resp.Diagnostics.HasError() && !plan.WorkspaceIDs.IsUnknown() {
		sharedWorkspaces.OwnsWhole(r.Client, tfkit.StateID(resp.State.Raw), &resp.Diagnostics)
	}
}

func (r *setResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[setModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	set, err := r.Client.PolicySets().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(set), &resp.Diagnostics)
	}
}

func (r *setResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[setModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[setModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	result, err := setWrite{r.Client, plan, &resp.Diagnostics, takeSlug(ctx, req, resp)}.update(ctx, prior)
	if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
		return
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, result, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, plan.label())
}

func (r *setResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	setKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[setModel](ctx, req.State, &resp.Diagnostics); ok {
			err := r.Client.PolicySets().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString())
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
		}
	})
}

var setTakeover = tfkit.Takeover{
	TypeName:    setType,
	ImportForms: []string{"polset-ID", "ORGANIZATION/NAME"},
	Move: tfkit.Move{
		From: "tfe_policy_set", Version: 0, Blocks: []string{"vcs_repo"}, Finish: finishSetMove,
		Defaults: append(tfkit.KeptOnServer("description", "agent_enabled", "policy_update_patterns"),
			tfkit.Default{Argument: "policy_ids", Value: "[]", Unless: []string{"vcs_repo", "slug"}}),
		Renames: []tfkit.Rename{{
			From: "slug", To: "source_dir",
			Note: "Give it the folder, and set `follow_symlinks = true`. " +
				"The first apply uploads only if `hashicorp/tfe` would have, which it does after a new checkout too.",
		}},
	},
}

func (r *setResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	tfkit.ImportByIDOrName(ctx, req, resp, "polset-", setTakeover.ImportForms, func(organization, name string) (string, error) {
		set, err := r.Client.PolicySets().ByName(ctx, organization, name)
		return set.ID, err
	})
}

func (*setResource) MoveState(context.Context) []resource.StateMover {
	return setTakeover.Move.Movers()
}

// finishSetMove keeps the spelling of the repository. A slug's checksum says nothing of our hash, so it is left behind.
func finishSetMove(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	m, ok := tfkit.Load[setModel](ctx, resp.TargetState, &resp.Diagnostics)
	if !ok {
		return
	}
	rememberSlug(ctx, source, resp)
	for _, repo := range tfkit.MovedValue[[]tfkit.MovedState](source, "vcs_repo") {
		m.VCSRepo = observedRepository(m.VCSRepo, &api.VCSRepo{
			Identifier:              tfkit.MovedValue[string](repo, "identifier"),
			Branch:                  tfkit.MovedValue[string](repo, "branch"),
			OAuthTokenID:            tfkit.MovedValue[string](repo, "oauth_token_id"),
			GitHubAppInstallationID: tfkit.MovedValue[string](repo, "github_app_installation_id"),
			IngressSubmodules:       tfkit.MovedValue[bool](repo, "ingress_submodules"),
		})
	}
	tfkit.Save(ctx, &resp.TargetState, nil, m, &resp.Diagnostics)
}
