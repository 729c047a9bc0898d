package sandbox_test

import (
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// grantee is a team, with a client for its token.
type grantee struct {
	*tfe.Client
	f    *fixture
	team *tfe.Team
}

func (f *fixture) grantee(name string) grantee {
	team := must(f.api.Teams.Create(f.t.Context(), org, tfe.TeamCreateOptions{Name: &name}))
	return grantee{f.client(must(f.api.TeamTokens.Create(f.t.Context(), team.ID)).Token), f, &tfe.Team{ID: team.ID}}
}

func (g grantee) on(w *tfe.Workspace, level tfe.AccessType) grantee {
	options := tfe.TeamAccessAddOptions{Access: &level, Team: g.team, Workspace: &tfe.Workspace{ID: w.ID}}
	must(g.f.api.TeamAccess.Add(g.f.t.Context(), options))
	return g
}

func (g grantee) in(p *tfe.Project, level tfe.TeamProjectAccessType) grantee {
	options := tfe.TeamProjectAccessAddOptions{Access: level, Team: g.team, Project: &tfe.Project{ID: p.ID}}
	must(g.f.api.TeamProjectAccess.Add(g.f.t.Context(), options))
	return g
}

func TestIncludesShowOnlyWhatMayBeRead(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.scripted("app", sandbox.RunScript{Outputs: map[string]sandbox.Output{"a": {Value: "1"}}})
	f.variable(w, tfe.CategoryEnv, "k", "v", false)
	f.reach(f.run(w, autoApply), tfe.RunApplied)
	f.outputs(w)
	options := &tfe.WorkspaceReadOptions{Include: []tfe.WSIncludeOpt{"vars", tfe.WSOutputs, tfe.WSCurrentStateVer, tfe.WSProject}}
	seen := must(f.grantee("runs").on(w, tfe.AccessCustom).Workspaces.ReadByIDWithOptions(ctx, w.ID, options))
	equal(t, "variables and outputs", len(seen.Variables)+len(seen.Outputs), 0)
	equal(t, "state and project", seen.CurrentStateVersion.DownloadURL+seen.Project.Name, "")
	seen = must(f.grantee("readers").in(w.Project, tfe.TeamProjectAccessRead).Workspaces.ReadByIDWithOptions(ctx, w.ID, options))
	equal(t, "variables and outputs", len(seen.Variables)+len(seen.Outputs), 2)
	equal(t, "state and project", seen.CurrentStateVersion.DownloadURL != "" && seen.Project.Name != "", true)
}

func TestForceDeleteIsForOwners(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	admin := f.grantee("admins").on(w, tfe.AccessAdmin)
	equal(t, "by default", *must(admin.Workspaces.ReadByID(ctx, w.ID)).Permissions.CanForceDelete, false)
	refused(t, admin.Workspaces.DeleteByID(ctx, w.ID), "forbidden")
	must(f.api.Organizations.Update(ctx, org, tfe.OrganizationUpdateOptions{AllowForceDeleteWorkspaces: new(true)}))
	equal(t, "once allowed", *must(admin.Workspaces.ReadByID(ctx, w.ID)).Permissions.CanForceDelete, true)
	check(admin.Workspaces.DeleteByID(ctx, w.ID))
}

func TestRightsToCreateAndMoveWorkspaces(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w, p := f.workspace("app"), &tfe.Project{ID: must(f.api.Projects.Create(ctx, org, tfe.ProjectCreateOptions{Name: "ours"})).ID}
	team := f.grantee("movers").in(p, tfe.TeamProjectAccessAdmin).on(w, tfe.AccessAdmin)
	_, err := team.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{Name: &w.Name})
	refused(t, err, "not found")
	_, err = team.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{Name: &w.Name, Project: p})
	refused(t, err, "already been taken")
	_, err = team.Workspaces.UpdateByID(ctx, w.ID, tfe.WorkspaceUpdateOptions{Project: p})
	refused(t, err, "not found")
	must(team.Workspaces.UpdateByID(ctx, w.ID, tfe.WorkspaceUpdateOptions{Project: w.Project}))
	must(team.in(w.Project, tfe.TeamProjectAccessAdmin).Workspaces.UpdateByID(ctx, w.ID, tfe.WorkspaceUpdateOptions{Project: p}))
}

func TestRightsBetweenTwoWorkspaces(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w, other := f.workspace("app"), []*tfe.Workspace{{ID: f.workspace("other").ID}}
	admin, add := f.grantee("admins").on(w, tfe.AccessAdmin), tfe.WorkspaceAddRemoteStateConsumersOptions{Workspaces: other}
	refused(t, admin.Workspaces.AddRemoteStateConsumers(ctx, w.ID, add), "not found")
	_, err := admin.RunTriggers.Create(ctx, w.ID, tfe.RunTriggerCreateOptions{Sourceable: other[0]})
	refused(t, err, "not found")

	check(admin.on(other[0], tfe.AccessRead).Workspaces.AddRemoteStateConsumers(ctx, w.ID, add))
	replace := tfe.WorkspaceUpdateRemoteStateConsumersOptions{Workspaces: other}
	refused(t, admin.Workspaces.UpdateRemoteStateConsumers(ctx, w.ID, replace), "not found")
	trigger := must(admin.RunTriggers.Create(ctx, w.ID, tfe.RunTriggerCreateOptions{Sourceable: other[0]}))
	must(f.grantee("upstream").on(other[0], tfe.AccessRead).RunTriggers.Read(ctx, trigger.ID))
	_, err = f.grantee("strangers").RunTriggers.Read(ctx, trigger.ID)
	refused(t, err, "not found")
}

func TestPlannersNeitherApplyNorCancel(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	hold, _ := sandbox.HoldAt("planning")
	w := f.scripted("app", sandbox.RunScript{}, sandbox.RunScript{Hold: hold})
	planner, target := f.grantee("planners").on(w, tfe.AccessPlan), &tfe.Workspace{ID: w.ID}
	f.confirmable(must(planner.Runs.Create(ctx, tfe.RunCreateOptions{Workspace: target, AutoApply: new(true)})))
	plan := must(planner.Runs.Create(ctx, tfe.RunCreateOptions{Workspace: target, PlanOnly: new(true)}))
	refused(t, planner.Runs.Cancel(ctx, plan.ID, tfe.RunCancelOptions{}), "not found")
	f.SetQuirks(sandbox.Quirks{PlannersCancelPlans: true})
	equal(t, "can-cancel", must(planner.Runs.Read(ctx, plan.ID)).Permissions.CanCancel, true)
	check(planner.Runs.Cancel(ctx, plan.ID, tfe.RunCancelOptions{}))
}

func TestRightsOnVariableSets(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	maintainer, reader := f.grantee("maintainers").in(w.Project, tfe.TeamProjectAccessMaintain), f.grantee("readers").on(w, tfe.AccessRead)
	options := &tfe.VariableSetCreateOptions{Name: new("set"), Global: new(false)}
	_, err := maintainer.VariableSets.Create(ctx, org, options)
	refused(t, err, "not found")
	options.Parent = &tfe.Parent{Project: w.Project}
	set := must(maintainer.VariableSets.Create(ctx, org, options))
	equal(t, "listed before it applies", len(must(reader.VariableSets.List(ctx, org, nil)).Items), 0)
	_, err = reader.VariableSetVariables.List(ctx, set.ID, nil)
	refused(t, err, "not found")

	check(maintainer.VariableSets.ApplyToProjects(ctx, set.ID, tfe.VariableSetApplyToProjectsOptions{Projects: []*tfe.Project{w.Project}}))
	equal(t, "listed once it applies", len(must(reader.VariableSets.List(ctx, org, nil)).Items), 1)
	must(reader.VariableSetVariables.List(ctx, set.ID, nil))
	refused(t, reader.VariableSets.Delete(ctx, set.ID), "not found")
}

func TestLockOfATeam(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	writer := f.grantee("writers").on(w, tfe.AccessWrite)
	equal(t, "holder", must(writer.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{})).LockedBy.Team.ID, writer.team.ID)
	_, err := f.api.Workspaces.Unlock(ctx, w.ID)
	refused(t, err, "locked by team")
	must(writer.Workspaces.Unlock(ctx, w.ID))
}

func TestAnUploadAppliesNothingForATokenThatMayOnlyPlan(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	f.ScriptAllRuns(sandbox.RunScript{})
	w := must(f.api.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{Name: new("app"), AutoApply: new(true)}))
	planner := f.client(f.NewToken(sandbox.PlanToken))
	cv := must(planner.ConfigurationVersions.Create(ctx, w.ID, tfe.ConfigurationVersionCreateOptions{}))
	check(planner.ConfigurationVersions.UploadTarGzip(ctx, cv.UploadURL, archive(nil)))
	f.eventually("a run that waits for confirmation", func() bool {
		current := must(f.api.Workspaces.ReadByID(ctx, w.ID)).CurrentRun
		return current != nil && must(f.api.Runs.Read(ctx, current.ID)).Actions.IsConfirmable
	})
}
