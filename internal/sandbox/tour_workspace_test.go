package sandbox_test

import (
	"io"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

var _ = registerTour((*fixture).tourWorkspaces)

func (f *fixture) tourWorkspaces() {
	api, ctx := f.api, f.t.Context()
	f.AddRepository("acme/app", map[string]string{"main.tf": "", "README.md": "# App"})
	pool := must(api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("pool")}))
	p := must(api.Projects.Create(ctx, org, tfe.ProjectCreateOptions{Name: "tagged", TagBindings: []*tfe.TagBinding{{Key: "inherited"}}}))
	w := must(api.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{
		Name: new("full"), Project: &tfe.Project{ID: p.ID}, TagBindings: tags, Tags: []*tfe.Tag{{Name: "flat"}},
		ExecutionMode: new("agent"), AgentPoolID: &pool.ID,
		VCSRepo:         &tfe.VCSRepoOptions{Identifier: new("acme/app"), GHAInstallationID: new(f.GitHubAppInstallationID())},
		TriggerPatterns: []string{"*.tf"}, SourceName: new("tool"), AutoDestroyAt: tfe.NullableTime(time.Now()),
	}))
	other := []*tfe.Workspace{{ID: f.workspace("other").ID}}
	path := "workspaces/" + w.ID
	f.eventually("ingress", func() bool {
		w = must(api.Workspaces.ReadByID(ctx, w.ID))
		return w.CurrentConfigurationVersion != nil
	})
	f.get("configuration-versions/" + w.CurrentConfigurationVersion.ID + "/ingress-attributes")
	equal(f.t, "readme", string(must(io.ReadAll(must(api.Workspaces.Readme(ctx, w.ID))))), "# App")
	f.expect("POST", "projects/"+p.ID+"/relationships/workspaces", linkage("workspaces", other[0].ID), 204, "")
	f.tourDeprecatedVariables(w)
	must(api.Workspaces.Update(ctx, org, "full", tfe.WorkspaceUpdateOptions{AutoDestroyAt: tfe.NullTime()}))
	must(api.Workspaces.RemoveVCSConnectionByID(ctx, w.ID))
	f.tourBindings(path)
	check(api.Workspaces.AddTags(ctx, w.ID, tfe.WorkspaceAddTagsOptions{Tags: []*tfe.Tag{{Name: "more"}}}))
	must(api.Workspaces.ListTags(ctx, w.ID, &tfe.WorkspaceTagListOptions{ListOptions: page}))
	check(api.Workspaces.RemoveTags(ctx, w.ID, tfe.WorkspaceRemoveTagsOptions{Tags: []*tfe.Tag{{Name: "more"}}}))

	v := f.variable(w, tfe.CategoryEnv, "k", "v", false)
	must(api.Variables.Update(ctx, w.ID, v.ID, tfe.VariableUpdateOptions{Sensitive: new(true)}))
	f.expect("PATCH", path+"/relationships/vars", `{"data":[{"type":"vars","id":"`+v.ID+`","attributes":{"description":"bulk"}}]}`, 204, "")
	f.expect("GET", path+"/vars/"+v.ID, "", 200, "bulk")
	must(api.Variables.List(ctx, w.ID, &tfe.VariableListOptions{ListOptions: page}))
	f.get(path+"/vars/"+v.ID, path+"/all-vars", "organizations/sandbox/workspaces/full?include=effective_tag_bindings,vars,project,agent_pool")
	must(api.Workspaces.List(ctx, org, &tfe.WorkspaceListOptions{
		ListOptions: page, Include: []tfe.WSIncludeOpt{tfe.WSEffectiveTagBindings, "vars"},
	}))
	must(api.Workspaces.List(ctx, org, &tfe.WorkspaceListOptions{
		Search: "f", WildcardName: "f*", Tags: "flat", ExcludeTags: "x", ProjectID: p.ID, TagBindings: tags,
	}))
	check(api.Variables.Delete(ctx, w.ID, v.ID))
	check(api.Workspaces.DeleteAllTagBindings(ctx, w.ID))

	check(api.Workspaces.AddRemoteStateConsumers(ctx, w.ID, tfe.WorkspaceAddRemoteStateConsumersOptions{Workspaces: other}))
	check(api.Workspaces.UpdateRemoteStateConsumers(ctx, w.ID, tfe.WorkspaceUpdateRemoteStateConsumersOptions{Workspaces: other}))
	f.expect("GET", path+"/relationships/remote-state-consumers?show_only_configured=true&page[size]=100", "", 200, other[0].ID)
	check(api.Workspaces.RemoveRemoteStateConsumers(ctx, w.ID, tfe.WorkspaceRemoveRemoteStateConsumersOptions{Workspaces: other}))

	key := must(api.SSHKeys.Create(ctx, org, tfe.SSHKeyCreateOptions{Name: new("key"), Value: new("text")}))
	must(api.SSHKeys.Update(ctx, key.ID, tfe.SSHKeyUpdateOptions{Name: new("renamed")}))
	equal(f.t, "SSH key", must(api.Workspaces.AssignSSHKey(ctx, w.ID, tfe.WorkspaceAssignSSHKeyOptions{SSHKeyID: &key.ID})).SSHKey.ID, key.ID)
	equal(f.t, "SSH key", must(api.Workspaces.UnassignSSHKey(ctx, w.ID)).SSHKey, nil)
	f.get("ssh-keys/"+key.ID, "organizations/sandbox/ssh-keys?page[size]=100")
	check(api.SSHKeys.Delete(ctx, key.ID))

	trigger := must(api.RunTriggers.Create(ctx, w.ID, tfe.RunTriggerCreateOptions{Sourceable: other[0]}))
	must(api.RunTriggers.List(ctx, w.ID, &tfe.RunTriggerListOptions{
		ListOptions: page, RunTriggerType: tfe.RunTriggerInbound,
		Include: []tfe.RunTriggerIncludeOpt{tfe.RunTriggerWorkspace, tfe.RunTriggerSourceable},
	}))
	f.get("run-triggers/" + trigger.ID + "?include=workspace,sourceable")
	check(api.RunTriggers.Delete(ctx, trigger.ID))

	must(api.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{Reason: new("why")}))
	must(api.Workspaces.ForceUnlock(ctx, w.ID))
	check(api.Workspaces.DeleteByID(ctx, w.ID))
	check(api.Workspaces.SafeDeleteByID(ctx, other[0].ID))
	check(api.Workspaces.Delete(ctx, org, f.workspace("brief").Name))
	check(api.Workspaces.SafeDelete(ctx, org, f.workspace("brief").Name))
}

func linkage(kind, id string) string { return `{"data":[{"type":"` + kind + `","id":"` + id + `"}]}` }

func (f *fixture) tourDeprecatedVariables(w *tfe.Workspace) {
	f.expect("POST", "vars", `{"data":{"type":"vars","attributes":{"key":"old","category":"env"},`+
		`"relationships":{"workspace":{"data":{"type":"workspaces","id":"`+w.ID+`"}}}}}`, 201, "")
	id := must(f.api.Variables.List(f.t.Context(), w.ID, nil)).Items[0].ID
	f.expect("PATCH", "vars/"+id, document("vars", `"value":"changed"`), 200, "")
	f.expect("GET", "vars", "", 200, "changed")
	f.expect("GET", "vars?filter[organization][name]=sandbox&filter[workspace][name]="+w.Name, "", 200, id)
	f.expect("DELETE", "vars/"+id, "", 204, "")
}
