package sandbox_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// teamWithToken makes a visible team, and a client that holds its legacy token.
func (f *fixture) teamWithToken(name string, access tfe.OrganizationAccessOptions) (*tfe.Team, *tfe.Client) {
	ctx := f.t.Context()
	options := tfe.TeamCreateOptions{Name: &name, Visibility: new("organization"), OrganizationAccess: &access}
	id := must(f.api.Teams.Create(ctx, org, options)).ID
	return &tfe.Team{ID: id}, f.client(must(f.api.TeamTokens.Create(ctx, id)).Token)
}

func TestInvitation(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	team := &tfe.Team{ID: must(f.api.Teams.Create(ctx, org, tfe.TeamCreateOptions{
		Name: new("ops / on call"), OrganizationAccess: &tfe.OrganizationAccessOptions{ReadWorkspaces: new(true)},
	})).ID}
	invite := func(email string) (*tfe.OrganizationMembership, error) {
		return f.api.OrganizationMemberships.Create(ctx, org, tfe.OrganizationMembershipCreateOptions{Email: &email, Teams: []*tfe.Team{team}})
	}
	m := must(invite("ada@example.com"))
	equal(t, "invited, with no name", string(m.Status)+m.User.Username, "invited")
	_, err := invite("ADA@example.com")
	refused(t, err, "already been taken")
	equal(t, "found", f.firstID("organizations/sandbox/organization-memberships?filter[status]=invited&filter[email]=Ada@example.com"), m.ID)
	equal(t, "users", len(must(f.api.TeamMembers.List(ctx, team.ID))), 0)
	equal(t, "memberships", must(f.api.TeamMembers.ListOrganizationMemberships(ctx, team.ID))[0].Email, "ada@example.com")
	refused(t, f.api.TeamMembers.Add(ctx, team.ID, tfe.TeamMemberAddOptions{Usernames: []string{m.User.ID}}), "not a member")

	check(f.AcceptInvitation(m.ID, "lovelace"))
	equal(t, "user", must(f.api.TeamMembers.List(ctx, team.ID))[0].Username, "lovelace")
	ada := f.client(must(f.MemberToken(m.ID)))
	must(ada.Workspaces.ReadByID(ctx, w.ID))
	check(ada.OrganizationMemberships.Delete(ctx, m.ID))
	equal(t, "the same account", must(invite("ada@example.com")).User.Username, "lovelace")
	_, err = ada.Workspaces.ReadByID(ctx, w.ID)
	equal(t, "before accepting again", err, tfe.ErrResourceNotFound)

	f.AcceptAllInvitations(true)
	m = must(invite("lovelace@example.org"))
	equal(t, "accepted at once", string(m.Status)+" "+m.User.Username, "active lovelace-2")
}

func TestOwnersTeam(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	owners, me := f.firstID("organizations/sandbox/teams"), f.firstID("organization-memberships")
	f.expect("DELETE", "teams/"+owners, "", 422, "cannot be deleted")
	f.expect("PATCH", "teams/"+owners, document("teams", `"name":"admins"`), 422, "cannot be renamed")
	f.expect("PATCH", "teams/"+owners, document("teams", `"organization-access":{"manage-modules":false}`), 422, "cannot be changed")
	f.expect("DELETE", "organization-memberships/"+me, "", 403, "yourself")

	byToken := f.client(must(f.api.TeamTokens.Create(ctx, owners)).Token)
	invited := must(f.api.OrganizationMemberships.Create(ctx, org, tfe.OrganizationMembershipCreateOptions{
		Email: new("ada@example.com"), Teams: []*tfe.Team{{ID: owners}},
	}))
	leave := tfe.TeamMemberRemoveOptions{Usernames: []string{"sandbox-owner"}}
	refused(t, f.api.TeamMembers.Remove(ctx, owners, leave), "cannot be empty")
	refused(t, byToken.OrganizationMemberships.Delete(ctx, me), "cannot be empty")
	check(f.AcceptInvitation(invited.ID, ""))
	check(f.api.TeamMembers.Remove(ctx, owners, leave))
	f.expect("DELETE", "organizations/sandbox", "", 404, "")
}

func TestLevelsOfTeamManagement(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	f.expect("POST", "organizations/sandbox/teams", document("teams", `"name":"x","organization-access":{"manage-teams":true}`),
		422, "requires manage-membership")
	open, _ := f.teamWithToken("open", tfe.OrganizationAccessOptions{})
	hidden := must(f.api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: new("hidden")}))
	member := must(f.AddMember(org, "ada", "ada@example.com"))
	add := tfe.TeamMemberAddOptions{Usernames: []string{"ada"}}
	check(f.api.TeamMembers.Add(ctx, hidden.ID, add))
	must(f.client(must(f.MemberToken(member))).Teams.Read(ctx, hidden.ID))
	update := func(api *tfe.Client, options tfe.TeamUpdateOptions) error {
		_, err := api.Teams.Update(ctx, open.ID, options)
		return err
	}

	var access tfe.OrganizationAccessOptions
	_, without := f.teamWithToken("none", access)
	for _, level := range []struct {
		name    string
		setting **bool
		try     func(*tfe.Client) error
	}{
		{"membership", &access.ManageMembership, func(api *tfe.Client) error { return api.TeamMembers.Add(ctx, open.ID, add) }},
		{"teams", &access.ManageTeams, func(api *tfe.Client) error { return update(api, tfe.TeamUpdateOptions{Name: new("renamed")}) }},
		{"access", &access.ManageOrganizationAccess, func(api *tfe.Client) error {
			return update(api, tfe.TeamUpdateOptions{OrganizationAccess: &tfe.OrganizationAccessOptions{ManageModules: new(true)}})
		}},
		{"secrets", &access.AccessSecretTeams, func(api *tfe.Client) error { return api.OrganizationMemberships.Delete(ctx, member) }},
	} {
		equal(t, "secret teams listed", must(without.Teams.List(ctx, org, &tfe.TeamListOptions{Query: "hidden"})).TotalCount, 0)
		*level.setting = new(true)
		_, with := f.teamWithToken(level.name, access)
		equal(t, "without "+level.name, level.try(without), tfe.ErrResourceNotFound)
		equal(t, "with "+level.name, level.try(with), nil)
		without = with
	}
	must(f.AddMember(org, "ada", "ada@example.com"))
	equal(t, "adding an owner", without.TeamMembers.Add(ctx, f.firstID("organizations/sandbox/teams"), add), tfe.ErrResourceNotFound)
}

func TestWhoSeesGrants(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := &tfe.Workspace{ID: f.workspace("app").ID}
	readers, reader := f.teamWithToken("readers", tfe.OrganizationAccessOptions{})
	admins, admin := f.teamWithToken("admins", tfe.OrganizationAccessOptions{})
	hidden := &tfe.Team{ID: must(f.api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: new("hidden")})).ID}
	grant := must(f.api.TeamAccess.Add(ctx, tfe.TeamAccessAddOptions{Access: new(tfe.AccessAdmin), Team: admins, Workspace: w}))
	must(admin.TeamAccess.Add(ctx, tfe.TeamAccessAddOptions{Access: new(tfe.AccessRead), Team: readers, Workspace: w}))
	_, err := admin.TeamAccess.Add(ctx, tfe.TeamAccessAddOptions{Access: new(tfe.AccessRead), Team: hidden, Workspace: w})
	equal(t, "to a secret team", err, tfe.ErrResourceNotFound)
	list := &tfe.TeamAccessListOptions{WorkspaceID: w.ID}
	equal(t, "seen by an admin", len(must(admin.TeamAccess.List(ctx, list)).Items), 2)
	equal(t, "seen by a reader", len(must(reader.TeamAccess.List(ctx, list)).Items), 1)
	_, err = reader.TeamAccess.Read(ctx, grant.ID)
	equal(t, "another team's", err, tfe.ErrResourceNotFound)
}

func TestProjectAndTeamNotifications(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	received := make(chan string, 8)
	destination := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		received <- string(must(io.ReadAll(r.Body)))
	}))
	defer destination.Close()
	w := f.scripted("app")
	team, member := f.teamWithToken("team", tfe.OrganizationAccessOptions{ManageWorkspaces: new(true)})
	body := document("notification-configurations",
		`"name":"hook","destination-type":"generic","enabled":true,"triggers":["run:completed"],"url":"`+destination.URL+`"`)
	f.expect("POST", "teams/"+team.ID+"/notification-configurations", body, 422, "Triggers is not included")
	onProject := "projects/" + w.Project.ID + "/notification-configurations"
	f.expect("POST", onProject, body, 201, `"successful":"true"`)
	equal(t, "verified first", strings.Contains(<-received, `"workspace_id":null`), true)
	f.run(w, autoApply)
	equal(t, "then notified", strings.Contains(<-received, `"workspace_name":"app"`), true)

	for _, path := range []string{onProject, "teams/" + team.ID + "/notification-configurations"} {
		equal(t, "deleted by a workspace's admin", member.NotificationConfigurations.Delete(ctx, f.firstID(path)), tfe.ErrResourceNotFound)
	}
	f.expect("GET", "workspaces/"+w.ID+"/notification-configurations", "", 200, `{"data":[]}`)
}
