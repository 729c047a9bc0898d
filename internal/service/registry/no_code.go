package registry

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type noCodeResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*noCodeResource)(nil)
	_ resource.ResourceWithIdentity       = (*noCodeResource)(nil)
	_ resource.ResourceWithImportState    = (*noCodeResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*noCodeResource)(nil)
	_ resource.ResourceWithMoveState      = (*noCodeResource)(nil)
	_ resource.ResourceWithValidateConfig = (*noCodeResource)(nil)
)

var noCodeKey = tfkit.NaturalKey{Noun: "no-code module", Arguments: []string{"registry_module"}}

func (r *noCodeResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	noCodeKey.Plan(ctx, r.Client, req, resp)
}

func (r *noCodeResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[noCodeModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, noCodeKey, req, resp, tfkit.Creation[noCodeModel]{
		TypeName: noCodeType, Label: plan.label(),
		Make: func() (noCodeModel, error) {
			made, err := r.Client.NoCodeModules().Create(ctx, plan.known())
			return plan.observed(made), err
		},
		Adopt: func(id string) (before, after noCodeModel, err error) {
			found, err := r.Client.NoCodeModules().Get(ctx, id)
			if before = plan.observed(found); err == nil {
				found, err = r.Client.NoCodeModules().Update(ctx, found, plan.known())
			}
			return before, plan.observed(found), err
		},
	})
}

func (r *noCodeResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[noCodeModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	found, err := r.Client.NoCodeModules().Refresh(ctx, state.known())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(found), &resp.Diagnostics)
	}
}

func (r *noCodeResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[noCodeModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[noCodeModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	updated, err := r.Client.NoCodeModules().Update(ctx, prior.known(), plan.known())
	if !tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, plan.observed(updated), &resp.Diagnostics)
		tfkit.SettleUpdate(ctx, req, resp, plan.label())
	}
}

func (r *noCodeResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	noCodeKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[noCodeModel](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), r.Client.NoCodeModules().Delete(ctx, state.known()))
		}
	})
}

var noCodeTakeover = tfkit.Takeover{
	TypeName:    noCodeType,
	ImportForms: []string{"nocode-ID", "ORGANIZATION/NAME/PROVIDER", "ORGANIZATION/REGISTRY/NAMESPACE/NAME/PROVIDER"},
	Move: tfkit.Move{
		From: "tfe_no_code_module", Version: 0, Blocks: []string{"variable_options"}, Finish: finishNoCodeMove,
		Defaults: tfkit.KeptOnServer("enabled"),
	},
}

// finishNoCodeMove turns empty options into null, since hashicorp/tfe stores unset ones as empty.
func finishNoCodeMove(ctx context.Context, _ tfkit.MovedState, resp *resource.MoveStateResponse) {
	if moved, ok := tfkit.Load[noCodeModel](ctx, resp.TargetState, &resp.Diagnostics); ok {
		moved.VariableOptions = noCodeModel{}.observed(moved.known()).VariableOptions
		tfkit.Save(ctx, &resp.TargetState, nil, moved, &resp.Diagnostics)
	}
}

func (r *noCodeResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	id := given
	if address, ok := moduleAddressFrom(strings.Split(given, "/")); ok {
		var err error
		if id, err = r.Client.NoCodeModules().OfModule(ctx, address); tfkit.ImportFailed(resp, given, err, noCodeTakeover.ImportForms...) {
			return
		}
	} else if !tfkit.IsID("nocode-", given) {
		tfkit.BadImportID(resp, given, noCodeTakeover.ImportForms...)
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"id": id})
}

func (*noCodeResource) MoveState(context.Context) []resource.StateMover {
	return noCodeTakeover.Move.Movers()
}
