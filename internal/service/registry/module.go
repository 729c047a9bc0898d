package registry

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type moduleResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*moduleResource)(nil)
	_ resource.ResourceWithIdentity       = (*moduleResource)(nil)
	_ resource.ResourceWithImportState    = (*moduleResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*moduleResource)(nil)
	_ resource.ResourceWithMoveState      = (*moduleResource)(nil)
	_ resource.ResourceWithValidateConfig = (*moduleResource)(nil)
)

var moduleKey = tfkit.NaturalKey{
	Noun: "registry module", Arguments: []string{"organization", "registry_name", "namespace", "name", "module_provider"},
	AnyCase: []string{"namespace", "name"},
}

func (r *moduleResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[moduleModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	modules, known := r.Client.RegistryModules(), plan.known()
	tfkit.CreateOrAdopt(ctx, r.Client, moduleKey, req, resp, tfkit.Creation[moduleModel]{
		TypeName: moduleType, Label: plan.label(),
		Make: func() (moduleModel, error) {
			module, err := modules.Create(ctx, known.RegistryAddress, plan.settings(), plan.InitialVersion.ValueString())
			return plan.observed(r.Client, module), err
		},
		Adopt: func(id string) (before, after moduleModel, err error) {
			known.ID = id
			module, err := modules.Get(ctx, known)
			if before = plan.observed(r.Client, module); err == nil {
				module, err = modules.Update(ctx, known, module.Settings(), plan.settings())
			}
			return before, plan.observed(r.Client, module), err
		},
	})
}

func (r *moduleResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[moduleModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	module, err := r.Client.RegistryModules().Refresh(ctx, state.known())
	// The documentation does not promise that a list holds these.
	hasTests := state.tests().Enabled.ValueBool() || state.tests().PoolID.ValueString() != ""
	if err == nil && (module.Tests == nil && hasTests || module.Repository == nil && state.repository().connected()) {
		module, err = r.Client.RegistryModules().Get(ctx, state.known())
	}
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(r.Client, module), &resp.Diagnostics)
	}
}

func (r *moduleResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[moduleModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[moduleModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	module, err := r.Client.RegistryModules().Update(ctx, prior.known(), prior.settings(), plan.settings())
	if !tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, plan.observed(r.Client, module), &resp.Diagnostics)
		tfkit.SettleUpdate(ctx, req, resp, plan.label())
	}
}

func (r *moduleResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	moduleKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[moduleModel](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), r.Client.RegistryModules().Delete(ctx, state.known()))
		}
	})
}
