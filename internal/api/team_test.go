package api_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestTeamsAndMembersCostPages(t *testing.T) {
	env := acctest.NewSandbox(t)
	teams, people := make([]string, 200), make([]string, 2000)
	for n := range people {
		people[n] = env.AddMember(fmt.Sprint("person-", n))
	}
	for n := range teams {
		teams[n] = env.API.CreateNamed("teams", fmt.Sprint("team ", n))
		references := make([]api.Reference, 10)
		for i := range references {
			references[i] = api.Reference{Type: "organization-memberships", ID: people[n*10+i]}
		}
		env.API.Do(http.MethodPost, acctest.TeamMembersPath(teams[n]), acctest.JSON(acctest.Object{"data": references}))
	}

	ctx, organization := t.Context(), env.Organization
	costs := func(what string, most, count int, read func(c *api.Client, n int) error) {
		env.Sandbox.ResetRequests()
		client := env.Client()
		for n := range count {
			acctest.Must(t, read(client, n))
		}
		spent := env.Count(http.MethodGet, "^/api/v2/")
		if t.Logf("%s: %d requests", what, spent); spent > most {
			t.Errorf("%s took %d requests, want at most %d", what, spent, most)
		}
	}
	onTeam := func(c *api.Client, n int) error {
		return c.TeamMembers(api.ByUsername).Refresh(ctx, teams[n/10], fmt.Sprint("PERSON-", n))
	}
	costs("200 teams", 5, 200, func(c *api.Client, n int) error { return failure(c.Teams().Refresh(ctx, organization, teams[n])) })
	costs("200 teams by name", 5, 200, func(c *api.Client, n int) error {
		return failure(c.Teams().LookUp(ctx, organization, fmt.Sprint("team ", n)))
	})
	costs("2,000 places on teams", 5, 2000, onTeam)
	costs("2,000 members", 41, 2000, func(c *api.Client, n int) error { return failure(c.Members().Refresh(ctx, organization, people[n])) })
	costs("2,000 members by address", 41, 2000, func(c *api.Client, n int) error {
		return failure(c.Members().ByEmail(ctx, organization, fmt.Sprintf("Person-%d@acme.example", n)))
	})
	env.Organization = ""
	costs("2,000 places, where the provider has no organization", 6, 2000, onTeam)
}

func TestTeamMemberIsAddedOnceWhateverTheServerSays(t *testing.T) {
	env := acctest.NewSandbox(t)
	teamID, members := env.API.CreateNamed("teams", "crew"), env.Client().TeamMembers(api.ByUsername)
	for name, fault := range map[string]sandbox.Fault{
		"lost": {AfterCommit: true, Drop: true}, "unsent": {Status: http.StatusBadGateway},
		// A server that minds the letter case refuses the name, or passes over it.
		"refused": {Status: http.StatusUnprocessableEntity}, "ignored": {Status: http.StatusNoContent},
	} {
		env.AddMember(name)
		fault.Method, fault.Path, fault.Times = http.MethodPost, "/users$", 1
		env.Sandbox.Inject(fault)
		acctest.Equal(t, "adding "+name, members.Add(t.Context(), teamID, strings.ToUpper(name)), nil)
	}
	acctest.Equal(t, "the members", strings.Join(env.API.PeopleOn(teamID), " "), "ignored lost refused unsent")
	_, exists := errors.AsType[*api.ExistsError](env.Client().TeamMembers(api.ByUsername).Add(t.Context(), teamID, "Lost"))
	acctest.Equal(t, "a second add clashes", exists, true)

	err := members.Change(t.Context(), teamID, []string{"lost", "stranger"}, nil)
	if err == nil || !strings.Contains(err.Error(), `no member named "stranger".`) {
		t.Errorf("adding a stranger gave %v", err)
	}
}

func TestRosterAsksAboutMembershipsThatTheTeamDoesNotDescribe(t *testing.T) {
	env := acctest.NewSandbox(t)
	role, ada := env.API.NewRole("crew", "{}"), env.AddMember("ada")
	robot := env.API.List(acctest.TeamMembersPath(role.TeamID))[0].ID()
	env.Sandbox.Inject(sandbox.Fault{Path: role.TeamID + "$", Status: http.StatusOK, Body: fmt.Sprintf(`{"data":{"id":%q,"type":"teams",
		"relationships":{"organization-memberships":{"data":[{"id":%q},{"id":%q},{"id":"ou-hidden"}]}}}}`, role.TeamID, robot, ada)})
	roster, err := env.Client().Teams().Roster(t.Context(), role.TeamID)
	acctest.Must(t, err)
	acctest.Equal(t, "the people", strings.Join(api.ByMembership.Keys(roster.Members, nil), " "), ada)
}

func TestMissingTeamsAreExplainedAndNotTakenAsDeleted(t *testing.T) {
	env := acctest.NewSandbox(t)
	teamID := env.API.CreateNamed("teams", "crew")
	expect := func(create, refresh string) {
		t.Helper()
		teams := env.Client().Teams()
		if _, err := teams.Create(t.Context(), env.Organization, api.TeamChange{Name: new("new")}); !strings.Contains(fmt.Sprint(err), create) {
			t.Errorf("the create gave %v, want %q", err, create)
		}
		if _, err := teams.Refresh(t.Context(), env.Organization, teamID); api.IsGone(err) || !strings.Contains(fmt.Sprint(err), refresh) {
			t.Errorf("the refresh gave %v, want %q", err, refresh)
		}
	}
	env.Sandbox.SetQuirks(sandbox.Quirks{NoTeams: true})
	expect("HCP Europe has no teams", "not taken as deleted")
	env.Sandbox.SetQuirks(sandbox.Quirks{})
	env.Sandbox.SetPlan(env.Organization, "Free")
	expect("does not include teams", "does not include teams")
}
