package vcs

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (*clientResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	for _, secret := range []tfkit.SecretArgument{config.token(), config.key(), config.secret(), config.privateKey()} {
		secret.Validate(&resp.Diagnostics)
	}
	if tfkit.IsSet(config.RSAPublicKey) && tfkit.IsSet(config.ServiceProvider) && !config.isApplicationLink() {
		resp.Diagnostics.AddAttributeError(path.Root("rsa_public_key"), "Invalid rsa_public_key",
			fmt.Sprintf("service_provider = %s has no use for rsa_public_key. Remove it.", config.ServiceProvider))
	}
}

func (m model) isApplicationLink() bool {
	return slices.Contains(applicationLinks, m.ServiceProvider.ValueString())
}

func (r *clientResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	deletes, diags := naturalKey.Plan(ctx, r.Client, req, resp), &resp.Diagnostics
	switch {
	case deletes:
		if prior, ok := tfkit.Load[model](ctx, req.State, diags); ok {
			r.warnOfDisconnection(ctx, "Deleting", prior, "If the connection is only getting another address, keep it. "+tfkit.MovedBlock, diags)
		}
	case req.State.Raw.IsNull():
		// A replacement is planned as a create too, so this comes before anything is deleted.
		if config, ok := tfkit.Load[model](ctx, req.Config, diags); ok {
			config.requireCredentials(diags)
		}
	case tfkit.IsUpdate(req, resp):
		r.planChange(ctx, req, resp)
	}
}

func (r *clientResource) planChange(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, resp.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if len(resp.RequiresReplace) > 0 || !plan.ServiceProvider.Equal(prior.ServiceProvider) ||
		!sameURL(plan.HTTPURL, prior.HTTPURL) || !sameURL(plan.APIURL, prior.APIURL) {
		r.warnOfDisconnection(ctx, "Replacing", prior, "The server cannot change organization, service_provider, http_url or api_url. "+
			"Whatever takes oauth_token_id from this resource is connected again; connect the rest yourself.", &resp.Diagnostics)
	}
	// The first token authorizes the connection.
	if prior.OAuthTokenID.ValueString() == "" && plan.token().MayBeSet() && plan.token().Differs(prior.token()) {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("oauth_token_id"), types.StringUnknown())...)
	}
}

func (r *clientResource) warnOfDisconnection(ctx context.Context, doing string, prior model, advice string, diags *diag.Diagnostics) {
	if users := r.Client.OAuthClients().Dependents(ctx, prior.Organization.ValueString(), prior.ID.ValueString()).Describe(); users != "" {
		diags.AddWarning(doing+" "+prior.label()+" disconnects what uses it",
			"These lose their link to their repository, as do any that this token cannot see:\n\n"+users+"\n\n"+advice)
	}
}

// requireCredentials applies only to a create, since an imported connection has them on the server alone.
func (m model) requireCredentials(diags *diag.Diagnostics) {
	if m.ServiceProvider.IsUnknown() {
		return
	}
	missing := func(name, needs string) {
		diags.AddAttributeError(path.Root(name), "Missing "+name, fmt.Sprintf("Creating a connection to %s needs %s.", m.ServiceProvider, needs))
	}
	hasToken := m.token().MayBeSet()
	switch {
	case !hasToken && !m.isApplicationLink() && (!m.key().MayBeSet() || !m.secret().MayBeSet()):
		missing("oauth_token", "oauth_token or oauth_token_wo, or else the key and the secret of an application")
	case m.isApplicationLink() && m.secret().MayBeSet() && m.RSAPublicKey.IsNull():
		missing("rsa_public_key", "rsa_public_key together with secret")
	case m.ServiceProvider.ValueString() == api.AzureDevOpsServer:
		if !m.privateKey().MayBeSet() {
			missing("private_key", "private_key or private_key_wo")
		}
	case !hasToken && m.privateKey().Value() != "":
		missing("oauth_token", "oauth_token together with private_key. Or add private_key once the connection is authorized")
	}
}
