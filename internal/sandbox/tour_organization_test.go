package sandbox_test

import (
	"regexp"
	"strings"

	tfe "github.com/hashicorp/go-tfe"
)

var _ = registerTour((*fixture).tourOrganization)

func (f *fixture) tourOrganization() {
	api, ctx := f.api, f.t.Context()
	equal(f.t, "discovery", strings.Contains(f.log("https://"+f.Hostname()+"/.well-known/terraform.json"), `"state.v2":`), true)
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

var _ = registerTour((*fixture).tourSubscription)

func (f *fixture) tourSubscription() {
	api, ctx := f.api, f.t.Context()
	must(api.Organizations.Create(ctx, tfe.OrganizationCreateOptions{Name: new("second"), Email: new("admin@example.com")}))
	f.expect("PUT", "organizations/second", document("organizations", `"session-timeout":60`), 200, `"session-timeout":60`)
	f.expect("POST", "admin/organizations/second/subscription", `{"data":{"type":"subscriptions","relationships":{"feature-set":`+
		`{"data":{"type":"feature-sets","id":"`+f.firstID("admin/feature-sets?q=Free")+`"}}}}}`, 201, "")
	equal(f.t, "teams on the free plan", must(api.Organizations.ReadEntitlements(ctx, "second")).Teams, false)
	f.get("feature-sets", "organizations/second/feature-sets", "subscriptions/"+f.firstID("organizations/second/subscription"),
		"organizations?include=subscription&q[name]=second&page[size]=1")
	check(api.Organizations.Delete(ctx, "second"))
}

// firstID returns the ID of the first object in a reply.
func (f *fixture) firstID(path string) string {
	_, reply := f.send("GET", path, "")
	return regexp.MustCompile(`"id":"([^"]+)"`).FindStringSubmatch(reply)[1]
}
