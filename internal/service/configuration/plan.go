package configuration

import (
	"context"
	"errors"
	"io/fs"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// ModifyPlan lets the files choose only between no change and a replacement. Terraform plans
// neither again from the old state, so files that change during the apply cannot contradict it.
func (*versionResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if req.State.Raw.IsNull() {
		checkNewCode(ctx, plan, resp)
		return
	}
	prior, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}

	for name, same := range map[string]bool{
		"speculative": plan.Speculative.Equal(prior.Speculative),
		"source_dir":  !prior.hasCode() || plan.SourceDir.Equal(prior.SourceDir),
		"files":       !prior.hasCode() || plan.Files.Equal(prior.Files),
		"revision":    !prior.hasCode() || plan.Revision.Equal(prior.Revision),
	} {
		if !same {
			resp.RequiresReplace.Append(path.Root(name))
		}
	}
	switch {
	case len(resp.RequiresReplace) > 0 || !plan.WorkspaceID.Equal(prior.WorkspaceID):
		return
	case !prior.hasCode() && plan.hasCode():
		resp.Diagnostics.AddWarning("Imported code is not uploaded again",
			"The imported "+prior.label()+" is taken to hold the code that is now configured. If it does not, apply with -replace.")
	case !prior.SourceDir.IsNull() && wasEdited(ctx, prior, resp):
		resp.RequiresReplace.Append(path.Root("content_hash"))
	default:
		return
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("content_hash"), types.StringUnknown())...)
}

// checkNewCode requires a source here rather than in validation, which an import without one must pass.
func checkNewCode(ctx context.Context, plan model, resp *resource.ModifyPlanResponse) {
	if !plan.hasCode() {
		resp.Diagnostics.AddAttributeError(path.Root("source_dir"), "No code to upload", "Set exactly one of source_dir and files.")
	} else if tfkit.IsSet(plan.SourceDir) {
		hashFolder(ctx, plan, resp)
	}
}

func wasEdited(ctx context.Context, prior model, resp *resource.ModifyPlanResponse) bool {
	hash := hashFolder(ctx, prior, resp)
	if hash == "" && !resp.Diagnostics.HasError() {
		resp.Diagnostics.AddAttributeWarning(path.Root("source_dir"), "The code is not there to compare",
			"The folder "+prior.SourceDir.String()+" is missing or empty, so "+prior.label()+" is kept. "+
				"If another resource writes the files, tie revision to that resource.")
	}
	return hash != "" && hash != prior.ContentHash.ValueString()
}

// hashFolder returns blank and no error for a missing or empty folder, which the apply may yet fill.
func hashFolder(ctx context.Context, m model, resp *resource.ModifyPlanResponse) string {
	hash, err := m.code().Hash(ctx)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, runner.ErrNoFiles) {
		resp.Diagnostics.AddAttributeError(path.Root("source_dir"), "Cannot upload the folder "+m.SourceDir.String(), tfkit.Sentence(err))
	}
	return hash
}
