package export

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func findTeams(ctx context.Context, s *survey) (objects []*object, err error) {
	objects, s.teams, err = listedWithItems(s.client.Teams().List(ctx, s.organization.Name), func(t api.Team) *object {
		o := named(t.ID, t.Name, time.Time{})
		if o.builtIn = t.Name == "owners"; o.builtIn {
			o.protection = "The owners team lasts as long as its organization."
		}
		return o
	})
	return objects, err
}

func findMemberships(ctx context.Context, s *survey) ([]*object, error) {
	return listed(s.client.Members().List(ctx, s.organization.Name), func(m api.Member) *object {
		if m.ServiceAccount {
			return nil
		}
		// The address, unlike the user name, is there before the invitation is accepted.
		return &object{
			importID: m.ID, ids: map[string]string{m.ID: "id", m.UserID: "user_id"}, name: m.Email, lookup: map[string]string{"email": m.Email},
		}
	})
}

// peopleOf returns the members of a team that a configuration may name.
func (s *survey) peopleOf(ctx context.Context, team *object) ([]api.Member, error) {
	if linked := s.teams[team].SCIMLinked; linked != nil && *linked {
		s.log.warn("The members of a team are not exported where the identity provider manages them", team, nil)
		return nil, nil
	}
	roster, err := s.client.Teams().RecentRoster(ctx, team.importID)
	return slices.DeleteFunc(slices.Clone(roster.Members), func(m api.Member) bool { return m.ServiceAccount }), err
}

// nameable returns the people whom key can name, and warns of the rest.
func (s *survey) nameable(people []api.Member, key api.MemberKey, team *object) []api.Member {
	named := slices.DeleteFunc(slices.Clone(people), func(m api.Member) bool { return key.Of(m) == "" })
	if len(named) < len(people) {
		s.log.warn("Some members of a team are not exported, since the chosen type cannot name them, as when they are only invited", team, nil)
	}
	return named
}

func ownersProtection(team *object) string {
	if team.builtIn {
		return "Destroying this would take owners out of the organization's owners team."
	}
	return ""
}

func findMemberLists(key api.MemberKey) finder {
	return func(ctx context.Context, s *survey) ([]*object, error) {
		memberships, err := s.visible(ctx, "organization_membership")
		if err != nil {
			return nil, err
		}
		return s.within(ctx, "team", "members", func(ctx context.Context, team *object) ([]*object, error) {
			people, err := s.peopleOf(ctx, team)
			list, key := &object{importID: team.importID, protection: ownersProtection(team)}, key
			// Names read better than the IDs of memberships that cannot be listed, and so cannot be referred to.
			if slices.ContainsFunc(people, func(m api.Member) bool { return m.ID == "" }) ||
				len(memberships) == 0 && !slices.ContainsFunc(people, func(m api.Member) bool { return api.ByUsername.Of(m) == "" }) {
				list.kind, key = kindNamed("team_members"), api.ByUsername
			}
			if len(s.nameable(people, key, team)) == 0 {
				return nil, err
			}
			return []*object{list}, nil
		})
	}
}

func findTeamMembers(key api.MemberKey) finder {
	return func(ctx context.Context, s *survey) ([]*object, error) {
		return s.within(ctx, "team", "members", func(ctx context.Context, team *object) (objects []*object, _ error) {
			people, err := s.peopleOf(ctx, team)
			for _, m := range s.nameable(people, key, team) {
				objects = append(objects, &object{
					importID: key.PairID(team.importID, key.Of(m)), name: cmp.Or(m.Username, m.Email), protection: ownersProtection(team),
				})
			}
			return objects, err
		})
	}
}

func findTeamTokens(ctx context.Context, s *survey) ([]*object, error) {
	if _, err := s.all(ctx, "team"); err != nil {
		return nil, err
	}
	tokens, err := listed(s.client.APITokens().OfTeams(ctx, s.organization.Name), func(t api.APIToken) *object {
		if s.byID[t.TeamID] == nil {
			return nil // Its team is hidden from this token, of which there is a warning.
		}
		return &object{importID: t.ID, name: t.Description, owner: s.byID[t.TeamID], createdAt: t.CreatedAt}
	})
	if !errors.Is(err, api.ErrMissingRoute) {
		return tokens, err
	}
	// A server without that list has one token for each team, at most.
	return s.within(ctx, "team", "tokens", func(ctx context.Context, team *object) ([]*object, error) {
		_, err := s.client.APITokens().In(ctx, api.TeamTokenPlace(team.importID, ""))
		switch {
		case err == nil:
			return []*object{{importID: team.importID}}, nil
		case errors.Is(err, api.ErrNotFound):
			return nil, nil
		default:
			return nil, err
		}
	})
}

func findProjectAccess(ctx context.Context, s *survey) ([]*object, error) {
	return s.accessWithin(ctx, "project", api.ProjectAccess)
}

// findWorkspaceAccess asks team by team where that takes fewer requests, and the answers are sure to be whole.
func findWorkspaceAccess(ctx context.Context, s *survey) ([]*object, error) {
	workspaces, err := s.chosen(ctx, "workspace")
	if err != nil {
		return nil, err
	}
	if teams, err := s.all(ctx, "team"); err == nil && s.seesAll && len(teams) < len(workspaces) {
		if objects, isWhole := s.accessOfTeams(ctx, teams); isWhole {
			return objects, nil
		}
	}
	return s.accessWithin(ctx, "workspace", api.WorkspaceAccess)
}

func (s *survey) accessOfTeams(ctx context.Context, teams []*object) (objects []*object, isWhole bool) {
	for _, team := range teams {
		if team.builtIn {
			continue // The owners need no access.
		}
		grants, answered := s.client.TeamAccesses().OnWorkspaces(ctx, team.importID)
		if !answered {
			return nil, false
		}
		for _, grant := range grants {
			if workspace := s.byID[grant.TargetID]; workspace != nil {
				objects = append(objects, &object{importID: grant.ID, name: team.name, owner: workspace})
			}
		}
	}
	return objects, true
}

func (s *survey) accessWithin(ctx context.Context, targetKind string, scope api.AccessScope) ([]*object, error) {
	if _, err := s.visible(ctx, "team"); err != nil {
		return nil, err
	}
	return s.within(ctx, targetKind, "team permissions", func(ctx context.Context, target *object) ([]*object, error) {
		return listed(s.client.TeamAccesses().List(ctx, scope, target.importID), func(grant api.TeamAccess) *object {
			return &object{importID: grant.ID, name: s.nameOf(grant.TeamID)}
		})
	})
}
