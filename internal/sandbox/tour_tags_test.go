package sandbox_test

import (
	tfe "github.com/hashicorp/go-tfe"
)

var _ = registerTour((*fixture).tourTags)

func (f *fixture) tourTags() {
	api, ctx := f.api, f.t.Context()
	first, second := f.workspace("first"), f.workspace("second")
	check(api.Workspaces.AddTags(ctx, first.ID, tfe.WorkspaceAddTagsOptions{Tags: []*tfe.Tag{{Name: "shared"}}}))
	id := must(api.OrganizationTags.List(ctx, org, nil)).Items[0].ID
	check(api.OrganizationTags.AddWorkspaces(ctx, id, tfe.AddWorkspacesToTagOptions{WorkspaceIDs: []string{second.ID}}))
	f.expect("GET", "organizations/sandbox/tags?q=sha", "", 200, `"instance-count":2`)
	f.expect("GET", "organizations/sandbox/tags?filter[exclude][taggable][id]="+first.ID, "", 200, `"data":[]`)
	check(api.OrganizationTags.Delete(ctx, org, tfe.OrganizationTagsDeleteOptions{IDs: []string{id}}))
	f.expect("GET", "workspaces/"+second.ID, "", 200, `"tag-names":[]`)

	for _, path := range []string{"reserved-tags/", "reserved-tag-keys/"} {
		path += must(api.ReservedTagKeys.Create(ctx, org, tfe.ReservedTagKeyCreateOptions{Key: "env"})).ID
		f.expect("PATCH", path, document("reserved-tag-keys", `"key":"stage"`), 200, "")
		f.expect("GET", "organizations/sandbox/reserved-tag-keys", "", 200, `"key":"stage"`)
		f.expect("DELETE", path, "", 204, "")
	}
}
