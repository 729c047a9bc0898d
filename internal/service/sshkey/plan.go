package sshkey

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// textWasKnown, in private state, tells a key whose text was taken out of the configuration from one that was imported.
const textWasKnown = "text_was_known"

// ValidateConfig never quotes the key.
func (*keyResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	config.key().Validate(&resp.Diagnostics)
	for name, value := range map[string]types.String{"key": config.Key, "key_wo": config.KeyWO} {
		if text := strings.TrimSpace(value.ValueString()); tfkit.IsSet(value) && (text == "" || isPublicKey(text)) {
			resp.Diagnostics.AddAttributeError(path.Root(name), "Invalid "+name,
				"The value must be the text of a private key, but it is blank or a public key.")
		}
	}
}

func isPublicKey(text string) bool {
	firstLine, _, _ := strings.Cut(text, "\n")
	kind, _, _ := strings.Cut(firstLine, " ")
	return kind == "ssh-rsa" || kind == "ssh-ed25519" || strings.HasPrefix(kind, "ecdsa-sha2-") || strings.Contains(firstLine, "PUBLIC KEY")
}

func (r *keyResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	deletes, diags := naturalKey.Plan(ctx, r.Client, req, resp), &resp.Diagnostics
	switch {
	case deletes:
		if prior, ok := tfkit.Load[model](ctx, req.State, diags); ok {
			r.warnOfLoss(ctx, "Deleting", prior, diags)
		}
	case req.State.Raw.IsNull():
		// A replacement is planned as a create too, so this comes before anything is deleted.
		if config, ok := tfkit.Load[model](ctx, req.Config, diags); ok && !config.key().MayBeSet() {
			diags.AddAttributeError(path.Root("key"), "Missing key", "Creating an SSH key needs key or key_wo.")
		}
	case tfkit.IsUpdate(req, resp):
		r.planChange(ctx, req, resp)
	}
}

func (r *keyResource) planChange(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	prior, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	known, _ := req.Private.GetKey(ctx, textWasKnown) // It fails only for a reserved key.
	switch wanted, stored := config.key(), prior.key(); {
	case !wanted.MayBeSet() || !wanted.Differs(stored):
	case stored.Value() != "" && slices.Equal(strings.Fields(stored.Value()), strings.Fields(wanted.Value())):
		// Only the line ends differ, or the same text has moved to key_wo.
	case !stored.MayBeSet() && len(known) == 0:
		resp.Diagnostics.AddWarning("The text of "+prior.label()+" is taken on trust",
			"The key was imported, and the server neither shows nor changes its text. The configured one is not sent. "+
				"If the two may differ, apply with -replace.")
	default:
		resp.RequiresReplace.Append(path.Root("key"), path.Root("key_wo_version"))
	}
	if len(resp.RequiresReplace) > 0 {
		r.warnOfLoss(ctx, "Replacing", prior, &resp.Diagnostics)
	}
}

func (r *keyResource) warnOfLoss(ctx context.Context, doing string, prior model, diags *diag.Diagnostics) {
	if users := r.Client.SSHKeys().Dependents(ctx, prior.Organization.ValueString(), prior.ID.ValueString()).Describe(); users != "" {
		diags.AddWarning(doing+" "+prior.label()+" takes it from its workspaces",
			"These cannot fetch private modules over SSH until their ssh_key_id names another key:\n\n"+users)
	}
}
