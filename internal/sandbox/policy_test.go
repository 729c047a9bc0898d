package sandbox_test

import (
	"fmt"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestPolicyKeepsItsTextAndTakesTheDeprecatedLevel(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	p := must(f.api.Policies.Create(ctx, org, tfe.PolicyCreateOptions{
		Name: new("limits"), Enforce: []*tfe.EnforcementOptions{{Path: new("limits.sentinel"), Mode: new(tfe.EnforcementSoft)}},
	}))
	equal(t, "before the upload", fmt.Sprint(p.EnforcementLevel, len(p.Enforce)), "soft-mandatory0") //nolint:staticcheck // For old clients.
	path := "policies/" + p.ID
	f.expect("GET", path+"/download", "", 404, "")
	const text = "\ufeffmain = rule { true }\r\n"
	check(f.api.Policies.Upload(ctx, p.ID, []byte(text)))
	equal(t, "text", string(must(f.api.Policies.Download(ctx, p.ID))), text)
	f.expect("PUT", path+"/upload", strings.Repeat("x", 10<<20+1), 413, "")
	f.expect("PATCH", path, document("policies", `"enforcement-level":"mandatory"`), 422, "not included")
	f.expect("PATCH", path, document("policies", `"enforce":[{"path":"other","mode":"advisory"}]`), 200, `"mode":"hard-mandatory"`)
	f.expect("POST", "organizations/sandbox/policies",
		document("policies", `"name":"a","kind":"opa","enforcement-level":"advisory"`), 422, "Query")
}

func TestPolicySetRules(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w, p := f.workspace("app"), f.policy("limits", tfe.EnforcementSoft, "")
	set := f.policySet("set", tfe.PolicySetCreateOptions{Overridable: new(true), PolicyToolVersion: new("0.40.0")}, p)
	equal(t, "what only an agent has", set.Overridable == nil && set.PolicyToolVersion == "", true)
	workspaces := []*tfe.Workspace{{ID: w.ID}}
	refused(t, f.api.PolicySets.AddWorkspaces(ctx, set.ID, tfe.PolicySetAddWorkspacesOptions{Workspaces: workspaces}), "global")
	f.expect("POST", "policy-sets/"+set.ID+"/versions", "", 422, "does not take uploads")
	f.expect("PATCH", "policy-sets/"+set.ID, document("policy-sets", `"name":"new","policies-path":"a"`), 422, "VCS")
	opa := f.policySet("opa", tfe.PolicySetCreateOptions{Kind: tfe.OPA})
	equal(t, "defaults of OPA", opa.AgentEnabled && !*opa.Overridable && opa.PolicyToolVersion == "latest", true)
	refused(t, f.api.PolicySets.AddPolicies(ctx, opa.ID, tfe.PolicySetAddPoliciesOptions{Policies: []*tfe.Policy{{ID: p.ID}}}), "same kind")

	check(f.api.PolicySets.AddWorkspaceExclusions(ctx, set.ID, tfe.PolicySetAddWorkspaceExclusionsOptions{WorkspaceExclusions: workspaces}))
	check(f.api.Workspaces.DeleteByID(ctx, w.ID))
	check(f.api.Policies.Delete(ctx, p.ID))
	set = must(f.api.PolicySets.Read(ctx, set.ID))
	equal(t, "what is left", fmt.Sprint(set.Name, len(set.Policies), len(set.WorkspaceExclusions)), "set0 0")
	check(f.api.Organizations.Delete(ctx, org))
	f.expect("GET", "policy-sets/"+set.ID, "", 404, "")
}

func TestPolicySetScope(t *testing.T) {
	f := start(t, sandbox.Options{})
	w := f.scripted("app")
	must(f.api.Projects.AddTagBindings(t.Context(), w.Project.ID, tfe.ProjectAddTagBindingsOptions{TagBindings: tags}))
	p := f.policy("limits", tfe.EnforcementSoft, "")
	workspaces, projects, scoped := []*tfe.Workspace{{ID: w.ID}}, []*tfe.Project{{ID: w.Project.ID}}, new(false)
	for i, c := range []struct {
		options tfe.PolicySetCreateOptions
		checks  int
	}{
		{tfe.PolicySetCreateOptions{}, 1},
		{tfe.PolicySetCreateOptions{ProjectExclusions: projects}, 0},
		{tfe.PolicySetCreateOptions{TagSelectors: []*tfe.PolicySetTagSelector{{Key: "env", IsExclude: true}}}, 0},
		{tfe.PolicySetCreateOptions{Global: scoped}, 0},
		{tfe.PolicySetCreateOptions{Global: scoped, Workspaces: workspaces}, 1},
		{tfe.PolicySetCreateOptions{Global: scoped, Projects: projects}, 1},
		{tfe.PolicySetCreateOptions{Global: scoped, Projects: projects, WorkspaceExclusions: workspaces}, 0},
		{tfe.PolicySetCreateOptions{Global: scoped, TagSelectors: []*tfe.PolicySetTagSelector{{Key: "env", Value: new("dev")}}}, 1},
		{tfe.PolicySetCreateOptions{Global: scoped, TagSelectors: []*tfe.PolicySetTagSelector{{Key: "env", Value: new("prod")}}}, 0},
	} {
		set := f.policySet("set", c.options, p)
		equal(t, fmt.Sprint("checks in case ", i), len(f.run(w, planOnly).PolicyChecks), c.checks)
		check(f.api.PolicySets.Delete(t.Context(), set.ID))
	}
}

func TestPolicySetFollowsItsFolderInARepository(t *testing.T) {
	f := start(t, sandbox.Options{})
	files := map[string]string{"policies/sentinel.hcl": `policy "first" {}`}
	f.AddRepository("acme/policies", files)
	set := f.policySet("set", tfe.PolicySetCreateOptions{
		PoliciesPath: new("/policies"), VCSRepo: &tfe.VCSRepoOptions{Identifier: new("acme/policies"), OAuthTokenID: new(f.OAuthTokenID())},
	})
	w := f.scripted("app")
	for _, push := range [][3]string{{"README.md", "text", "first"}, {"policies/sentinel.hcl", `policy "second" {}`, "second"}} {
		files[push[0]] = push[1]
		f.AddRepository("acme/policies", files)
		r := f.reach(f.run(w, planOnly), tfe.RunPlannedAndFinished)
		f.expect("GET", "policy-checks/"+r.PolicyChecks[0].ID+"/output", "", 200, "set/"+push[2])
	}
	f.expect("GET", "policy-sets/"+set.ID+"/versions", "", 200, `"total-count":2`)
	f.expect("DELETE", "oauth-tokens/"+f.OAuthTokenID(), "", 204, "")
	equal(t, "disconnected", must(f.api.PolicySets.Read(t.Context(), set.ID)).VCSRepo == nil, true)
}

// teamWith returns the client of a team with those rights in the organization, and custom access to a workspace.
func (f *fixture) teamWith(name string, inOrg tfe.OrganizationAccessOptions, w *tfe.Workspace, attachesTasks bool) *tfe.Client {
	ctx := f.t.Context()
	team := must(f.api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: &name, OrganizationAccess: &inOrg}))
	must(f.api.TeamAccess.Add(ctx, tfe.TeamAccessAddOptions{
		Team: &tfe.Team{ID: team.ID}, Workspace: &tfe.Workspace{ID: w.ID},
		Access: new(tfe.AccessCustom), Runs: new(tfe.RunsPermissionApply), RunTasks: &attachesTasks,
	}))
	return f.client(must(f.api.TeamTokens.Create(ctx, team.ID)).Token)
}

func TestRightsToPoliciesAndTasks(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.scripted("app", sandbox.RunScript{AfterPlan: []string{"post_plan_awaiting_decision"}, FailedPolicy: "strict"})
	author := f.teamWith("authors", tfe.OrganizationAccessOptions{ManagePolicies: new(true)}, w, false)
	approver := f.teamWith("approvers", tfe.OrganizationAccessOptions{ManagePolicyOverrides: new(true)}, w, true)

	must(author.PolicySets.List(ctx, org, nil))
	_, err := approver.PolicySets.List(ctx, org, nil)
	refused(t, err, "not found")
	must(approver.RunTasks.List(ctx, org, nil))
	_, err = author.RunTasks.List(ctx, org, nil)
	refused(t, err, "not found")
	_, err = approver.RunTasks.Create(ctx, org, tfe.RunTaskCreateOptions{Name: "scan", Category: "task", URL: f.destination()})
	refused(t, err, "not found")
	_, err = author.Admin.SentinelVersions.List(ctx, nil)
	refused(t, err, "not found")

	r := f.reach(f.run(w, autoApply), tfe.RunPostPlanAwaitingDecision)
	stage := r.TaskStages[0].ID
	equal(t, "may override", *must(author.TaskStages.Read(ctx, stage, nil)).Permissions.CanOverride, false)
	for _, client := range []*tfe.Client{author, f.client(f.NewToken(sandbox.OrganizationToken))} {
		_, err = client.TaskStages.Override(ctx, stage, tfe.TaskStageOverrideOptions{})
		refused(t, err, "not found")
	}
	must(approver.TaskStages.Override(ctx, stage, tfe.TaskStageOverrideOptions{}))
	f.reach(r, tfe.RunApplied)
}
