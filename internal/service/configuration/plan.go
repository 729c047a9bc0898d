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
// That is why no argument of an upload is updated in place.
func (*versionResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	plan, planOK := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	config, configOK := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if !planOK || !configOK {
		return
	}
	if req.State.Raw.IsNull() {
		checkNewCode(ctx, config, resp)
		return
	}
	prior, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	if prior.FollowSymlinks.IsNull() && config.FollowSymlinks.IsNull() {
		// State from before the argument existed, planned without a refresh.
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("follow_symlinks"), prior.FollowSymlinks)...)
	}

	for name, same := range map[string]bool{
		"speculative":     plan.Speculative.Equal(prior.Speculative),
		"source_dir":      !prior.hasCode() || plan.SourceDir.Equal(prior.SourceDir),
		"follow_symlinks": !prior.hasCode() || plan.FollowSymlinks.Equal(types.BoolValue(prior.FollowSymlinks.ValueBool())),
		"files":           !prior.hasCode() || plan.Files.Equal(prior.Files),
		"revision":        !prior.hasCode() || plan.Revision.Equal(prior.Revision),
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
	case prior.hasCode() && wasEdited(ctx, config, prior, resp):
		resp.RequiresReplace.Append(path.Root("content_hash"))
	default:
		return
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("content_hash"), types.StringUnknown())...)
}

// checkNewCode requires a source here rather than in validation, which an import without one must pass.
func checkNewCode(ctx context.Context, config model, resp *resource.ModifyPlanResponse) {
	if !config.hasCode() {
		resp.Diagnostics.AddAttributeError(path.Root("source_dir"), "No code to upload", "Set exactly one of source_dir and files.")
	} else if tfkit.FullyKnown(config.SourceDir, config.FollowSymlinks, config.Files) {
		checkedHash(ctx, config, resp)
	}
}

func wasEdited(ctx context.Context, config, prior model, resp *resource.ModifyPlanResponse) bool {
	hash := checkedHash(ctx, config, resp)
	if hash == "" && !resp.Diagnostics.HasError() {
		resp.Diagnostics.AddAttributeWarning(path.Root("source_dir"), "The code is not there to compare",
			"The folder "+prior.SourceDir.String()+" is missing or empty, so "+prior.label()+" is kept. "+
				"If another resource writes the files, tie revision to that resource.")
	}
	return hash != "" && !prior.SourceDir.IsNull() && hash != prior.ContentHash.ValueString()
}

// checkedHash returns blank and no error for a missing or empty folder, which the apply may yet fill.
func checkedHash(ctx context.Context, config model, resp *resource.ModifyPlanResponse) string {
	code := config.code()
	// A revision may stand for files that another resource has yet to write. Then only the upload can tell.
	if config.Revision.IsNull() || config.SourceDir.IsNull() {
		code = code.Expecting(config.ExpectedHash.ValueString())
	}
	contents, err := code.Contents(ctx)
	warnOfContents(&resp.Diagnostics, config.SourceDir, contents)
	switch {
	case err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, runner.ErrNoFiles), mismatched(&resp.Diagnostics, err):
	case config.SourceDir.IsNull():
		resp.Diagnostics.AddAttributeError(path.Root("files"), "Invalid files", tfkit.Sentence(err))
	default:
		resp.Diagnostics.AddAttributeError(path.Root("source_dir"),
			"Cannot upload the folder "+config.SourceDir.String(), tfkit.Sentence(err))
	}
	return contents.Hash
}
