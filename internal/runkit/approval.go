package runkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func approvedPlanAttribute() schema.StringAttribute {
	return schema.StringAttribute{
		Optional: true, WriteOnly: true,
		MarkdownDescription: "The `approval` of an `hcptf_plan`. A run with other code, with a variable that was edited since, or with an " +
			"address or action that was not shown is discarded, and the apply fails. State does not keep it, so it never causes a change. " +
			"Defaults to no limit.",
		Validators: []validator.String{tfkit.Rule("be the approval of an hcptf_plan data source", func(text string) bool {
			_, ok := runner.ParseApproval(text)
			return ok
		})},
	}
}

// Approved adds approved_plan, which is write-only, and so in the configuration but not in a plan.
func (s RunSettings) Approved(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) RunSettings {
	diags.Append(config.GetAttribute(ctx, path.Root("approved_plan"), &s.ApprovedPlan)...)
	return s
}

// WarnOfPerson says where to confirm. Call it when a plan starts a run.
func (s RunSettings) WarnOfPerson(ctx context.Context, client *api.Client, workspaceID types.String, diags *diag.Diagnostics) {
	if options := s.Options(); !options.ManualConfirm || options.Detach {
		return
	}
	name, where := "a new workspace", "on the workspace's Runs page"
	if tfkit.IsSet(workspaceID) {
		name = workspaceID.ValueString()
		if w, err := client.Workspaces().Refresh(ctx, "", name); err == nil { // The warning is of use without the address too.
			name, where = workspaceLabel(w, w.ID), "at "+client.Workspaces().URL(w)
		}
	}
	diags.AddAttributeWarning(path.Root("confirm"), "The apply will wait for a person to confirm a run in "+name,
		"Confirm or discard the run "+where+"\n\nWith TF_LOG_PROVIDER=info, the apply prints the run's own address and each of its phases.")
}
