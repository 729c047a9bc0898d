package token

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type organizationResource struct {
	tokenResource[organizationModel]
}

var (
	_ resource.ResourceWithConfigure   = (*organizationResource)(nil)
	_ resource.ResourceWithIdentity    = (*organizationResource)(nil)
	_ resource.ResourceWithImportState = (*organizationResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*organizationResource)(nil)
	_ resource.ResourceWithMoveState   = (*organizationResource)(nil)
)

func organizationPlace(name, _ string) api.TokenPlace { return api.OrganizationTokenPlace(name) }

func (*organizationResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := commonAttributes("the old one never outlasts the making of the new one, even with `create_before_destroy`.")
	attributes["organization"] = tfkit.OrganizationAttribute()
	resp.Schema = schema.Schema{
		MarkdownDescription: "The API token of an organization, which can have only one. It manages teams and workspaces, but cannot start runs.",
		Attributes:          attributes,
	}
}

func (*organizationResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema("organization")
}

func (r *organizationResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if tfkit.PlanOrganization(req, resp, r.Client); !resp.Diagnostics.HasError() {
		r.tokenResource.ModifyPlan(ctx, req, resp)
	}
}

var organizationTakeover = tfkit.Takeover{
	TypeName:    organizationType,
	ImportForms: []string{"ORGANIZATION", "ORGANIZATION/at-ID"},
	Move:        tfkit.Move{From: "tfe_organization_token", Version: 0},
}

func (r *organizationResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	organization, id := given, ""
	if req.ID == "" {
		organization, id = tfkit.ImportIdentity(req, "organization"), given
	} else if parts, ok := tfkit.SplitImportID(given, 2); ok {
		organization, id = parts[0], parts[1]
	}
	if !tfkit.IsName(organization) || id != "" && !tfkit.IsID("at-", id) {
		tfkit.BadImportID(resp, given, organizationTakeover.ImportForms...)
		return
	}
	token, err := r.Client.APITokens().In(ctx, api.OrganizationTokenPlace(organization))
	if err == nil && token.ID != cmp.Or(id, token.ID) {
		err = fmt.Errorf("the token of organization %q is %s", organization, token.ID)
	}
	if !tfkit.ImportFailed(resp, given, err, organizationTakeover.ImportForms...) {
		tfkit.Imported(ctx, resp, map[string]string{"id": token.ID, "organization": organization})
	}
}

func (*organizationResource) MoveState(context.Context) []resource.StateMover {
	return organizationTakeover.Move.Movers()
}
