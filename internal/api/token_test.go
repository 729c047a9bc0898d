package api_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func forEachTokenPlace(t *testing.T, test func(t *testing.T, env *acctest.Env, place api.TokenPlace, made func() api.APIToken)) {
	t.Parallel()
	for name, placeOf := range map[string]func(team string) api.TokenPlace{
		"described":    func(team string) api.TokenPlace { return api.TeamTokenPlace(team, "deploy") },
		"legacy":       func(team string) api.TokenPlace { return api.TeamTokenPlace(team, "") },
		"organization": func(string) api.TokenPlace { return api.OrganizationTokenPlace(sandbox.Organization) },
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			place := placeOf(env.API.CreateNamed("teams", "ci"))
			test(t, env, place, func() api.APIToken {
				token, err := env.Client().APITokens().Create(t.Context(), api.NewAPIToken{Place: place})
				acctest.Must(t, err)
				return token
			})
		})
	}
}

func TestAPITokenWhoseReplyIsLostIsRevoked(t *testing.T) {
	forEachTokenPlace(t, func(t *testing.T, env *acctest.Env, place api.TokenPlace, _ func() api.APIToken) {
		wanted := api.NewAPIToken{Place: place}
		for _, fault := range []sandbox.Fault{
			{AfterCommit: true, Drop: true}, {AfterCommit: true, Status: http.StatusBadGateway}, {Status: http.StatusBadGateway},
		} {
			fault.Method, fault.Path, fault.Times = http.MethodPost, "authentication-token", 1
			env.Sandbox.Inject(fault)
			token, err := env.Client().APITokens().Create(t.Context(), wanted)
			acctest.Must(t, err)
			acctest.Equal(t, "the secret's working", env.API.AcceptsSecret(token.Secret), true)
			wanted.Replaces = token.ID
		}

		env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "authentication-token", AfterCommit: true, Drop: true})
		tokens := env.Client().APITokens()
		acctest.Equal(t, "the failure when every reply is lost", failure(tokens.Create(t.Context(), wanted)) != nil, true)
		acctest.Equal(t, "the place's being empty", errors.Is(failure(tokens.In(t.Context(), place)), api.ErrNotFound), true)
	})
}

func TestAPITokenThatWasThereBeforeSurvivesAFault(t *testing.T) {
	forEachTokenPlace(t, func(t *testing.T, env *acctest.Env, place api.TokenPlace, made func() api.APIToken) {
		theirs := made()
		time.Sleep(2 * time.Millisecond) // The precision of an object's age.
		env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Status: http.StatusBadGateway, Times: 1})
		_, err := env.Client().APITokens().Create(t.Context(), api.NewAPIToken{Place: place})
		if clash, ok := errors.AsType[*api.ExistsError](err); !ok || clash.ID != theirs.ID || !env.API.AcceptsSecret(theirs.Secret) {
			t.Errorf("got %v; want a clash with %s, which still works", err, theirs.ID)
		}
	})
}

func TestAPITokenIsRevokedWhereItsIDIsNotServed(t *testing.T) {
	forEachTokenPlace(t, func(t *testing.T, env *acctest.Env, place api.TokenPlace, made func() api.APIToken) {
		if place.Regenerates() {
			env.Sandbox.Inject(sandbox.Fault{Path: "/authentication-tokens/", Status: http.StatusNotFound})
		}
		first := made()
		acctest.Must(t, env.Client().APITokens().Revoke(t.Context(), place, first.ID))
		successor := made()
		acctest.Must(t, env.Client().APITokens().Revoke(t.Context(), place, first.ID))
		acctest.Equal(t, "the first's working", env.API.AcceptsSecret(first.Secret), false)
		acctest.Equal(t, "the successor's working", env.API.AcceptsSecret(successor.Secret), true)
	})
}

func TestAPITokenThatIsOnlyHiddenIsNotGone(t *testing.T) {
	forEachTokenPlace(t, func(t *testing.T, env *acctest.Env, place api.TokenPlace, made func() api.APIToken) {
		id := made().ID
		for _, team := range env.API.List(env.API.In("teams")) {
			env.API.Try(http.MethodPatch, "teams/"+team.ID(), `{"data":{"type":"teams","attributes":{"visibility":"organization"}}}`)
		}
		env.Token = env.API.NewRole("outsiders", `{"read-workspaces":true}`).Token
		tokens := env.Client().APITokens()
		for _, err := range []error{failure(tokens.Refresh(t.Context(), place, id)), tokens.Revoke(t.Context(), place, id)} {
			if err == nil || api.IsGone(err) || !strings.Contains(err.Error(), "may not manage its tokens") {
				t.Errorf("got %v", err)
			}
		}
	})
}

func TestTeamTokenIsGoneForAMemberAndWithItsTeam(t *testing.T) {
	env := acctest.NewSandbox(t)
	role := env.API.NewRole("ci", "{}")
	place, owner := api.TeamTokenPlace(role.TeamID, "deploy"), env.Client().APITokens()
	env.Token = role.Token
	token, err := env.Client().APITokens().Create(t.Context(), api.NewAPIToken{Place: place})
	acctest.Must(t, err)
	env.API.Delete("authentication-tokens/" + token.ID)
	acctest.Equal(t, "gone for a member", api.IsGone(failure(env.Client().APITokens().Refresh(t.Context(), place, token.ID))), true)
	env.API.Delete("teams/" + role.TeamID)
	acctest.Equal(t, "gone with its team", api.IsGone(failure(owner.Refresh(t.Context(), place, token.ID))), true)
}

func TestTeamTokensRefreshFromTheOrganizationsList(t *testing.T) {
	env := acctest.NewSandbox(t)
	places := map[string]api.TokenPlace{}
	for n := range 100 {
		team := env.API.CreateNamed("teams", fmt.Sprint("team-", n))
		for _, description := range []string{"", "deploy"} {
			places[env.API.CreateTeamToken(team, description).ID()] = api.TeamTokenPlace(team, description)
		}
	}
	tokens := env.Client().APITokens()
	for id, place := range places {
		acctest.Must(t, failure(tokens.Refresh(t.Context(), place, id)))
	}
	if reads := env.Count(http.MethodGet, "^/api/v2/"); reads > 3 {
		t.Errorf("200 tokens cost %d reads; want two pages, the second earned by a single read", reads)
	}
}
