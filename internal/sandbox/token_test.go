package sandbox_test

import (
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func (f *fixture) authenticates(client *tfe.Client) bool {
	_, err := client.Users.ReadCurrent(f.t.Context())
	return err == nil
}

func TestTokensExpireAndAreReplaced(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	team, legacy := f.teamWithToken("team", tfe.OrganizationAccessOptions{})
	described := tfe.TeamTokenCreateOptions{Description: new("ci")}
	token := must(f.api.TeamTokens.CreateWithOptions(ctx, team.ID, described))
	equal(t, "default expiry", token.ExpiredAt, token.CreatedAt.AddDate(2, 0, 0))
	_, err := f.api.TeamTokens.CreateWithOptions(ctx, team.ID, described)
	refused(t, err, "Description has already been taken")

	f.expect("POST", "teams/"+team.ID+"/authentication-token", document("authentication-token", `"expired-at":"soon"`), 422, "ISO 8601")
	equal(t, "after a refused replacement", f.authenticates(legacy), true)
	expired := must(f.api.TeamTokens.CreateWithOptions(ctx, team.ID, tfe.TeamTokenCreateOptions{ExpiredAt: new(time.Now().Add(-time.Hour))}))
	equal(t, "replaced", f.authenticates(legacy), false)
	equal(t, "expired", f.authenticates(f.client(expired.Token)), false)
	equal(t, "described", f.authenticates(f.client(token.Token)), true)
	equal(t, "use recorded", must(f.api.TeamTokens.ReadByID(ctx, token.ID)).LastUsedAt.IsZero(), false)
	equal(t, "latest expiry", f.firstID("organizations/sandbox/team-tokens?sort=-expired-at"), token.ID)

	check(f.api.Teams.Delete(ctx, team.ID))
	equal(t, "without its team", f.authenticates(f.client(token.Token)), false)
}

func TestTeamTokenIsAMember(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	team, api := f.teamWithToken("team", tfe.OrganizationAccessOptions{})
	users := must(f.api.TeamMembers.List(ctx, team.ID))
	equal(t, "service account", len(users) == 1 && users[0].IsServiceAccount, true)
	equal(t, "members of the organization", must(f.api.OrganizationMemberships.List(ctx, org, nil)).TotalCount, 1)
	renewed := must(api.TeamTokens.Create(ctx, team.ID))
	equal(t, "creator", renewed.CreatedBy.Team.ID, team.ID)
	equal(t, "the same account", must(f.client(renewed.Token).Users.ReadCurrent(ctx)).ID, users[0].ID)
	check(f.api.TeamTokens.Delete(ctx, team.ID))
	equal(t, "without a token", len(must(f.api.TeamMembers.List(ctx, team.ID))), 0)
}

func TestWhoManagesTokens(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	team, member := f.teamWithToken("team", tfe.OrganizationAccessOptions{})
	_, inviter := f.teamWithToken("inviters", tfe.OrganizationAccessOptions{ManageMembership: new(true)})
	_, manager := f.teamWithToken("managers", tfe.OrganizationAccessOptions{ManageMembership: new(true), ManageTeams: new(true)})
	id := must(member.TeamTokens.Read(ctx, team.ID)).ID
	must(f.api.Teams.Update(ctx, team.ID, tfe.TeamUpdateOptions{AllowMemberTokenManagement: new(false)}))
	equal(t, "by a member", member.TeamTokens.DeleteByID(ctx, id), tfe.ErrResourceNotFound)
	equal(t, "by an inviter", inviter.TeamTokens.DeleteByID(ctx, id), tfe.ErrResourceNotFound)
	equal(t, "listed for an inviter", must(inviter.TeamTokens.List(ctx, org, nil)).TotalCount, 1)
	check(manager.TeamTokens.DeleteByID(ctx, id))
	_, err := manager.TeamTokens.Create(ctx, f.firstID("organizations/sandbox/teams"))
	equal(t, "the owners' token", err, tfe.ErrResourceNotFound)
	_, err = manager.OrganizationTokens.Create(ctx, org)
	equal(t, "the organization's token", err, tfe.ErrResourceNotFound)

	me, other := must(f.api.Users.ReadCurrent(ctx)).ID, f.client(f.NewToken(sandbox.NoAccessToken))
	mine := must(f.api.UserTokens.Create(ctx, me, tfe.UserTokenCreateOptions{}))
	must(f.client(mine.Token).Organizations.Read(ctx, org))
	equal(t, "listed for another user", len(must(other.UserTokens.List(ctx, me)).Items), 0)
	equal(t, "by another user", other.UserTokens.Delete(ctx, mine.ID), tfe.ErrResourceNotFound)
	_, err = other.UserTokens.Create(ctx, me, tfe.UserTokenCreateOptions{})
	equal(t, "for another user", err, tfe.ErrResourceNotFound)

	pool := must(f.api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("pool")}))
	agent := must(f.api.AgentTokens.Create(ctx, pool.ID, tfe.AgentTokenCreateOptions{Description: new("agent")}))
	equal(t, "an agent's token", f.authenticates(f.client(agent.Token)), false)
	equal(t, "without the right to pools", manager.AgentTokens.Delete(ctx, agent.ID), tfe.ErrResourceNotFound)
}
