package sandbox_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestWorkspaceDefaultsAndListShape(t *testing.T) {
	f := start(t, sandbox.Options{})
	w := f.workspace("app")
	equal(t, "true by default", w.AllowDestroyPlan && w.FileTriggersEnabled && w.SpeculativeEnabled, true)
	equal(t, "false by default", w.AutoApply || w.QueueAllRuns || w.GlobalRemoteState || *w.SettingOverwrites.ExecutionMode, false)
	equal(t, "project", w.Project.ID, must(f.api.Organizations.Read(t.Context(), "SandBox")).DefaultProject.ID)
	equal(t, "list item", cmp.Diff(w, must(f.api.Workspaces.List(t.Context(), org, nil)).Items[0]), "")
	equal(t, "lookup ignores case", must(f.api.Workspaces.Read(t.Context(), org, "APP")).ID, w.ID)
}

func TestRefusedWorkspaceUpdateChangesNothing(t *testing.T) {
	f := start(t, sandbox.Options{})
	f.AddRepository("acme/app", nil)
	f.workspace("other")
	w := f.workspace("app")
	repo := `"vcs-repo":{"oauth-token-id":"` + f.OAuthTokenID() + `","identifier":`
	for attributes, text := range map[string]string{
		`"name":"OTHER"`:                             "Name has already been taken",
		`"name":"a.b"`:                               "Name can only include",
		`"execution-mode":"agent"`:                   "Agent pool must be specified",
		`"auto-apply":"yes"`:                         "wrong type",
		`"operations":true,"execution-mode":"local"`: "deprecated",
		`"setting-overwrites":{"execution-mode":true,"agent-pool":true}`: "must be specified",
		`"trigger-patterns":["a"],"file-triggers-enabled":false`:         "cannot be populated",
		`"trigger-patterns":["a"],"trigger-prefixes":["b"]`:              "both be populated",
		`"global-remote-state":true,"project-remote-state":true`:         "Project remote state",
		`"auto-destroy-activity-duration":"0d"`:                          "incorrect format",
		`"terraform-version":"9.9.9"`:                                    "not an available version",
		repo + `"acme/absent"}`:                                          "Repository doesn't exist",
		repo + `"acme/app","tags-regex":"v.*"}`:                          "tags_regex",
	} {
		f.expect("PATCH", "workspaces/"+w.ID, document("workspaces", `"description":"new",`+attributes), 422, text)
	}
	equal(t, "workspace", cmp.Diff(w, must(f.api.Workspaces.ReadByID(t.Context(), w.ID))), "")
}

func TestWorkspaceInheritsFromProject(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	pool := must(f.api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("pool")}))
	p := must(f.api.Projects.Create(ctx, org, tfe.ProjectCreateOptions{
		Name: "platform", DefaultExecutionMode: new("agent"), DefaultAgentPoolID: &pool.ID,
		TagBindings: []*tfe.TagBinding{{Key: "team", Value: "core"}, {Key: "env", Value: "dev"}},
	}))
	f.expect("PATCH", "projects/"+p.ID, document("projects", `"auto-destroy-activity-duration":"2d"`), 200, "2d")
	w := must(f.api.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{
		Name: new("app"), Project: p, TagBindings: []*tfe.TagBinding{{Key: "env", Value: "prod"}},
	}))
	equal(t, "pool", w.AgentPool.ID, pool.ID)
	equal(t, "duration", must(w.AutoDestroyActivityDuration.Get()), "2d")
	equal(t, "deadline is set", w.AutoDestroyAt.IsSpecified(), true)

	var found []string
	for _, b := range must(f.api.Workspaces.ListEffectiveTagBindings(ctx, w.ID)) {
		found = append(found, fmt.Sprint(b.Key, "=", b.Value, " ", b.Links != nil))
	}
	equal(t, "tags and whether inherited", strings.Join(found, ","), "env=prod false,team=core true,env=dev true")

	own := must(f.api.Workspaces.UpdateByID(ctx, w.ID, tfe.WorkspaceUpdateOptions{ExecutionMode: new("local")}))
	equal(t, "a mode implies an overwrite", *own.SettingOverwrites.ExecutionMode, true)
	f.expect("PATCH", "workspaces/"+w.ID, document("workspaces", `"setting-overwrites":{"execution-mode":false,"agent-pool":false}`),
		200, `"execution-mode":"agent"`)
	refused(t, f.api.AgentPools.Delete(ctx, pool.ID), "still being used")
	refused(t, f.api.Projects.Delete(ctx, p.ID), "contains workspaces")
}

func TestWorkspaceListFiltersAndPages(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	for i := range 104 {
		f.workspace(fmt.Sprintf("app-%03d", i))
	}
	w := f.workspace("db-app")
	check(f.api.Workspaces.AddTags(ctx, w.ID, tfe.WorkspaceAddTagsOptions{Tags: []*tfe.Tag{{Name: "Prod"}}}))
	must(f.api.Workspaces.AddTagBindings(ctx, w.ID, tfe.WorkspaceAddTagBindingsOptions{
		TagBindings: []*tfe.TagBinding{{Key: "k", Value: "v"}},
	}))
	for want, options := range map[int]*tfe.WorkspaceListOptions{
		20:  nil,
		100: {ListOptions: tfe.ListOptions{PageSize: 500}},
		5:   {ListOptions: tfe.ListOptions{PageSize: 100, PageNumber: 2}},
		4:   {WildcardName: "app-1*"},
		10:  {Search: "APP-02"},
		1:   {Tags: "prod", TagBindings: []*tfe.TagBinding{{Key: "k", Value: "v"}}},
		0:   {WildcardName: "*app", ExcludeTags: "prod"},
	} {
		equal(t, fmt.Sprintf("%+v", options), len(must(f.api.Workspaces.List(ctx, org, options)).Items), want)
	}
}

func TestIncludeVarsQuirks(t *testing.T) {
	f := start(t, sandbox.Options{})
	w := f.workspace("app")
	for _, key := range []string{"a", "b"} {
		f.expect("POST", "workspaces/"+w.ID+"/vars", document("vars", `"category":"env","key":"`+key+`"`), 201, "")
	}
	const path = "organizations/sandbox/workspaces?include=vars"
	for mode, want := range map[sandbox.IncludeMode]int{sandbox.IncludeHonored: 2, sandbox.IncludeTruncated: 1, sandbox.IncludeIgnored: 0} {
		f.SetQuirks(sandbox.Quirks{IncludeVars: mode})
		_, body := f.send("GET", path, "")
		equal(t, "included variables", strings.Count(body, "version-id"), want)
	}
	f.SetQuirks(sandbox.Quirks{IncludeVars: sandbox.IncludeRefused})
	f.expect("GET", path, "", 400, "include parameter")
}

func TestLocks(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	equal(t, "locked", must(f.api.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{Reason: new("why")})).Locked, true)
	_, err := f.api.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{})
	equal(t, "second lock", err, tfe.ErrWorkspaceLocked)
	_, err = f.client(f.NewToken(sandbox.OrganizationToken)).Workspaces.Unlock(ctx, w.ID)
	equal(t, "another user's unlock", err, tfe.ErrWorkspaceLockedByUser)
	refused(t, f.api.Workspaces.SafeDeleteByID(ctx, w.ID), tfe.ErrWorkspaceLockedCannotDelete.Error())
	must(f.api.Workspaces.Unlock(ctx, w.ID))
	check(f.api.Workspaces.SafeDeleteByID(ctx, w.ID))
	f.expect("GET", "workspaces/"+w.ID, "", 404, "not found")
}

func TestSensitiveVariable(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	options := tfe.VariableCreateOptions{Key: new("k"), Value: new("secret"), Category: new(tfe.CategoryEnv), Sensitive: new(true)}
	v := must(f.api.Variables.Create(ctx, w.ID, options))
	equal(t, "value", v.Value, "")
	equal(t, "an empty update keeps the version",
		must(f.api.Variables.Update(ctx, w.ID, v.ID, tfe.VariableUpdateOptions{})).VersionID == v.VersionID, false)
	_, err := f.api.Variables.Create(ctx, w.ID, options)
	refused(t, err, "Key has already been taken")
	path := "workspaces/" + w.ID + "/vars/" + v.ID
	f.expect("PATCH", path, document("vars", `"sensitive":false`), 422, "cannot be changed from true to false")
	f.expect("PATCH", path, document("vars", `"key":"other"`), 422, "Key cannot be updated")
	f.expect("PATCH", path, document("vars", `"key":"k","hcl":true`), 200, `"value":null`)
}

func TestScopedAgentPool(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	pool := must(f.api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("pool"), OrganizationScoped: new(false)}))
	join := document("workspaces", `"execution-mode":"agent","agent-pool-id":"`+pool.ID+`"`)
	f.expect("PATCH", "workspaces/"+w.ID, join, 422, "not available")
	must(f.api.AgentPools.UpdateAllowedWorkspaces(ctx, pool.ID, tfe.AgentPoolAllowedWorkspacesUpdateOptions{
		AllowedWorkspaces: []*tfe.Workspace{{ID: w.ID}},
	}))
	f.expect("PATCH", "workspaces/"+w.ID, join, 200, pool.ID)
	_, err := f.api.AgentPools.UpdateAllowedWorkspaces(ctx, pool.ID, tfe.AgentPoolAllowedWorkspacesUpdateOptions{})
	refused(t, err, "would lose access")

	token := must(f.api.AgentTokens.Create(ctx, pool.ID, tfe.AgentTokenCreateOptions{Description: new("agent")}))
	equal(t, "secret on creation", token.Token != "", true)
	equal(t, "secret afterwards", must(f.api.AgentTokens.Read(ctx, token.ID)).Token, "")
}

func TestRunTriggerRules(t *testing.T) {
	f := start(t, sandbox.Options{})
	a, b := f.workspace("a"), f.workspace("b")
	link := func(source, target *tfe.Workspace) error {
		_, err := f.api.RunTriggers.Create(t.Context(), target.ID, tfe.RunTriggerCreateOptions{Sourceable: &tfe.Workspace{ID: source.ID}})
		return err
	}
	check(link(a, b))
	refused(t, link(a, b), "already been taken")
	refused(t, link(b, a), "cycle")
	refused(t, link(a, a), "itself")
	f.expect("GET", "workspaces/"+b.ID+"/run-triggers", "", 400, "inbound or outbound")
	check(f.api.Workspaces.DeleteByID(t.Context(), a.ID))
	f.expect("GET", "workspaces/"+b.ID+"/run-triggers?filter[run-trigger][type]=inbound", "", 200, `"data":[]`)
}

func BenchmarkListPageOfLargeOrganization(b *testing.B) {
	f := start(b, sandbox.Options{})
	for i := range 5000 {
		id := f.workspace(fmt.Sprint("app-", i)).ID
		for key := range 5 {
			f.expect("POST", "workspaces/"+id+"/vars", document("vars", fmt.Sprintf(`"category":"env","key":"k%d"`, key)), 201, "")
		}
	}
	for b.Loop() {
		f.expect("GET", "organizations/sandbox/workspaces?include=effective_tag_bindings,vars&page[size]=100&page[number]=50",
			"", 200, "app-4999")
	}
}
