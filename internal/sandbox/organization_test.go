package sandbox_test

import (
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestOrganizationSettings(t *testing.T) {
	f := start(t, sandbox.Options{})
	settings := func(attributes string) string { return document("organizations", attributes) }
	f.expect("POST", "organizations", settings(`"name":"SANDBOX","email":"a@example.com"`), 422, "already been taken")
	f.expect("POST", "organizations", settings(`"name":"second"`), 422, "Email can't be blank")
	f.expect("POST", "organizations", settings(`"name":"second","email":"a@example.com"`), 201, `"speculative-plan-management-enabled":true`)
	f.expect("PATCH", "organizations/second", settings(`"name":"third","send-passing-statuses-for-untriggered-speculative-plans":true`),
		422, "Aggregated")
	f.expect("PATCH", "organizations/second", settings(`"name":"third"`), 200, `"id":"third"`)
	f.expect("GET", "organizations/second", "", 404, "")
	equal(t, "found by address", f.firstID("organizations?q=a@example"), "third")
	f.expect("GET", "organizations?q[email]=a@example&q[name]=sandbox", "", 200, `{"data":[]}`)
}

func TestFounderOwnsAnOrganization(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	options := tfe.OrganizationCreateOptions{Name: new("theirs"), Email: new("a@example.com")}
	_, err := f.client(f.NewToken(sandbox.OrganizationToken)).Organizations.Create(ctx, options)
	equal(t, "created with an organization's token", err, tfe.ErrResourceNotFound)

	founder := f.client(f.NewToken(sandbox.NoAccessToken))
	equal(t, "owner", must(founder.Organizations.Create(ctx, options)).Permissions.CanDestroy, true)
	f.expect("GET", "organizations/theirs", "", 404, "")
	equal(t, "plans for staff", must(founder.NewRequest("GET", "admin/feature-sets", nil)).Do(ctx, nil), tfe.ErrResourceNotFound)
}

func TestDeletingAnOrganizationTakesEverything(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.scripted("app")
	team, teamAPI := f.teamWithToken("team", tfe.OrganizationAccessOptions{})
	member := must(f.AddMember(org, "ada", "ada@example.com"))
	token := must(f.api.OrganizationTokens.Create(ctx, org))
	gone := []string{
		"workspaces/" + w.ID, "projects/" + w.Project.ID, "runs/" + f.run(w, autoApply).ID, "teams/" + team.ID,
		"organization-memberships/" + member, "authentication-tokens/" + token.ID, "users/" + must(teamAPI.Users.ReadCurrent(ctx)).ID,
		"notification-configurations/" + f.firstID("teams/"+team.ID+"/notification-configurations"),
	}
	f.get(gone...)
	check(f.api.Organizations.Delete(ctx, org))
	for _, path := range gone {
		f.expect("GET", path, "", 404, "")
	}
	equal(t, "team's token", f.authenticates(teamAPI), false)
	equal(t, "organization's token", f.authenticates(f.client(token.Token)), false)
	f.expect("GET", "organization-memberships", "", 200, `"data":[]`)
}

func TestFreePlanHasOnlyOwners(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	team, _ := f.teamWithToken("team", tfe.OrganizationAccessOptions{})
	f.SetPlan(org, "Free")
	f.expect("POST", "organizations/sandbox/teams", document("teams", `"name":"more"`), 404, "")
	f.expect("GET", "teams/"+team.ID, "", 404, "")
	f.expect("GET", "team-workspaces?filter[workspace][id]="+f.workspace("app").ID, "", 404, "")
	f.expect("POST", "organizations/sandbox/authentication-token?token=audit-trails", "", 404, "")
	teams := must(f.api.Teams.List(ctx, org, nil)).Items
	equal(t, "teams", len(teams), 1)
	must(f.api.TeamTokens.Create(ctx, teams[0].ID))
}

func TestRefusingUserTokens(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	owners := f.client(must(f.api.TeamTokens.Create(ctx, f.firstID("organizations/sandbox/teams"))).Token)
	must(owners.Organizations.Update(ctx, org, tfe.OrganizationUpdateOptions{UserTokensEnabled: new(false)}))
	f.expect("GET", "organizations/sandbox", "", 401, "")
	f.expect("GET", "organizations", "", 200, `"data":[]`)
	must(owners.Organizations.Update(ctx, org, tfe.OrganizationUpdateOptions{UserTokensEnabled: new(true)}))
	f.get("organizations/sandbox")
}

func TestAccountUpdate(t *testing.T) {
	f := start(t, sandbox.Options{})
	must(f.AddMember(org, "ada", "ada@example.com"))
	f.expect("PATCH", "account/update", document("users", `"username":"ADA"`), 422, "already been taken")
	f.expect("PATCH", "account/update", document("users", `"username":"new","email":"ada@example.com"`), 422, "already been taken")
	f.expect("GET", "account/details", "", 200, `"username":"sandbox-owner"`)
	f.expect("PATCH", "account/update", document("users", `"email":"new@example.com"`), 200,
		`"email":"owner@sandbox.test","unconfirmed-email":"new@example.com"`)
}

func TestAuditTrail(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	auditor := f.client(must(f.api.OrganizationTokens.CreateWithOptions(ctx, org, tfe.OrganizationTokenCreateOptions{
		TokenType: new(tfe.AuditTrailToken),
	})).Token)
	w := f.workspace("app")
	events := must(auditor.AuditTrails.List(ctx, nil)).Items
	equal(t, "events", len(events), 2)
	equal(t, "newest", events[0].Resource.ID+" "+events[0].Resource.Action+" "+events[0].Auth.Description, w.ID+" create sandbox-owner")
	_, err := auditor.Workspaces.ReadByID(ctx, w.ID)
	equal(t, "anything else", err, tfe.ErrResourceNotFound)
	f.expect("GET", "organization/audit-trail", "", 404, "")
}
