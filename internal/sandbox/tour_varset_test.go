package sandbox_test

import (
	tfe "github.com/hashicorp/go-tfe"
)

var _ = registerTour((*fixture).tourVariableSets)

func (f *fixture) tourVariableSets() {
	api, ctx, w := f.api, f.t.Context(), f.workspace("integrated")
	workspaces, projects := []*tfe.Workspace{{ID: w.ID}}, []*tfe.Project{w.Project}
	set := must(api.VariableSets.Create(ctx, org, &tfe.VariableSetCreateOptions{
		Name: new("set"), Global: new(false), Parent: &tfe.Parent{Project: w.Project},
	}))
	must(api.VariableSets.Update(ctx, set.ID, &tfe.VariableSetUpdateOptions{Priority: new(true)}))
	check(api.VariableSets.ApplyToWorkspaces(ctx, set.ID, &tfe.VariableSetApplyToWorkspacesOptions{Workspaces: workspaces}))
	check(api.VariableSets.ApplyToProjects(ctx, set.ID, tfe.VariableSetApplyToProjectsOptions{Projects: projects}))
	v := must(api.VariableSetVariables.Create(ctx, set.ID, &tfe.VariableSetVariableCreateOptions{
		Key: new("k"), Category: new(tfe.CategoryEnv),
	}))
	must(api.VariableSetVariables.Update(ctx, set.ID, v.ID, &tfe.VariableSetVariableUpdateOptions{Value: new("v")}))
	path := "varsets/" + set.ID
	f.get(path+"?include=vars", path+"/relationships/vars?page[size]=100", path+"/relationships/vars/"+v.ID,
		"organizations/sandbox/varsets?q=set&page[size]=100", "workspaces/"+w.ID+"/varsets", "projects/"+w.Project.ID+"/varsets")
	f.expect("GET", "organizations/sandbox/varsets?scope=owned", "", 200, `"data":[]`)
	f.expect("GET", "organizations/sandbox/varsets?filter[global]=false", "", 200, set.ID)
	check(api.VariableSetVariables.Delete(ctx, set.ID, v.ID))
	check(api.VariableSets.RemoveFromWorkspaces(ctx, set.ID, &tfe.VariableSetRemoveFromWorkspacesOptions{Workspaces: workspaces}))
	check(api.VariableSets.RemoveFromProjects(ctx, set.ID, tfe.VariableSetRemoveFromProjectsOptions{Projects: projects}))
	check(api.VariableSets.Delete(ctx, set.ID))
}
