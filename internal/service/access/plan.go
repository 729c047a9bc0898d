package access

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func (r *grantResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config, ok := r.load(ctx, req.Config, &resp.Diagnostics)
	if ok && r.levelOptional && config.Level.IsNull() && config.Groups["permissions"].IsNull() {
		resp.Diagnostics.AddAttributeError(path.Root("access"), "Missing access", "Set access to a fixed level, or set permissions.")
	}
}

// ModifyPlan plans the half that the configuration leaves to the other: the level that
// permissions stand for, or the permissions that a level implies.
func (r *grantResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.key().Plan(ctx, r.Client, req, resp)
	if req.Plan.Raw.IsNull() {
		return
	}
	prior, _ := r.load(ctx, req.State, &resp.Diagnostics)
	plan, ok := r.load(ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if plan.Level.IsNull() {
		plan.Level = types.StringValue(custom)
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("access"), plan.Level)...)
	for _, g := range r.groups {
		if !plan.Groups[g.name].IsUnknown() {
			planned := g.object(func(p permission) attr.Value { return plan.planPermission(g, p, prior, &resp.Diagnostics) })
			resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root(g.name), planned)...)
		}
	}
}

// planPermission is called on the configuration. Only the server says what a fixed level implies,
// so that stays unknown until it has; the documented values serve just to refuse a contradiction.
func (m grant) planPermission(g group, p permission, prior grant, diags *diag.Diagnostics) attr.Value {
	level := m.Level.ValueString()
	var unset api.PermissionValue
	if level == custom {
		unset = p.byDefault()
	} else if m.Level.Equal(prior.Level) {
		unset = prior.word(g, p)
	}
	configured := m.Groups[g.name].Attributes()[p.name]
	if configured == nil || configured.IsNull() {
		return p.value(unset)
	}

	// Generated configuration holds both a level and its permissions, so agreement is no error.
	word, implied := m.word(g, p), cmp.Or(unset, m.impliedBy(level, p))
	if level != custom && word != "" && implied != "" && word != implied {
		at := path.Root(g.name).AtName(p.name)
		diags.AddAttributeError(at, fmt.Sprintf("Invalid %s", at), fmt.Sprintf(
			`The level %q fixes this at %s, but it is %s. Set access = "custom" to choose it, or remove %s.`, level, p.value(implied), configured,
			g.name))
	}
	return configured
}
