package organization

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type organizationResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*organizationResource)(nil)
	_ resource.ResourceWithIdentity       = (*organizationResource)(nil)
	_ resource.ResourceWithImportState    = (*organizationResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*organizationResource)(nil)
	_ resource.ResourceWithMoveState      = (*organizationResource)(nil)
	_ resource.ResourceWithValidateConfig = (*organizationResource)(nil)
)

var key = tfkit.NaturalKey{Noun: "organization", Arguments: []string{"name"}}

// Metadata lets the identity follow a rename that was made on the server.
func (r *organizationResource) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	r.Resource.Metadata(ctx, req, resp)
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *organizationResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	// Under the same lock as a deletion at another address, which must not come between.
	claimed := func(m model, err error) (model, error) {
		if err == nil {
			r.Client.Ledger().Announce(claimOn(plan))
		}
		return m, err
	}
	tfkit.CreateOrAdopt(ctx, r.Client, key, req, resp, tfkit.Creation[model]{
		TypeName: typeName, Label: plan.label(),
		Make: func() (model, error) { return claimed(r.create(ctx, plan)) },
		Adopt: func(name string) (before, after model, err error) {
			found, err := r.Client.Organizations().Get(ctx, name)
			if before = plan.observed(found); err == nil {
				after, err = claimed(r.update(ctx, plan, before))
			}
			return before, after, err
		},
	})
	if !resp.State.Raw.IsNull() {
		r.noteWitness(ctx, resp.Private, &resp.Diagnostics)
	}
}

// create asks for the name and the address alone, and so has an organization to save if the server refuses a setting.
func (r *organizationResource) create(ctx context.Context, plan model) (model, error) {
	made, err := r.Client.Organizations().Create(ctx, plan.Name.ValueString(), plan.Email.ValueString())
	if err != nil {
		return model{}, err
	}
	if made.DefaultProjectID == "" {
		// The reply to a create need not have it. If this fails too, the next refresh fills it in.
		if again, err := r.Client.Organizations().Get(ctx, made.Name); err == nil {
			made = again
		}
	}
	return r.update(ctx, plan, plan.observed(made))
}

// update makes the organization that prior describes match plan. After an error it returns prior.
func (r *organizationResource) update(ctx context.Context, plan, prior model) (model, error) {
	change := plan.changeFrom(prior.settings)
	if tfkit.IsEmpty(change) {
		prior.Name, prior.DeletionPolicy, prior.AdoptExisting = plan.Name, plan.DeletionPolicy, plan.AdoptExisting
		return prior, nil
	}
	updated, err := r.Client.Organizations().Update(ctx, prior.ID.ValueString(), change)
	if err != nil {
		return prior, err
	}
	updated.DefaultProjectID = cmp.Or(updated.DefaultProjectID, prior.DefaultProjectID.ValueString())
	return plan.observed(updated), nil
}

func (r *organizationResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	found, err := r.Client.Organizations().Refresh(ctx, lastSighting(ctx, state, req.Private))
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(found), &resp.Diagnostics)
		r.noteWitness(ctx, resp.Private, &resp.Diagnostics)
	}
}

func (r *organizationResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	result, err := r.update(ctx, plan, prior)
	if !tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, result, &resp.Diagnostics)
		tfkit.SettleUpdate(ctx, req, resp, plan.label())
	}
}

const witnessKey = "seen_by"

// noteWitness remembers whose token saw the organization, so that someone else's 404 cannot empty the state.
func (r *organizationResource) noteWitness(ctx context.Context, private tfkit.PrivateState, diags *diag.Diagnostics) {
	if account, err := r.Client.Account(ctx); err == nil {
		encoded, _ := json.Marshal(account.ID) // A string always encodes.
		diags.Append(private.SetKey(ctx, witnessKey, encoded)...)
	}
}

func lastSighting(ctx context.Context, state model, private tfkit.PrivateState) api.OrganizationSighting {
	seen := api.OrganizationSighting{Name: state.ID.ValueString(), ExternalID: state.ExternalID.ValueString()}
	stored, _ := private.GetKey(ctx, witnessKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &seen.AccountID)  // There is none before the first read.
	return seen
}

var takeover = tfkit.Takeover{TypeName: typeName, ImportForms: []string{"NAME", "org-ID"}, Move: tfkit.Move{From: "tfe_organization"}}

func (r *organizationResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if found, ok := findToImport(ctx, r.Client, takeover, req, resp); ok {
		tfkit.Imported(ctx, resp, map[string]string{"id": found.Name})
	}
}

func findToImport(
	ctx context.Context, client *api.Client, t tfkit.Takeover, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) (api.Organization, bool) {
	given := tfkit.ImportID(req)
	if !tfkit.IsName(given) {
		tfkit.BadImportID(resp, given, t.ImportForms...)
		return api.Organization{}, false
	}
	found, err := client.Organizations().Find(ctx, given)
	return found, !tfkit.ImportFailed(resp, given, err, t.ImportForms...)
}

func (*organizationResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}
