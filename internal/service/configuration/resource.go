package configuration

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type versionResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*versionResource)(nil)
	_ resource.ResourceWithIdentity       = (*versionResource)(nil)
	_ resource.ResourceWithImportState    = (*versionResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*versionResource)(nil)
	_ resource.ResourceWithValidateConfig = (*versionResource)(nil)
)

func (r *versionResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	argument, what := "files", "files"
	if !plan.SourceDir.IsNull() {
		argument, what = "source_dir", "source_dir "+plan.SourceDir.String()
	}
	code := plan.code().Expecting(expectedHash(ctx, req.Config, &resp.Diagnostics))
	if resp.Diagnostics.HasError() {
		return
	}
	uploaded, err := r.upload(ctx, plan, code)
	if errors.Is(err, runner.ErrNoWorkingDirectory) {
		resp.Diagnostics.AddAttributeError(path.Root(argument), "Cannot upload "+what, tfkit.Sentence(err))
		return
	}
	what += " to workspace " + plan.WorkspaceID.ValueString()
	if mismatched(&resp.Diagnostics, err) || tfkit.Failed(&resp.Diagnostics, "upload", what, err) {
		return
	}
	plan.ID, plan.ContentHash = types.StringValue(uploaded.ID), types.StringValue(uploaded.Hash)
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
}

// upload reads the working directory now and not in the plan, since the same apply may change it.
func (r *versionResource) upload(ctx context.Context, plan model, code runner.Code) (runner.Uploaded, error) {
	workspace, err := r.Client.Workspaces().WithCurrentRun(ctx, plan.WorkspaceID.ValueString(), "", "")
	// The upload has the better account of a workspace that is not found.
	if err != nil && !errors.Is(err, api.ErrNotFound) {
		return runner.Uploaded{}, err
	}
	if !plan.Speculative.ValueBool() {
		if lost, err := runner.LostUpload(ctx, r.Client, workspace, code); err != nil || lost.ID != "" {
			return lost, err
		}
	}
	return runner.Upload(ctx, r.Client, plan.WorkspaceID.ValueString(), code.RunIn(workspace.WorkingDirectory), plan.Speculative.ValueBool())
}

// Read drops a version only with its workspace. Uploading an expired one again would give it a
// new ID, and so start every run that is keyed on it.
func (r *versionResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	// It is null after an import, and in state from before the argument existed.
	state.FollowSymlinks = types.BoolValue(state.FollowSymlinks.ValueBool())
	workspace, err := r.Client.Workspaces().Refresh(ctx, "", state.WorkspaceID.ValueString())
	// The current version is never archived, which saves a request.
	if err == nil && workspace.CurrentConfigurationVersionID != state.ID.ValueString() {
		var version api.ConfigurationVersion
		version, err = r.Client.ConfigurationVersions().Get(ctx, state.ID.ValueString())
		if errors.Is(err, api.ErrNotFound) || err == nil && version.Status != api.ConfigurationUploaded {
			err = nil
			resp.Diagnostics.AddWarning("Uploaded code is no longer available", fmt.Sprintf(
				"The server no longer offers the code of %s (%s), so new runs cannot use it. It stays in state, and nothing runs. "+
					"To upload it again, change its revision.", state.label(), workspace.Name))
		}
	}
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state, &resp.Diagnostics)
	}
}

// Update only records the source of a version that was imported.
func (*versionResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if plan.ContentHash.IsUnknown() && plan.hasCode() {
		hash, err := plan.code().Expecting(expectedHash(ctx, req.Config, &resp.Diagnostics)).Hash(ctx)
		if mismatched(&resp.Diagnostics, err) || tfkit.Failed(&resp.Diagnostics, "read the code of", plan.label(), err) {
			return
		}
		plan.ContentHash = types.StringValue(hash)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
}

// Delete has nothing to ask: the API cannot delete a version.
func (*versionResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

var takeover = tfkit.Takeover{
	TypeName:    typeName,
	ImportForms: []string{"ws-ID/cv-ID"},
}

func (r *versionResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	workspaceID, id := tfkit.ImportIdentity(req, "workspace_id"), given
	if parts, ok := tfkit.SplitImportID(given, 2); ok {
		workspaceID, id = parts[0], parts[1]
	}
	if !tfkit.IsID("ws-", workspaceID) || !tfkit.IsID("cv-", id) {
		tfkit.BadImportID(resp, given, takeover.ImportForms...)
		return
	}
	version, err := r.versionOf(ctx, workspaceID, id)
	if !tfkit.ImportFailed(resp, given, err, takeover.ImportForms...) {
		tfkit.Imported(ctx, resp, map[string]string{"id": id, "workspace_id": workspaceID})
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("speculative"), version.Speculative)...)
	}
}

// versionOf searches the workspace's list, because a version does not name its workspace.
func (r *versionResource) versionOf(ctx context.Context, workspaceID, id string) (api.ConfigurationVersion, error) {
	for version, err := range r.Client.ConfigurationVersions().List(ctx, workspaceID) {
		if err != nil || version.ID == id {
			return version, err
		}
	}
	return api.ConfigurationVersion{}, fmt.Errorf("workspace %s has no configuration version %s", workspaceID, id)
}
