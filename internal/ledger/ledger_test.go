package ledger_test

import (
	"os"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
)

var (
	existing = ledger.Object{Kind: "variable", Name: "size", ID: "var-1"}
	wanted   = ledger.Object{Kind: "variable", Name: "size"}
)

// process is the ledger of one plan or apply that has dir for its data directory.
func process(dir string) *ledger.Ledger { return ledger.New(ledger.Options{Dir: dir}) }

func expect(t *testing.T, what string, got, want ledger.Verdict) {
	t.Helper()
	if got != want {
		t.Errorf("%s: the verdict is %d, want %d", what, got, want)
	}
}

func TestAPairingReachesTheApply(t *testing.T) {
	dir := t.TempDir()
	plan := process(dir)
	plan.PlanCreate(wanted)
	ticket := plan.PlanDelete(t.Context(), existing)
	expect(t, "by ticket, on another machine", process(t.TempDir()).Judge(existing, ticket), ledger.Yield)

	plan = process(dir)
	ticket = plan.PlanDelete(t.Context(), existing)
	if !plan.PlanCreate(wanted) {
		t.Error("the create was not asked to tell of the move")
	}
	expect(t, "by note", process(dir).Judge(existing, ticket), ledger.Yield)
}

func TestAFailedCreateLeavesTheObjectInState(t *testing.T) {
	apply := process(t.TempDir())
	apply.Fail(wanted)
	expect(t, "after the failure", apply.Judge(existing, ledger.Ticket{Reason: ledger.Claimed}), ledger.Stay)
}

func TestADeposedObjectIsPlannedAgainDuringTheApply(t *testing.T) {
	dir := t.TempDir()
	plan := func(held bool) {
		l := process(dir)
		if l.PlanDelete(t.Context(), existing); held {
			l.PlanKeep(existing.ID)
		}
	}
	apply := func(dir string) ledger.Verdict {
		l := process(dir)
		return l.Judge(existing, l.PlanDelete(t.Context(), existing))
	}
	plan(true)
	expect(t, "on another machine", apply(t.TempDir()), ledger.Doubt)
	expect(t, "with a live twin", apply(dir), ledger.Yield)

	plan(true)
	plan(false)
	expect(t, "after a plan that was never applied", apply(dir), ledger.Proceed)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("notes were left: %v", left)
	}
}
