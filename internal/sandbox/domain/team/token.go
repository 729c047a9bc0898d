package team

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// serviceAccount is the member that a team's tokens act as.
type serviceAccount struct {
	*membership
	removeUser func()
}

func (s *Teams) registerTokens() {
	s.Table.OnDelete(func(t *Team) {
		s.RevokeTokensOf(t.ID)
		s.dropAccount(t)
	})
	s.Tokens().OnDelete(func(token *core.Token) {
		if t := s.Table.Get(token.Owner.ID); t != nil && len(s.TokensOf(t.ID)) == 0 {
			s.dropAccount(t)
		}
	})

	route := func(pattern string, h func(*kernel.Call, *Team) (*jsonapi.Reply, error)) {
		s.RouteOnTeam(pattern, rights.Member, func(c *kernel.Call, t *Team) (*jsonapi.Reply, error) {
			if err := s.authorizeTokens(c, t); err != nil {
				return nil, err
			}
			return h(c, t)
		})
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		route(method+" teams/{id}/authentication-token", func(c *kernel.Call, t *Team) (*jsonapi.Reply, error) {
			legacy := lists.First(s.TokensOf(t.ID), func(token *core.Token) bool { return token.Description == nil })
			return s.ServeSoleToken(c, s.tokenOwner(t), legacy)
		})
	}
	route("POST teams/{id}/authentication-tokens", s.createToken)
	s.route("GET organizations/{org}/team-tokens", rights.Member, kernel.With(s.FindOrganization, s.listTokens))
}

// authorizeTokens lets through those who manage the team, and its members if it allows that.
func (s *Teams) authorizeTokens(c *kernel.Call, t *Team) error {
	if t.memberTokens && s.isOn(c.Caller, t) {
		return s.Demand(c, rights.Member, t)
	}
	return s.Demand(c, rights.ManageTeams, t)
}

func (s *Teams) tokenOwner(t *Team) core.TokenOwner {
	return core.TokenOwner{
		ID: t.ID, Org: t.Org, Authorize: func(c *kernel.Call) error { return s.authorizeTokens(c, t) },
		NewCaller: func() *kernel.Caller {
			return &kernel.Caller{
				Kind: kernel.ByTeam, User: s.accountOf(t), TeamID: t.ID, Rights: func(at rights.Scope) rights.Set { return s.rightsOfTeam(t, at) },
			}
		},
	}
}

func (s *Teams) accountOf(t *Team) *kernel.User {
	if t.account == nil {
		u := kernel.NewServiceAccount("api-team")
		t.account = &serviceAccount{s.addMembership(t.Org, u, true), s.AddServiceAccount(u)}
		t.add(t.account.membership)
	}
	return t.account.user
}

func (s *Teams) dropAccount(t *Team) {
	if t.account != nil {
		s.memberships.Remove(t.account.membership)
		t.account.removeUser()
		t.account = nil
	}
}

func (s *Teams) createToken(c *kernel.Call, t *Team) (*jsonapi.Reply, error) {
	in, err := core.DecodeToken(c)
	sameDescription := func(other *core.Token) bool { return other.Description != nil && *other.Description == *in.Description }
	switch {
	case err != nil:
		return nil, err
	case in.Description == nil:
		return nil, jsonapi.Invalid("description", "Description can't be blank")
	case slices.ContainsFunc(s.TokensOf(t.ID), sameDescription):
		problem := jsonapi.Unprocessable("Validation failed: Description has already been taken")
		problem.Title = "invalid attributes"
		return nil, problem
	}
	return s.CreateToken(c, s.tokenOwner(t), in), nil
}

func (s *Teams) listTokens(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	key, descending := strings.CutPrefix(cmp.Or(c.Query.Get("sort"), "expired-at"), "-")
	order := map[string]func(a, b *core.Token) int{
		"team-name": func(a, b *core.Token) int {
			return cmp.Compare(s.Table.Get(a.Owner.ID).name, s.Table.Get(b.Owner.ID).name)
		},
		"created-by":   func(a, b *core.Token) int { return cmp.Compare(a.Creator.User.Name, b.Creator.User.Name) },
		"expired-at":   func(a, b *core.Token) int { return a.Caller.ExpiresAt.Compare(b.Caller.ExpiresAt) },
		"last-used-at": func(a, b *core.Token) int { return a.Caller.LastUsedAt.Compare(b.Caller.LastUsedAt) },
	}[key]
	if order == nil {
		return nil, jsonapi.BadRequest("Team tokens cannot be sorted by " + key)
	}
	var tokens []*core.Token
	for _, t := range s.orgTeams.Of(org) {
		if kernel.ContainsFold(t.name, c.Query.Get("q")) && s.authorizeTokens(c, t) == nil {
			tokens = append(tokens, s.TokensOf(t.ID)...)
		}
	}
	slices.SortStableFunc(tokens, order)
	if descending {
		slices.Reverse(tokens)
	}
	return kernel.Paged(c, tokens, s.RenderToken)
}
