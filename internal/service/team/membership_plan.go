package team

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (r *membershipResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	deletes := membershipKey.Plan(ctx, r.Client, req, resp)
	if !deletes && !tfkit.IsUpdate(req, resp) {
		return
	}
	prior, ok := tfkit.Load[membershipModel](ctx, req.State, &resp.Diagnostics)
	if !deletes {
		plan, _ := tfkit.Load[membershipModel](ctx, req.Plan, &resp.Diagnostics)
		readdressed := namesAnother(plan.Email, prior.Email)
		if readdressed && slices.Contains(formerEmails(ctx, req.Private), strings.ToLower(plan.Email.ValueString())) {
			resp.Diagnostics.AddAttributeError(path.Root("email"), "The member has changed their email address", fmt.Sprintf(
				"%[1]s is now %[2]s. Applying this would remove them from the organization and its teams, and invite the old address. "+
					"Set email = %[2]s, which changes nothing on the server.", plan.Email, prior.Email))
			return
		}
		deletes = readdressed || len(resp.RequiresReplace) > 0
	}
	if ok && deletes {
		r.planDeletion(ctx, prior, &resp.Diagnostics)
	}
}

func (r *membershipResource) planDeletion(ctx context.Context, m membershipModel, diags *diag.Diagnostics) {
	organization, teams := m.Organization.ValueString(), r.Client.Teams()
	if account := caller(ctx, r.Client); isCaller(account, api.Member{UserID: m.UserID.ValueString()}) {
		warnOfCallerLeaving(account, fmt.Sprintf("organization %q", organization), diags)
	}
	// Where the owners cannot be read, the server's own refusal is left to guard them.
	if owners, err := teams.ByName(ctx, organization, api.OwnersTeam); err == nil {
		roster, _ := teams.RecentRoster(ctx, owners.ID)
		keepAnOwner(ctx, r.Client, membershipType, roster, api.ByMembership.Among(roster.Members, []string{m.ID.ValueString()}), diags)
	}
}

// formerEmailsKey holds the addresses that refreshes have seen the user give up. Without
// them, a configuration that lags behind would look like one that asks for someone else.
const formerEmailsKey = "former_emails"

func formerEmails(ctx context.Context, private tfkit.PrivateState) (emails []string) {
	stored, _ := private.GetKey(ctx, formerEmailsKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &emails)               // Most memberships have none.
	return emails
}

func noteFormerEmail(ctx context.Context, private tfkit.PrivateState, email string, diags *diag.Diagnostics) {
	encoded, _ := json.Marshal(append(formerEmails(ctx, private), strings.ToLower(email))) // Strings always encode.
	diags.Append(private.SetKey(ctx, formerEmailsKey, encoded)...)
}
