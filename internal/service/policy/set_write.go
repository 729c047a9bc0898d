package policy

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var (
	policyList       = tfkit.ExclusiveList{Argument: "policy_ids", Noun: "policies"}
	workspaceList    = tfkit.ExclusiveList{Argument: "workspace_ids", Noun: "workspaces"}
	sharedWorkspaces = tfkit.SharedList{
		Noun: workspaceList.Noun, Whole: workspaceList.Argument + " of " + setType, Single: "hcptf_workspace_policy_set",
	}
)

// setWrite brings one set into line with a plan.
type setWrite struct {
	client   *api.Client
	plan     setModel
	warnings *diag.Diagnostics
	// movedSlug is the checksum of what hashicorp/tfe uploaded, in the first update after a move.
	movedSlug string
}

// create returns what there is of the set even after an error.
func (w setWrite) create(ctx context.Context) (setModel, error) {
	if err := w.checkFolder(ctx); err != nil {
		return setModel{}, err
	}
	set, err := w.client.PolicySets().Create(ctx, w.plan.Organization.ValueString(), api.NewPolicySet{
		PolicySetChange: w.plan.changeFrom(setModel{}), Kind: w.plan.Kind.ValueString(),
		PolicyIDs: tfkit.Strings(w.plan.PolicyIDs), WorkspaceIDs: tfkit.Strings(w.plan.WorkspaceIDs),
	})
	if err != nil {
		return setModel{}, err
	}
	return w.code(ctx, w.plan.observed(set), setModel{})
}

// adopt takes over an existing set. No plan has shown its members, so none is removed yet.
func (w setWrite) adopt(ctx context.Context, id string) (before, after setModel, err error) {
	set, err := w.client.PolicySets().Get(ctx, id)
	if err != nil {
		return before, after, err
	}
	before = w.plan.observed(set)
	wanted := w.plan
	if wanted.PolicyIDs.IsUnknown() {
		wanted.PolicyIDs = types.SetNull(types.StringType)
	}
	obstacles := w.plan.obstacles(wanted, before)
	if !before.Kind.Equal(w.plan.Kind) {
		obstacles = append(obstacles, "kind")
	}
	if len(obstacles) > 0 {
		return before, after, fmt.Errorf("%s cannot take the configured %s without being replaced. Import it, delete it, or choose another name",
			id, strings.Join(obstacles, " and "))
	}
	unshown := before
	unshown.PolicyIDs, unshown.WorkspaceIDs = types.SetNull(types.StringType), types.SetNull(types.StringType)
	after, err = w.update(ctx, unshown)
	return before, after, err
}

// update makes the set that prior describes match the plan. The scope widens last, so that no new workspace meets old policies.
func (w setWrite) update(ctx context.Context, prior setModel) (_ setModel, err error) {
	if err := w.checkFolder(ctx); err != nil {
		return prior, err
	}
	id, sets := prior.ID.ValueString(), w.client.PolicySets()
	var set api.PolicySet
	if change := w.plan.changeFrom(prior); tfkit.IsEmpty(change) {
		set, err = sets.Get(ctx, id)
	} else {
		set, err = sets.Update(ctx, id, change)
	}
	if err != nil {
		return prior, err
	}
	// Starting from prior's upload tells whether that is still the newest.
	current := w.plan
	current.ContentHash, current.VersionID = prior.ContentHash, prior.VersionID
	if current, err = w.code(ctx, current.observed(set), prior); err != nil {
		return prior, err
	}
	if current.PolicyIDs, err = w.members(ctx, id, policyList, sets.Policies(), set.PolicyIDs, prior.PolicyIDs, w.plan.PolicyIDs); err != nil {
		return prior, err
	}
	current.WorkspaceIDs, err = w.members(ctx, id, workspaceList, sets.Workspaces(), set.WorkspaceIDs, prior.WorkspaceIDs, w.plan.WorkspaceIDs)
	return current, err
}

// members starts from the present ones and not from state, which may list one that this apply has deleted.
func (w setWrite) members(
	ctx context.Context, id string, list tfkit.ExclusiveList, calls api.PolicySetMembers, present []string, shown, wanted types.Set,
) (types.Set, error) {
	if wanted.IsUnknown() || wanted.Equal(shown) {
		return tfkit.StringSet(present), nil
	}
	add, remove := list.Changes(w.client, id, present, shown, wanted, w.warnings)
	if err := calls.Change(ctx, id, add, remove); err != nil {
		return shown, fmt.Errorf("setting %s: %w", list.Argument, err)
	}
	return wanted, nil
}

// checkFolder comes before any write, so that a wrong path changes nothing on the server.
func (w setWrite) checkFolder(ctx context.Context) error {
	if w.plan.SourceDir.IsNull() {
		return nil
	}
	if _, err := w.plan.code().Hash(ctx); err != nil {
		return fmt.Errorf("reading source_dir %s: %w", w.plan.SourceDir, err)
	}
	return nil
}

// code uploads the folder or waits for the repository, so that a run which follows is checked by the new policies.
func (w setWrite) code(ctx context.Context, current, prior setModel) (setModel, error) {
	if w.plan.SourceDir.IsNull() {
		current.ContentHash = types.StringNull()
		if !w.plan.VCSRepo.IsNull() && w.plan.refetches(prior) {
			current.VersionID = w.awaitFetch(ctx, current)
		}
		return current, nil
	}
	if tfkit.IsSet(current.ContentHash) {
		if hash, _ := w.plan.code().Hash(ctx); hash == current.ContentHash.ValueString() { // The upload reports any error.
			return current, nil
		}
	}
	if tfkit.IsSet(current.VersionID) && isSlugOf(w.movedSlug, w.plan.SourceDir.ValueString()) {
		hash, err := w.plan.code().Hash(ctx)
		current.ContentHash = types.StringValue(hash)
		return current, err
	}
	uploaded, err := runner.UploadPolicies(ctx, w.client, current.ID.ValueString(), w.plan.code())
	if err != nil {
		return current, fmt.Errorf("uploading source_dir %s: %w.\n\nRuns keep to any earlier version. The next apply uploads again",
			w.plan.SourceDir, err)
	}
	current.ContentHash, current.VersionID = types.StringValue(uploaded.Hash), types.StringValue(uploaded.ID)
	return current, nil
}

// awaitFetch only warns: the settings are in place, and it is a push that mends the repository.
func (w setWrite) awaitFetch(ctx context.Context, current setModel) (versionID types.String) {
	set, err := w.client.PolicySets().Get(ctx, current.ID.ValueString())
	if err == nil && set.NewestVersionID != "" {
		current.VersionID = types.StringValue(set.NewestVersionID)
		err = w.client.PolicySetVersions().Await(ctx, set.NewestVersionID)
	}
	if err != nil {
		w.warnings.AddAttributeWarning(path.Root("vcs_repo"), "The repository's policies are not in force in "+current.label(),
			tfkit.Sentence(err)+" Until a fetch succeeds, runs are checked by any earlier version, or by none. "+
				"Check vcs_repo and policies_path.")
	}
	return current.VersionID
}
