package team

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// This file guards against the changes that lock people out: of the provider's own user, and of the last owner.

const mayLockOut = "The rest of this apply, and later ones, may then be refused. If that is not intended, change the configuration; " +
	"if it is, apply with another token."

// caller is blank where the server does not say, since it serves only warnings.
func caller(ctx context.Context, client *api.Client) api.Account {
	account, _ := client.Account(ctx)
	return account
}

func isCaller(account api.Account, m api.Member) bool {
	return account.ID != "" && m.UserID == account.ID
}

func warnOfCallerLeaving(account api.Account, from string, diags *diag.Diagnostics) {
	diags.AddWarning("This plan removes you from "+from,
		fmt.Sprintf("The provider's token is that of %s, who loses the rights that come with it. %s", account.Username, mayLockOut))
}

func howToForget(typeName string) string {
	return fmt.Sprintf("To only stop managing it, put this block in the resource's place, or run `terraform state rm`:\n\n"+
		"  removed {\n    from = %s.NAME\n    lifecycle {\n      destroy = false\n    }\n  }\n", typeName)
}

func errLastOwner(typeName string) error {
	return errors.New("that would leave the owners team with nobody who can sign in. Add another owner first. " + howToForget(typeName))
}

func rosterLabel(roster api.Roster) string { return fmt.Sprintf("team %q", roster.Team.Name) }

// The facts that the resources of one operation tell each other about a team.
func gainsMembers(teamID string) string        { return "a member joins " + teamID }
func gainedMembers(teamID string) string       { return "a member has joined " + teamID }
func loses(teamID string, m api.Member) string { return m.UserID + " leaves " + teamID }

// emptiesOwners reports whether the roster is the owners', and would have no active person left.
func emptiesOwners(roster api.Roster, leaves func(api.Member) bool) bool {
	stays := func(m api.Member) bool { return m.IsActive() && !m.ServiceAccount && !leaves(m) }
	return roster.Team.Name == api.OwnersTeam && slices.ContainsFunc(roster.Members, leaves) && !slices.ContainsFunc(roster.Members, stays)
}

// keepAnOwner refuses a plan whose resources, taken together, remove every owner and add none.
func keepAnOwner(
	ctx context.Context, client *api.Client, typeName string, roster api.Roster, leaving []api.Member, diags *diag.Diagnostics,
) {
	id, ledger := roster.Team.ID, client.Ledger()
	for _, m := range leaving {
		ledger.Announce(loses(id, m))
	}
	leaves := func(m api.Member) bool { return ledger.Announced(loses(id, m)) }
	if len(leaving) > 0 && emptiesOwners(roster, leaves) && !ledger.AwaitFact(ctx, gainsMembers(id)) {
		tfkit.Failed(diags, "remove", "the last owner", errLastOwner(typeName))
	}
}
