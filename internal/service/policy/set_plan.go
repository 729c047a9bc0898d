package policy

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (r *setResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	setKey.Plan(ctx, r.Client, req, resp)
	if req.Plan.Raw.IsNull() {
		return
	}
	diags := &resp.Diagnostics
	config, _ := tfkit.Load[setModel](ctx, req.Config, diags)
	plan, ok := tfkit.Load[setModel](ctx, resp.Plan, diags)
	if !ok {
		return
	}
	if config.AgentEnabled.IsNull() {
		plan.AgentEnabled = types.BoolUnknown()
		if !plan.Kind.IsUnknown() {
			plan.AgentEnabled = types.BoolValue(plan.Kind.ValueString() == api.PolicyKindOPA)
		}
	}
	hash := plannedHash(ctx, plan, diags)
	if !req.State.Raw.IsNull() {
		plan = r.planExisting(ctx, plan, config, hash, req, resp)
	}
	if plan.SourceDir.IsNull() {
		plan.ContentHash = types.StringNull()
	}
	diags.Append(resp.Plan.Set(ctx, plan)...)
}

func (r *setResource) planExisting(
	ctx context.Context, plan, config setModel, hash string, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) setModel {
	diags := &resp.Diagnostics
	prior, _ := tfkit.Load[setModel](ctx, req.State, diags)
	for _, name := range plan.obstacles(config, prior) {
		resp.RequiresReplace.Append(path.Root(name))
	}
	if config.PolicyToolVersion.IsNull() && !plan.AgentEnabled.Equal(prior.AgentEnabled) {
		plan.PolicyToolVersion = types.StringUnknown()
	}
	if !config.WorkspaceIDs.IsNull() {
		sharedWorkspaces.OwnsWhole(r.Client, prior.ID.ValueString(), diags)
	}
	if mayBecomeGlobal := !prior.Global.ValueBool() && !plan.Global.Equal(prior.Global); mayBecomeGlobal {
		r.warnOfDetaching(ctx, prior, diags)
		if config.WorkspaceIDs.IsNull() && plan.Global.IsUnknown() {
			plan.WorkspaceIDs = types.SetUnknown(types.StringType)
		} else if config.WorkspaceIDs.IsNull() {
			plan.WorkspaceIDs = tfkit.StringSet(nil)
		}
	}

	plan.ContentHash, plan.VersionID = prior.ContentHash, prior.VersionID
	diags.Append(resp.Plan.Set(ctx, plan)...)
	updating := tfkit.IsUpdate(req, resp)
	switch {
	case plan.SourceDir.IsNull():
		if !plan.VCSRepo.IsNull() && plan.refetches(prior) {
			plan.VersionID = types.StringUnknown()
		}
	// The apply plans again, perhaps with other files. That may turn an update into no change, but not a known value into another.
	case updating || prior.ContentHash.IsNull() || hash != "" && hash != prior.ContentHash.ValueString():
		plan.ContentHash, plan.VersionID = types.StringUnknown(), types.StringUnknown()
	case hash == "" && !diags.HasError():
		diags.AddAttributeWarning(path.Root("source_dir"), "The policies are not there to compare",
			"The folder "+plan.SourceDir.String()+" is missing or empty, so "+prior.label()+" keeps its code. "+
				"If another resource writes the files, tie revision to that resource.")
	}
	return plan
}

// refetches reports whether the change may make the server fetch the repository.
func (m setModel) refetches(prior setModel) bool {
	return !m.VCSRepo.Equal(prior.VCSRepo) || !m.PoliciesPath.Equal(prior.PoliciesPath)
}

// plannedHash is blank for a folder that is unknown, missing or empty, which the apply may yet fill.
func plannedHash(ctx context.Context, plan setModel, diags *diag.Diagnostics) string {
	if !tfkit.IsSet(plan.SourceDir) || plan.FollowSymlinks.IsUnknown() {
		return ""
	}
	at := path.Root("source_dir")
	contents, err := plan.code().Contents(ctx)
	if len(contents.Warnings) > 0 {
		diags.AddAttributeWarning(at, "Check what is uploaded from "+plan.SourceDir.String(), strings.Join(contents.Warnings, "\n\n"))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, runner.ErrNoFiles) {
		diags.AddAttributeError(at, "Cannot upload the folder "+plan.SourceDir.String(), tfkit.Sentence(err))
	}
	return contents.Hash
}

// warnOfDetaching names the projects, which no attribute shows. It only warns, so the plan holds whatever the server says.
func (r *setResource) warnOfDetaching(ctx context.Context, prior setModel, diags *diag.Diagnostics) {
	set, _ := r.Client.PolicySets().Refresh(ctx, prior.Organization.ValueString(), prior.ID.ValueString())
	if attached := slices.Concat(set.ProjectIDs, set.WorkspaceIDs); len(attached) > 0 {
		diags.AddAttributeWarning(path.Root("global"), "Making "+prior.label()+" global ends its attachments",
			"Turning global off later does not bring them back. Remove any hcptf_project_policy_set and hcptf_workspace_policy_set "+
				"for these:\n\n  "+strings.Join(attached, "\n  "))
	}
}
