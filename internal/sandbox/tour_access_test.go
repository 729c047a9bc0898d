package sandbox_test

import (
	tfe "github.com/hashicorp/go-tfe"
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
