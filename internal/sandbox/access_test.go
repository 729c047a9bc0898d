package sandbox_test

import (
	"crypto/hmac"
	"crypto/sha512"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestTeamAccessLevels(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	team := must(f.api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: new("developers")}))
	equal(t, "visibility", team.Visibility, "secret")
	options := tfe.TeamAccessAddOptions{Access: new(tfe.AccessWrite), Team: &tfe.Team{ID: team.ID}, Workspace: &tfe.Workspace{ID: w.ID}}
	grant := must(f.api.TeamAccess.Add(ctx, options))
	equal(t, "implied by write", grant.Runs == tfe.RunsPermissionApply && grant.WorkspaceLocking && !grant.RunTasks, true)
	_, err := f.api.TeamAccess.Add(ctx, options)
	refused(t, err, "already been taken")
	path := "team-workspaces/" + grant.ID
	f.expect("PATCH", path, document("team-workspaces", `"access":"read","runs":"read"`), 422, "Runs is read-only when access level is 'read'")
	f.expect("PATCH", path, document("team-workspaces", `"access":"custom","run-tasks":"true"`), 422, "not included")
	f.expect("PATCH", path, document("team-workspaces", `"access":"custom","runs":"plan"`), 200, `"runs":"plan"`)

	onProject := must(f.api.TeamProjectAccess.Add(ctx, tfe.TeamProjectAccessAddOptions{
		Access: tfe.TeamProjectAccessCustom, Team: options.Team, Project: w.Project,
		WorkspaceAccess: &tfe.TeamProjectAccessWorkspacePermissionsOptions{Move: new(true)},
	}))
	equal(t, "custom", onProject.WorkspaceAccess.WorkspaceMovePermission && !onProject.WorkspaceAccess.WorkspaceCreatePermission, true)
	onProject = must(f.api.TeamProjectAccess.Update(ctx, onProject.ID, tfe.TeamProjectAccessUpdateOptions{
		Access: new(tfe.TeamProjectAccessAdmin),
	}))
	equal(t, "implied by admin", onProject.ProjectAccess.ProjectSettingsPermission, tfe.ProjectSettingsPermissionDelete)

	check(f.api.Teams.Delete(ctx, team.ID))
	f.expect("GET", path, "", 404, "")
}

func TestNotificationVerificationAndDelivery(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	received := make(chan string, 8)
	destination := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
			return
		}
		body, signature := must(io.ReadAll(r.Body)), hmac.New(sha512.New, []byte("key"))
		signature.Write(body)
		equal(t, "signature", r.Header.Get("X-TFE-Notification-Signature"), hex.EncodeToString(signature.Sum(nil)))
		received <- string(body)
	}))
	defer destination.Close()
	w := f.scripted("app")
	options := tfe.NotificationConfigurationCreateOptions{
		Name: new("hook"), DestinationType: new(tfe.NotificationDestinationTypeGeneric), Enabled: new(true),
		URL: new(destination.URL + "/moved"), Token: new("key"), Triggers: []tfe.NotificationTriggerType{tfe.NotificationTriggerCompleted},
	}
	_, err := f.api.NotificationConfigurations.Create(ctx, w.ID, options)
	refused(t, err, "answered 307")
	equal(t, "saved after a failed verification", len(must(f.api.NotificationConfigurations.List(ctx, w.ID, nil)).Items), 0)

	options.URL = &destination.URL
	equal(t, "token", must(f.api.NotificationConfigurations.Create(ctx, w.ID, options)).Token, "")
	equal(t, "verified first", strings.Contains(<-received, `"trigger":"verification"`), true)
	f.run(w, autoApply)
	equal(t, "then notified", strings.Contains(<-received, `"run_status":"applied"`), true)
}

func TestRunTasks(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	destination := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
		}
	}))
	defer destination.Close()
	_, err := f.api.RunTasks.Create(ctx, org, tfe.RunTaskCreateOptions{Name: "scan", Category: "task", URL: destination.URL + "/absent"})
	refused(t, err, "test request")
	task := must(f.api.RunTasks.Create(ctx, org, tfe.RunTaskCreateOptions{Name: "scan", Category: "task", URL: destination.URL}))
	w := f.workspace("app")
	attached := must(f.api.WorkspaceRunTasks.Create(ctx, w.ID, tfe.WorkspaceRunTaskCreateOptions{
		EnforcementLevel: tfe.Advisory, RunTask: &tfe.RunTask{ID: task.ID},
	}))
	equal(t, "default stage", attached.Stages[0], tfe.PostPlan)
	refused(t, f.api.RunTasks.Delete(ctx, task.ID), "attached")
	check(f.api.Workspaces.DeleteByID(ctx, w.ID))
	check(f.api.RunTasks.Delete(ctx, task.ID))
}

func TestVariablePrecedence(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	addSet := func(name string, global, priority bool) string {
		set := must(f.api.VariableSets.Create(ctx, org, &tfe.VariableSetCreateOptions{Name: &name, Global: &global, Priority: &priority}))
		must(f.api.VariableSetVariables.Create(ctx, set.ID, &tfe.VariableSetVariableCreateOptions{
			Key: new("k"), Value: &name, Category: new(tfe.CategoryEnv),
		}))
		return set.ID
	}
	attach := func(id string) {
		check(f.api.VariableSets.ApplyToWorkspaces(ctx, id, &tfe.VariableSetApplyToWorkspacesOptions{Workspaces: []*tfe.Workspace{{ID: w.ID}}}))
	}
	wins := func(want string) {
		t.Helper()
		all := must(f.api.Variables.ListAll(ctx, w.ID, nil)).Items
		equal(t, "variables", len(all), 1)
		equal(t, "winner", all[0].Value, want)
	}
	addSet("global", true, false)
	wins("global")
	onProject := addSet("project", false, false)
	check(f.api.VariableSets.ApplyToProjects(ctx, onProject, tfe.VariableSetApplyToProjectsOptions{Projects: []*tfe.Project{w.Project}}))
	wins("project")
	attach(addSet("y", false, false))
	attach(addSet("x", false, false))
	attach(addSet("z", false, false))
	wins("x")
	f.variable(w, tfe.CategoryEnv, "k", "own", false)
	wins("own")
	attach(addSet("priority", false, true))
	wins("priority")
	f.expect("PATCH", "varsets/"+onProject, document("varsets", `"global":true`), 422, "conflicts")
}
