package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// OwnersTeam is the name of the team that every organization has, and that holds every right.
const OwnersTeam = "owners"

var teamManagement = PaidFeature{Entitlement: "teams", Name: "teams other than the owners"}

// Team is a team as the server reports it.
type Team struct {
	ID           string `json:"-"`
	Organization string `json:"-"`
	Name         string `json:"name"`
	Visibility   string `json:"visibility"`
	SSOTeamID    string `json:"sso-team-id"`
	UserCount    int64  `json:"users-count"`
	// MemberTokens is nil on a server that predates the setting.
	MemberTokens *bool `json:"allow-member-token-management"`
	// Access holds the team's rights throughout the organization.
	Access map[string]PermissionValue `json:"organization-access"`

	// These are nil unless Terraform Enterprise has SCIM turned on.
	SCIMLinked     *bool   `json:"scim-linked"`
	SCIMSyncPaused *bool   `json:"scim-sync-paused"`
	SCIMGroupName  *string `json:"scim-group-name"`
	SCIMUpdatedAt  *string `json:"scim-updated-at"`
}

// TeamChange is the body of a create or an update. Only what is set is sent.
type TeamChange struct {
	Name         *string         `json:"name,omitzero"`
	Visibility   *string         `json:"visibility,omitzero"`
	SSOTeamID    *string         `json:"sso-team-id,omitzero"`
	MemberTokens *bool           `json:"allow-member-token-management,omitzero"`
	Access       map[string]bool `json:"organization-access,omitzero"`
}

func newTeam(data object[Team]) Team {
	team := data.Attributes
	team.ID, team.Organization = data.ID, data.Relationships["organization"].one().ID
	return team
}

// Teams holds the calls for teams.
// They use our own documents: go-tfe drops a team's organization.
type Teams struct{ client *Client }

// Teams returns those calls.
func (c *Client) Teams() Teams { return Teams{c} }

// Get reads a team afresh.
func (ns Teams) Get(ctx context.Context, id string) (Team, error) {
	got, err := getObject[Team](ctx, ns.client, route("teams", id), nil)
	return newTeam(got.Data), err
}

func teamsIn(ns Teams, organization string) collection[Team] {
	return collection[Team]{
		client: ns.client, kind: "teams", plural: "teams", parent: InOrganization(organization), needsOwnPermission: true,
		get: func(ctx context.Context, id string) (Team, error) {
			// A change of plan hides teams, and does not delete them.
			team, err := ns.Get(ctx, id)
			return team, ns.client.ExplainPlan(ctx, err, organization, teamManagement)
		},
		remove: ns.client.tfe.Teams.Delete,
		page: objectPages(ns.client, route("organizations", organization, "teams"), nil, func(data object[Team]) Team {
			team := newTeam(data)
			team.Organization = cmp.Or(team.Organization, organization) // Not every server names it.
			return team
		}),
		idOf: func(t Team) string { return t.ID },
	}
}

// List streams the teams of an organization that the token can see.
func (ns Teams) List(ctx context.Context, organization string) iter.Seq2[Team, error] {
	return teamsIn(ns, organization).list(ctx)
}

// Refresh reads a managed team. organization may be blank. The error is a *GoneError if it is deleted.
func (ns Teams) Refresh(ctx context.Context, organization, id string) (Team, error) {
	return teamsIn(ns, organization).refresh(ctx, id)
}

// ByName finds the team of exactly that name.
func (ns Teams) ByName(ctx context.Context, organization, name string) (Team, error) {
	filter := url.Values{"filter[names]": {name}}
	if strings.Contains(name, ",") || name != strings.TrimSpace(name) {
		filter = url.Values{"q": {strings.TrimSpace(name)}} // The filter would read it as a list.
	}
	team, err := findNamed(ctx, ns.client, nameSearch[Team]{
		noun: "team", organization: organization, name: name, filtered: true,
		candidates: objects(ctx, ns.client, route("organizations", organization, "teams"), filter, newTeam),
		identify:   func(t Team) (string, string) { return t.ID, t.Name },
	})
	team.Organization = cmp.Or(team.Organization, organization)
	return team, err
}

// LookUp is ByName for one of many lookups, which share the pages of the whole list.
func (ns Teams) LookUp(ctx context.Context, organization, name string) (Team, error) {
	byName := teamsIn(ns, organization)
	byName.plural, byName.idOf = "teams by name", func(t Team) string { return t.Name }
	if ns.client.config.BulkRefresh {
		if team, ok := byName.fromSharedList(ctx, name); ok {
			return team, nil
		}
	}
	return ns.ByName(ctx, organization, name)
}

// Find is LookUp for a team that is given by its name or by its ID.
func (ns Teams) Find(ctx context.Context, organization, nameOrID string) (Team, error) {
	team, err := ns.LookUp(ctx, organization, nameOrID)
	if errors.Is(err, ErrNotFound) && strings.HasPrefix(nameOrID, "team-") {
		return first(where(ns.List(ctx, organization), func(t Team) bool { return t.ID == nameOrID }), err)
	}
	return team, err
}

func (ns Teams) write(ctx context.Context, method, path string, change TeamChange) (Team, error) {
	got, err := writeObject[Team](ctx, ns.client, method, path, newObject("teams", &change))
	return newTeam(got.Data), err
}

// Create makes a team once. The error is an *ExistsError if its name is taken.
func (ns Teams) Create(ctx context.Context, organization string, change TeamChange) (Team, error) {
	team, err := createOnce(ctx, ns.client, creation[Team]{
		key:       strings.ToLower("team " + organization + "/" + *change.Name),
		lookFirst: true, // Teams show no age.
		create: func(ctx context.Context) (Team, error) {
			return ns.write(ctx, http.MethodPost, route("organizations", organization, "teams"), change)
		},
		find:     func(ctx context.Context) ([]Team, error) { return asList(ns.ByName(ctx, organization, *change.Name)) },
		identify: func(t Team) (string, time.Time) { return t.ID, time.Time{} },
	})
	return team, ns.explain(ctx, organization, err)
}

// Update sends change and returns the result.
func (ns Teams) Update(ctx context.Context, organization, id string, change TeamChange) (Team, error) {
	team, err := ns.write(ctx, http.MethodPatch, route("teams", id), change)
	return team, ns.explain(ctx, organization, err)
}

// explain gives the causes of a refusal, which are all the same 404.
func (ns Teams) explain(ctx context.Context, organization string, err error) error {
	if err = ns.client.ExplainPlan(ctx, err, organization, teamManagement); !IsUnavailable(err) {
		return err
	}
	return fmt.Errorf("%w.\n\nThe token needs manage_teams; also access_secret_teams for a secret team, which is the default, and "+
		"manage_organization_access to set organization_access. HCP Europe has no teams: it uses the groups of HCP instead", err)
}

// Delete deletes a team, and with it its tokens and its access.
func (ns Teams) Delete(ctx context.Context, organization, id string) error {
	return teamsIn(ns, organization).delete(ctx, id)
}
