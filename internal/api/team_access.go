package api

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// AccessScope is the kind of object that a team is given access to.
type AccessScope struct{ kind, target, targetKind string }

// The two scopes.
var (
	WorkspaceAccess = AccessScope{"team-workspaces", "workspace", "workspaces"}
	ProjectAccess   = AccessScope{"team-projects", "project", "projects"}
)

// Permission names one setting of a team's access as the API does. Group is the nested object
// that holds it, if any.
type Permission struct{ Group, Name string }

// PermissionValue is a word. "true" and "false" travel as booleans.
type PermissionValue string

// MarshalJSON writes a boolean or a string.
func (v PermissionValue) MarshalJSON() ([]byte, error) {
	if v == "true" || v == "false" {
		return []byte(v), nil
	}
	return json.Marshal(string(v))
}

// UnmarshalJSON leaves the value blank for anything but a boolean or a string.
func (v *PermissionValue) UnmarshalJSON(data []byte) error {
	text := string(data)
	if text != "true" && text != "false" {
		text = ""
		_ = json.Unmarshal(data, &text)
	}
	*v = PermissionValue(text)
	return nil
}

// Access is a level and its permissions. Fixed levels report theirs, but refuse them in a write.
type Access struct {
	Level       string
	Permissions map[Permission]PermissionValue
}

// MarshalJSON nests the permissions in their groups.
func (a Access) MarshalJSON() ([]byte, error) {
	groups := map[string]map[string]PermissionValue{"": {"access": PermissionValue(a.Level)}}
	for permission, value := range a.Permissions {
		if groups[permission.Group] == nil {
			groups[permission.Group] = map[string]PermissionValue{}
		}
		groups[permission.Group][permission.Name] = value
	}
	attributes := map[string]json.RawMessage{}
	for name, value := range groups[""] {
		attributes[name], _ = json.Marshal(value) // Words always encode.
	}
	delete(groups, "")
	for name, group := range groups {
		attributes[name], _ = json.Marshal(group)
	}
	return json.Marshal(attributes)
}

// UnmarshalJSON takes every attribute for a permission or a group of them.
func (a *Access) UnmarshalJSON(data []byte) error {
	var attributes map[string]json.RawMessage
	if err := json.Unmarshal(data, &attributes); err != nil {
		return err
	}
	a.Permissions = map[Permission]PermissionValue{}
	for name, raw := range attributes {
		var (
			word  PermissionValue
			group map[string]PermissionValue
		)
		_, _ = json.Unmarshal(raw, &word), json.Unmarshal(raw, &group) // At most one of them fits.
		switch {
		case name == "access":
			a.Level = string(word)
		case word != "":
			a.Permissions[Permission{Name: name}] = word
		case name != "":
			for member, value := range group {
				a.Permissions[Permission{name, member}] = value
			}
		}
	}
	return nil
}

// TeamAccess is a team's access to a workspace or a project.
type TeamAccess struct {
	ID, TeamID, TargetID string
	Access               Access
}

func (s AccessScope) newTeamAccess(data object[Access]) TeamAccess {
	return TeamAccess{
		ID: data.ID, Access: data.Attributes,
		TeamID: data.Relationships["team"].one().ID, TargetID: data.Relationships[s.target].one().ID,
	}
}

// TeamAccesses holds the calls for teams' access to workspaces and projects.
// They use our own documents: go-tfe has a field for each permission, where a table serves both scopes.
type TeamAccesses struct{ client *Client }

// TeamAccesses returns those calls.
func (c *Client) TeamAccesses() TeamAccesses { return TeamAccesses{c} }

func teamAccessesIn(ns TeamAccesses, scope AccessScope, targetID string) collection[TeamAccess] {
	remove := ns.client.tfe.TeamAccess.Remove
	if scope == ProjectAccess {
		remove = ns.client.tfe.TeamProjectAccess.Remove
	}
	return collection[TeamAccess]{
		client: ns.client, kind: scope.kind, plural: "team access", parent: Parent{scope.targetKind, targetID}, needsOwnPermission: true,
		get:    func(ctx context.Context, id string) (TeamAccess, error) { return ns.Get(ctx, scope, id) },
		remove: remove,
		page:   objectPages(ns.client, scope.kind, url.Values{"filter[" + scope.target + "][id]": {targetID}}, scope.newTeamAccess),
		idOf:   func(t TeamAccess) string { return t.ID },
	}
}

// List streams the access that teams have to one workspace or project.
func (ns TeamAccesses) List(ctx context.Context, scope AccessScope, targetID string) iter.Seq2[TeamAccess, error] {
	return where(teamAccessesIn(ns, scope, targetID).list(ctx), func(t TeamAccess) bool { return t.TargetID == targetID })
}

// OfTeam finds one team's access. Lookups on one target share its list, but a miss is checked afresh.
func (ns TeamAccesses) OfTeam(ctx context.Context, scope AccessScope, targetID, teamID string) (TeamAccess, error) {
	isTeams := func(t TeamAccess) bool { return t.TeamID == teamID }
	all, err := readOnceIfBulk(ctx, ns.client, "all team access to "+targetID, func() ([]TeamAccess, error) {
		return Collect(ns.List(ctx, scope, targetID))
	})
	if err != nil {
		return TeamAccess{}, err
	}
	if at := slices.IndexFunc(all, isTeams); at >= 0 {
		return all[at], nil
	}
	return first(where(ns.List(ctx, scope, targetID), isTeams),
		&Error{Kind: ErrNotFound, Reason: "the team has been given no access to this " + scope.target + ", or the token cannot see the team"})
}

// Get reads one grant afresh.
func (ns TeamAccesses) Get(ctx context.Context, scope AccessScope, id string) (TeamAccess, error) {
	got, err := getObject[Access](ctx, ns.client, route(scope.kind, id), nil)
	return scope.newTeamAccess(got.Data), err
}

// Refresh reads managed access. targetID and teamID may be blank. The error is a *GoneError if it is removed.
func (ns TeamAccesses) Refresh(ctx context.Context, scope AccessScope, targetID, teamID, id string) (TeamAccess, error) {
	if scope == ProjectAccess {
		return teamAccessesIn(ns, scope, targetID).refresh(ctx, id) // Its list must name a project.
	}
	// The OpenAPI document has this filter. The API's manual does not, so a server may refuse it.
	ofTeam := objectPages(ns.client, scope.kind, url.Values{"filter[team][id]": {teamID}}, scope.newTeamAccess)
	return teamAccessesIn(ns, scope, targetID).refreshFromEitherEnd(ctx, id, otherEnd[TeamAccess]{teamID, ofTeam})
}

// Create grants access once. The error is an *ExistsError if the team has some already.
func (ns TeamAccesses) Create(ctx context.Context, scope AccessScope, targetID, teamID string, access Access) (TeamAccess, error) {
	body := newObject(scope.kind, access)
	body.Relationships = map[string]relationship{"team": toOne("teams", teamID), scope.target: toOne(scope.targetKind, targetID)}
	return createOnce(ctx, ns.client, creation[TeamAccess]{
		key: "access " + targetID + "/" + teamID,
		// Grants show no age, and a server may accept a second one for the same team.
		lookFirst: !ns.client.CreatedHere(targetID),
		parentID:  targetID,
		create: func(ctx context.Context) (TeamAccess, error) {
			got, err := writeObject[Access](ctx, ns.client, http.MethodPost, scope.kind, body)
			return scope.newTeamAccess(got.Data), err
		},
		find: func(ctx context.Context) ([]TeamAccess, error) {
			return Collect(where(ns.List(ctx, scope, targetID), func(t TeamAccess) bool { return t.TeamID == teamID }))
		},
		identify: func(t TeamAccess) (string, time.Time) { return t.ID, time.Time{} },
	})
}

// Update sends the level, which the API requires, and the permissions that access holds.
func (ns TeamAccesses) Update(ctx context.Context, scope AccessScope, id string, access Access) (TeamAccess, error) {
	got, err := writeObject[Access](ctx, ns.client, http.MethodPatch, route(scope.kind, id), newObject(scope.kind, access))
	return scope.newTeamAccess(got.Data), err
}

// Delete removes access.
func (ns TeamAccesses) Delete(ctx context.Context, scope AccessScope, targetID, id string) error {
	return teamAccessesIn(ns, scope, targetID).delete(ctx, id)
}
