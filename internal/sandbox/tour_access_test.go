package sandbox_test

import (
	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var _ = registerTour((*fixture).tourAccess)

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

var _ = registerTour((*fixture).tourMembers)

func (f *fixture) tourMembers() {
	api, ctx := f.api, f.t.Context()
	team := must(api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: new("team")}))
	must(f.AddMember(org, "ada", "ada@example.com"))
	check(api.TeamMembers.Add(ctx, team.ID, tfe.TeamMemberAddOptions{Usernames: []string{"ada"}}))
	f.get("teams/"+team.ID+"/relationships/organization-memberships?filter[status]=active", "organization-memberships?include=teams",
		"organizations/sandbox/teams?include=users,organization-memberships")
	check(api.TeamMembers.Remove(ctx, team.ID, tfe.TeamMemberRemoveOptions{Usernames: []string{"ada"}}))

	for _, path := range []string{"teams/" + team.ID, "projects/" + f.workspace("app").Project.ID} {
		path += "/notification-configurations"
		f.expect("POST", path, document("notification-configurations",
			`"name":"hook","destination-type":"generic","enabled":false,"url":"`+f.destination()+`"`), 201, "")
		f.expect("POST", "notification-configurations/"+f.firstID(path)+"/actions/enable", "", 200, `"enabled":true`)
	}
}

var _ = registerTour((*fixture).tourTokens)

func (f *fixture) tourTokens() {
	api, ctx := f.api, f.t.Context()
	me := must(api.Users.UpdateCurrent(ctx, tfe.UserUpdateOptions{Username: new("renamed"), Email: new("new@example.com")}))
	team := must(api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: new("team")}))
	body := document("authentication-tokens", `"description":"ci"`)
	for _, path := range []string{"teams/" + team.ID + "/authentication-token", "organizations/sandbox/authentication-token"} {
		f.expect("POST", path, body, 201, "atlasv1")
		f.expect("GET", path, "", 200, `"token":null`)
		f.expect("DELETE", path, "", 204, "")
	}
	f.expect("POST", "teams/"+team.ID+"/authentication-tokens", body, 201, "atlasv1")
	f.expect("POST", "users/"+me.ID+"/authentication-tokens", body, 201, "atlasv1")
	f.get("organizations/sandbox/team-tokens?q=team", "users/"+me.ID+"/authentication-tokens")

	must(f.client(f.NewToken(sandbox.OrganizationToken)).AuditTrails.List(ctx, nil))
	must(api.Meta.IPRanges.Read(ctx, ""))
}
