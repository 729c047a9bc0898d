package team

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// rosterEdit changes the members of one team for one resource.
type rosterEdit struct {
	client           *api.Client
	key              api.MemberKey
	typeName, teamID string
}

// wantedFact tells the deletes of this apply that another resource has just taken the member on,
// as when single members give way to a list. Terraform may call the two in either order.
func (e rosterEdit) wantedFact(key api.MemberKey, name string) string {
	return "a resource wants " + key.PairID(e.teamID, name)
}

func (e rosterEdit) announceWanted(names ...string) {
	for _, name := range names {
		e.client.Ledger().Announce(e.wantedFact(e.key, name))
	}
}

func (e rosterEdit) isWanted(m api.Member) bool {
	return slices.ContainsFunc([]api.MemberKey{api.ByUsername, api.ByMembership}, func(key api.MemberKey) bool {
		return e.client.Ledger().Announced(e.wantedFact(key, key.Of(m)))
	})
}

var errEmptiesOwners = errors.New("no owner would be left")

// change reads the team, and makes the changes that decide returns. It never removes the last owner.
func (e rosterEdit) change(ctx context.Context, decide func(api.Roster) (add []string, remove []api.Member)) error {
	unlock, err := e.client.Lock(ctx, "the members of "+e.teamID)
	if err != nil {
		return err
	}
	defer unlock()
	roster, err := e.client.Teams().Roster(ctx, e.teamID)
	if err != nil {
		return err
	}
	add, remove := decide(roster)
	calls, leaves := e.client.TeamMembers(e.key), func(m api.Member) bool { return slices.Contains(remove, m) }
	if emptiesOwners(roster, leaves) && len(add) > 0 {
		// Only the server knows whether the newcomers have accepted their invitations.
		if err := calls.Change(ctx, e.teamID, add, nil); err != nil {
			return err
		}
		if roster, err = e.client.Teams().Roster(ctx, e.teamID); err != nil {
			return err
		}
		add = nil
	}
	if emptiesOwners(roster, leaves) {
		return errEmptiesOwners
	}
	return calls.Change(ctx, e.teamID, add, remove)
}

func (e rosterEdit) explain(err error) error {
	if errors.Is(err, errEmptiesOwners) {
		return errLastOwner(e.typeName)
	}
	return err
}

// remove takes the named members off the team, if they and the team are still there.
func (e rosterEdit) remove(ctx context.Context, names []string) error {
	decide := func(roster api.Roster) ([]string, []api.Member) {
		return nil, slices.DeleteFunc(e.key.Among(roster.Members, names), e.isWanted)
	}
	err := e.change(ctx, decide)
	if errors.Is(err, errEmptiesOwners) && e.client.Ledger().AwaitFact(ctx, gainedMembers(e.teamID)) {
		err = e.change(ctx, decide)
	}
	// The member or the team may have been deleted between the read and the write.
	if errors.Is(err, api.ErrInvalid) || errors.Is(err, api.ErrNotFound) {
		err = e.change(ctx, decide)
	}
	if api.IsGone(err) {
		return nil
	}
	return e.explain(err)
}

// planRemove checks the plan of remove. Where the team cannot be read, the apply makes the check.
func (e rosterEdit) planRemove(ctx context.Context, names []string, diags *diag.Diagnostics) {
	if roster, err := e.client.Teams().RecentRoster(ctx, e.teamID); err == nil {
		e.planLeaving(ctx, roster, e.key.Among(roster.Members, names), diags)
	}
}

// planLeaving checks a plan that takes members off the team.
func (e rosterEdit) planLeaving(ctx context.Context, roster api.Roster, leaving []api.Member, diags *diag.Diagnostics) {
	leaving = slices.DeleteFunc(leaving, func(m api.Member) bool { return m.ServiceAccount })
	if len(leaving) == 0 {
		return
	}
	keepAnOwner(ctx, e.client, e.typeName, roster, leaving, diags)
	if account := caller(ctx, e.client); slices.ContainsFunc(leaving, func(m api.Member) bool { return isCaller(account, m) }) {
		warnOfCallerLeaving(account, rosterLabel(roster), diags)
	}
}
