package sandbox_test

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/conformance"
)

var openAPI = sync.OnceValue(func() *conformance.Document { return must(conformance.Load(os.Getenv("HCPTF_OPENAPI"))) })

// TestEveryRoute drives each route to a success, through go-tfe wherever it has a call.
func TestEveryRoute(t *testing.T) {
	t.Parallel()
	f := start(t, sandbox.Options{ForceCancelDelay: time.Nanosecond})
	f.tourOrganization()
	f.tourWorkspaces()
	f.tourAccess()
	f.tourIntegrations()
	f.tourRuns()
	f.tourState()
	requests := f.Requests()

	for _, route := range f.Routes() {
		pattern := regexp.MustCompile("^" + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(route, "[^/]+") + "$")
		if !slices.ContainsFunc(requests, func(r sandbox.Request) bool { return r.Status < 400 && pattern.MatchString(r.Method+" "+r.Path) }) {
			t.Errorf("no request to %s succeeded", route)
		}
	}
	t.Run("conforms to the OpenAPI document", func(t *testing.T) {
		if os.Getenv("HCPTF_OPENAPI") == "" {
			t.Skip("set HCPTF_OPENAPI to the path of HCP Terraform's OpenAPI document")
		}
		for _, r := range requests {
			if err := openAPI().Check(r); err != nil {
				t.Error(err)
			}
		}
	})
}

func (f *fixture) get(paths ...string) {
	f.t.Helper()
	for _, path := range paths {
		f.expect("GET", path, "", 200, "")
	}
}

var (
	page = tfe.ListOptions{PageNumber: 1, PageSize: 100}
	tags = []*tfe.TagBinding{{Key: "env", Value: "dev"}}
)

func (f *fixture) tourOrganization() {
	api, ctx := f.api, f.t.Context()
	equal(f.t, "discovery", f.log("https://" + f.Hostname() + "/.well-known/terraform.json")[:12], `{"state.v2":`)
	f.get("users/"+must(api.Users.ReadCurrent(ctx)).ID, "organizations", "organizations/sandbox?include=default_project")
	f.expect("GET", "organizations/absent", "", 404, "")
	must(api.Organizations.ReadEntitlements(ctx, org))

	pool := must(api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("pool"), OrganizationScoped: new(true)}))
	must(api.Organizations.Update(ctx, org, tfe.OrganizationUpdateOptions{
		DefaultExecutionMode: new("agent"), DefaultAgentPool: &tfe.AgentPool{ID: pool.ID},
	}))
	must(api.Organizations.Update(ctx, org, tfe.OrganizationUpdateOptions{DefaultExecutionMode: new("remote")}))
	p := must(api.Projects.Create(ctx, org, tfe.ProjectCreateOptions{
		Name: "platform", TagBindings: tags, DefaultExecutionMode: new("agent"), DefaultAgentPoolID: &pool.ID,
		SettingOverwrites: &tfe.ProjectSettingOverwrites{ExecutionMode: new(true), AgentPool: new(true)},
	}))
	must(api.Projects.Update(ctx, p.ID, tfe.ProjectUpdateOptions{Description: new("text")}))
	include := []tfe.ProjectIncludeOpt{tfe.ProjectEffectiveTagBindings}
	must(api.Projects.List(ctx, org, &tfe.ProjectListOptions{
		ListOptions: page, Name: "platform", Query: "p", TagBindings: tags, Include: include,
	}))
	must(api.Projects.ReadWithOptions(ctx, p.ID, tfe.ProjectReadOptions{Include: include}))
	f.tourBindings("projects/" + p.ID)
	check(api.Projects.DeleteAllTagBindings(ctx, p.ID))
	must(api.AgentPools.UpdateAllowedProjects(ctx, pool.ID, tfe.AgentPoolAllowedProjectsUpdateOptions{
		AllowedProjects: []*tfe.Project{{ID: p.ID}},
	}))
	must(api.AgentPools.List(ctx, org, &tfe.AgentPoolListOptions{ListOptions: page, Query: "pool"}))
	check(api.Projects.Delete(ctx, p.ID))

	token := must(api.AgentTokens.Create(ctx, pool.ID, tfe.AgentTokenCreateOptions{Description: new("agent")}))
	f.get("agent-pools/"+pool.ID, "agent-pools/"+pool.ID+"/agents", "agent-pools/"+pool.ID+
		"/authentication-tokens?page[size]=100", "authentication-tokens/"+token.ID)
	check(api.AgentTokens.Delete(ctx, token.ID))
	check(api.AgentPools.Delete(ctx, pool.ID))
}

func (f *fixture) tourBindings(owner string) {
	const body = `{"data":[{"type":"tag-bindings","attributes":{"key":"a","value":"b"}}]}`
	f.expect("PATCH", owner+"/relationships/tag-bindings", body, 204, "")
	f.expect("POST", owner+"/relationships/tag-bindings", body, 204, "")
	f.expect("PATCH", owner+"/tag-bindings", body, 200, `"key":"a"`)
	f.get(owner+"/tag-bindings", owner+"/relationships/tag-bindings", owner+"/effective-tag-bindings")
}

func (f *fixture) tourWorkspaces() {
	api, ctx := f.api, f.t.Context()
	f.AddRepository("acme/app", map[string]string{"main.tf": ""})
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

func (f *fixture) tourAccess() {
	api, ctx, w := f.api, f.t.Context(), f.workspace("shared")
	team := &tfe.Team{ID: must(api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: new("team")})).ID}
	must(api.Teams.Update(ctx, team.ID, tfe.TeamUpdateOptions{Visibility: new("organization")}))
	must(api.Teams.List(ctx, org, &tfe.TeamListOptions{ListOptions: page, Names: []string{"team"}, Query: "t"}))
	member := must(api.OrganizationMemberships.Create(ctx, org, tfe.OrganizationMembershipCreateOptions{Email: new("a@example.com")}))
	check(api.TeamMembers.Add(ctx, team.ID, tfe.TeamMemberAddOptions{OrganizationMembershipIDs: []string{member.ID}}))
	f.get("teams/"+team.ID, "organization-memberships/"+member.ID, "organizations/sandbox/organization-memberships?include=user")
	check(api.TeamMembers.Remove(ctx, team.ID, tfe.TeamMemberRemoveOptions{OrganizationMembershipIDs: []string{member.ID}}))

	n := must(api.NotificationConfigurations.Create(ctx, w.ID, tfe.NotificationConfigurationCreateOptions{
		Name: new("mail"), DestinationType: new(tfe.NotificationDestinationTypeEmail), Enabled: new(true),
		EmailUsers: []*tfe.User{{ID: member.User.ID}},
	}))
	must(api.NotificationConfigurations.Update(ctx, n.ID, tfe.NotificationConfigurationUpdateOptions{
		Triggers: []tfe.NotificationTriggerType{"run:errored"},
	}))
	must(api.NotificationConfigurations.Verify(ctx, n.ID))
	f.get("notification-configurations/"+n.ID, "workspaces/"+w.ID+"/notification-configurations?page[size]=100")
	check(api.NotificationConfigurations.Delete(ctx, n.ID))
	check(api.OrganizationMemberships.Delete(ctx, member.ID))

	onWorkspace := must(api.TeamAccess.Add(ctx, tfe.TeamAccessAddOptions{
		Access: new(tfe.AccessRead), Team: team, Workspace: &tfe.Workspace{ID: w.ID},
	}))
	must(api.TeamAccess.Update(ctx, onWorkspace.ID, tfe.TeamAccessUpdateOptions{Access: new(tfe.AccessCustom), RunTasks: new(true)}))
	must(api.TeamAccess.List(ctx, &tfe.TeamAccessListOptions{ListOptions: page, WorkspaceID: w.ID}))
	onProject := must(api.TeamProjectAccess.Add(ctx, tfe.TeamProjectAccessAddOptions{
		Access: tfe.TeamProjectAccessRead, Team: team, Project: w.Project,
	}))
	must(api.TeamProjectAccess.Update(ctx, onProject.ID, tfe.TeamProjectAccessUpdateOptions{Access: new(tfe.TeamProjectAccessWrite)}))
	must(api.TeamProjectAccess.List(ctx, tfe.TeamProjectAccessListOptions{ListOptions: page, ProjectID: w.Project.ID}))
	f.get("team-workspaces/"+onWorkspace.ID, "team-projects/"+onProject.ID)
	check(api.TeamAccess.Remove(ctx, onWorkspace.ID))
	check(api.TeamProjectAccess.Remove(ctx, onProject.ID))
	check(api.Teams.Delete(ctx, team.ID))
}

func (f *fixture) tourIntegrations() {
	api, ctx, w := f.api, f.t.Context(), f.workspace("integrated")
	task := must(api.RunTasks.Create(ctx, org, tfe.RunTaskCreateOptions{
		Name: "scan", Category: "task", URL: f.destination(), HMACKey: new("key"),
	}))
	must(api.RunTasks.Update(ctx, task.ID, tfe.RunTaskUpdateOptions{Description: new("text")}))
	attached := must(api.WorkspaceRunTasks.Create(ctx, w.ID, tfe.WorkspaceRunTaskCreateOptions{
		EnforcementLevel: tfe.Advisory, RunTask: &tfe.RunTask{ID: task.ID},
	}))
	must(api.WorkspaceRunTasks.Update(ctx, w.ID, attached.ID, tfe.WorkspaceRunTaskUpdateOptions{Stages: &[]tfe.Stage{tfe.PrePlan}}))
	f.get("tasks/"+task.ID, "organizations/sandbox/tasks?page[size]=100", "workspaces/"+w.ID+
		"/tasks?page[size]=100", "workspaces/"+w.ID+"/tasks/"+attached.ID)
	check(api.WorkspaceRunTasks.Delete(ctx, w.ID, attached.ID))
	check(api.RunTasks.Delete(ctx, task.ID))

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
	check(api.VariableSetVariables.Delete(ctx, set.ID, v.ID))
	check(api.VariableSets.RemoveFromWorkspaces(ctx, set.ID, &tfe.VariableSetRemoveFromWorkspacesOptions{Workspaces: workspaces}))
	check(api.VariableSets.RemoveFromProjects(ctx, set.ID, tfe.VariableSetRemoveFromProjectsOptions{Projects: projects}))
	check(api.VariableSets.Delete(ctx, set.ID))
}

func (f *fixture) tourRuns() {
	api, ctx := f.api, f.t.Context()
	hold, _ := sandbox.HoldAt("planning")
	w := f.scripted("running",
		sandbox.RunScript{
			AfterPlan: []string{"post_plan_awaiting_decision", "policy_override"}, FailedPolicy: "strict",
			Outputs: map[string]sandbox.Output{"a": {Value: `[1]`}},
		},
		sandbox.RunScript{Hold: hold, IgnoreCancel: true})
	old := must(api.ConfigurationVersions.List(ctx, w.ID, &tfe.ConfigurationVersionListOptions{ListOptions: page})).Items[0]
	cv := f.upload(w, archive(nil))
	must(api.ConfigurationVersions.Download(ctx, cv.ID))
	check(api.ConfigurationVersions.Archive(ctx, old.ID))

	r := f.run(w, tfe.RunCreateOptions{
		ConfigurationVersion: &tfe.ConfigurationVersion{ID: cv.ID}, Message: new("text"), AutoApply: new(false),
		TargetAddrs: []string{"a.b"}, Variables: []*tfe.RunVariable{{Key: "a", Value: "1"}},
	})
	stage := f.reach(r, tfe.RunPostPlanAwaitingDecision).TaskStages[0].ID
	f.get("task-stages/"+stage+"?include=task_results", "runs/"+r.ID+"/task-stages")
	evaluation := must(api.PolicyEvaluations.List(ctx, stage, nil)).Items[0].ID
	equal(f.t, "the failed policy", must(api.PolicySetOutcomes.List(ctx, evaluation, nil)).Items[0].Outcomes[2].PolicyName, "strict")
	must(api.TaskStages.Override(ctx, stage, tfe.TaskStageOverrideOptions{Comment: new("why")}))
	policy := f.reach(r, tfe.RunPolicyOverride).PolicyChecks[0].ID
	f.get("policy-checks/"+policy, "policy-checks/"+policy+"/output", "runs/"+r.ID+"/policy-checks")
	must(api.PolicyChecks.Override(ctx, policy))
	f.confirmable(r)
	check(api.Runs.Apply(ctx, r.ID, tfe.RunApplyOptions{Comment: new("go")}))
	f.reach(r, tfe.RunApplied)
	run, plan := "runs/"+r.ID, "plans/"+r.Plan.ID
	f.get(run+"/plan", run+"/apply", run+"/plan/json-output", run+"/run-events", run+
		"/configuration-version", run+"?include=workspace,task_stages",
		plan, plan+"/json-output", plan+"/json-output-redacted", "applies/"+
			r.Apply.ID, "organizations/sandbox/runs/queue", "organizations/sandbox/capacity")
	f.outputs(w)
	must(api.Comments.Create(ctx, r.ID, tfe.CommentCreateOptions{Body: "seen"}))
	equal(f.t, "comments", len(must(api.Comments.List(ctx, r.ID)).Items), 2)
	f.tourAssessment(w)
	f.get("workspaces/" + w.ID + "?include=current_run.plan,outputs,current_state_version,current_configuration_version")
	must(api.Runs.List(ctx, w.ID, &tfe.RunListOptions{
		ListOptions: page, Operation: "plan_and_apply,plan_only", Status: "applied", Search: "text",
	}))
	must(api.Runs.ListForOrganization(ctx, org, &tfe.RunListForOrganizationOptions{
		ListOptions: page, StatusGroup: "final", AgentPoolNames: "pool",
	}))
	must(api.Runs.ListForOrganization(ctx, org, &tfe.RunListForOrganizationOptions{
		WorkspaceNames: "running", Include: []tfe.RunIncludeOpt{tfe.RunWorkspace},
	}))

	r = f.reach(f.run(w, autoApply), tfe.RunPlanning)
	check(api.Runs.Cancel(ctx, r.ID, tfe.RunCancelOptions{}))
	check(api.Runs.ForceCancel(ctx, r.ID, tfe.RunForceCancelOptions{}))
	f.reach(r, tfe.RunCanceled)
	ahead, behind := f.run(w, tfe.RunCreateOptions{}), f.run(w, tfe.RunCreateOptions{})
	f.confirmable(ahead)
	check(api.Runs.ForceExecute(ctx, behind.ID))
	f.reach(ahead, tfe.RunDiscarded)
	f.confirmable(behind)
	check(api.Runs.Discard(ctx, behind.ID, tfe.RunDiscardOptions{}))
}

func (f *fixture) tourAssessment(w *tfe.Workspace) {
	path := "workspaces/" + w.ID
	f.expect("POST", path+"/actions/assess", "", 409, "not enabled")
	must(f.api.Workspaces.UpdateByID(f.t.Context(), w.ID, tfe.WorkspaceUpdateOptions{AssessmentsEnabled: new(true)}))
	f.ScriptAssessment(w.Name, sandbox.RunScript{Changes: &sandbox.Changes{Change: 2}})
	f.expect("POST", path+"/actions/assess", "", 200, "")
	var result struct{ Data struct{ ID string } }
	for result.Data.ID == "" {
		_ = must(f.api.NewRequest("GET", path+"/current-assessment-result", nil)).DoJSON(f.t.Context(), &result)
	}
	f.expect("GET", "assessment-results/"+result.Data.ID, "", 200, `"resources-drifted":2`)
	f.get("assessment-results/"+result.Data.ID+"/json-output", path+"?include=current_assessment_result")
}

func stateOptions(serial int64) (tfe.StateVersionCreateOptions, []byte) {
	raw := fmt.Appendf(nil, `{"version":4,"serial":%d,"lineage":"a","outputs":{"o":{"value":"v","type":"string"}}}`, serial)
	return tfe.StateVersionCreateOptions{Serial: &serial, Lineage: new("a"), MD5: new(fmt.Sprintf("%x", md5.Sum(raw)))}, raw
}

func (f *fixture) tourState() {
	api, ctx, w := f.api, f.t.Context(), f.workspace("stateful")
	options, raw := stateOptions(1)
	options.State = new(base64.StdEncoding.EncodeToString(raw))
	must(api.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{}))
	sv := must(api.StateVersions.Create(ctx, w.ID, options))
	must(api.Workspaces.Unlock(ctx, w.ID))
	equal(f.t, "state", string(must(api.StateVersions.Download(ctx, sv.DownloadURL))), string(raw))
	must(api.StateVersions.List(ctx, &tfe.StateVersionListOptions{ListOptions: page, Organization: org, Workspace: w.Name}))
	f.get("state-version-outputs/"+f.outputs(w)["o"].ID, "state-versions/"+sv.ID+"?include=outputs",
		"state-versions/"+sv.ID+"/outputs?page[size]=100")
}
