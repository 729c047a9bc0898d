package tfkit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// SharedList is a list on the server that one argument can own whole, while other resources each add one member.
// Doing both for one owner makes them undo each other, so whichever is planned second warns.
type SharedList struct {
	// Noun is the plural of a member. Whole and Single say how each way is written.
	Noun, Whole, Single string
}

// OwnsWhole notes that a resource owns the whole list. The owner's ID is blank while unknown.
func (s SharedList) OwnsWhole(op Operation, ownerID string, diags *diag.Diagnostics) {
	s.meet(op, ownerID, s.Whole, s.Single, diags)
}

// OwnsOne notes that a resource owns one member.
func (s SharedList) OwnsOne(op Operation, ownerID string, diags *diag.Diagnostics) {
	s.meet(op, ownerID, s.Single, s.Whole, diags)
}

func (s SharedList) meet(op Operation, ownerID, own, other string, diags *diag.Diagnostics) {
	if ownerID == "" {
		return
	}
	op.Ledger().Announce(own + " on " + ownerID)
	if op.Ledger().Announced(other + " on " + ownerID) {
		diags.AddWarning(fmt.Sprintf("Two resources manage the %s of %s", s.Noun, ownerID), fmt.Sprintf(
			"Both %s and %s are used for %s. The first removes what the second adds, so the plan will never be empty. Use only one of them.",
			s.Whole, s.Single, ownerID))
	}
}

// ExclusiveList is an argument that holds all the members of a list. It removes only those that a plan has shown:
// in the difference from state, or in a warning when state does not hold the list yet.
type ExclusiveList struct {
	Argument string
	// Noun is the plural of a member.
	Noun string
}

func (e ExclusiveList) kind() string { return strings.ReplaceAll(e.Noun, " ", "-") }

// PlanTakeover warns of the present members that an apply will remove from a list which state does not hold.
func (e ExclusiveList) PlanTakeover(op Operation, ownerID string, present []string, wanted types.Set, diags *diag.Diagnostics) {
	noted := op.Ledger().Warned(e.kind(), ownerID).Keep(present)
	others := Without(present, Strings(wanted))
	later := Without(others, noted)
	if doomed := Without(others, later); len(doomed) > 0 {
		verb, condition := "will", ""
		if !FullyKnown(wanted) {
			verb, condition = "may", ", unless "+e.Argument+" turns out to include them"
		}
		diags.AddAttributeWarning(path.Root(e.Argument), fmt.Sprintf("Other %s of %s %s be removed", e.Noun, ownerID, verb),
			"Applying this plan removes these"+condition+":"+indented(doomed))
	}
	e.warnOfSpared(ownerID, later, diags)
}

// Changes returns what an apply must add to the present members, and what it may remove. A null prior means that state lacks the list.
func (e ExclusiveList) Changes(
	op Operation, ownerID string, present []string, prior, wanted types.Set, diags *diag.Diagnostics,
) (add, remove []string) {
	shown := Strings(prior)
	if prior.IsNull() {
		shown = op.Ledger().Warned(e.kind(), ownerID).Take()
	}
	others := Without(present, Strings(wanted))
	spared := Without(others, shown)
	e.warnOfSpared(ownerID, spared, diags)
	return Without(Strings(wanted), present), Without(others, spared)
}

func (e ExclusiveList) warnOfSpared(ownerID string, spared []string, diags *diag.Diagnostics) {
	if len(spared) > 0 {
		diags.AddAttributeWarning(path.Root(e.Argument), fmt.Sprintf("Other %s of %s are left alone for now", e.Noun, ownerID),
			"These are not in "+e.Argument+", but nothing shows that a plan has warned of them. "+
				"The plan after this apply will remove them:"+indented(spared))
	}
}

func indented(lines []string) string { return "\n\n  " + strings.Join(lines, "\n  ") }

// Without returns the items that are not unwanted, in a new slice.
func Without(items, unwanted []string) []string {
	dropped := make(map[string]bool, len(unwanted))
	for _, item := range unwanted {
		dropped[item] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return dropped[item] })
}
