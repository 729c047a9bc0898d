package gate

import (
	"context"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const notEvaluatedNote = "The sandbox cannot run Sentinel, so this was not evaluated and does not stop the run."

// report is what came of one policy set.
type report struct {
	set      core.PolicySet
	outcomes []engine.PolicyOutcome
	// problem is that of the set as a whole.
	problem string
}

func reportOn(ctx context.Context, set core.PolicySet) report {
	outcomes, err := set.Evaluate(ctx)
	if err != nil {
		return report{set: set, problem: err.Error()}
	}
	return report{set: set, outcomes: outcomes}
}

// tally counts outcomes. A policy that was not evaluated has neither passed nor failed.
type tally struct{ passed, advisory, soft, hard, errored, notEvaluated int }

func tallyOf(reports ...report) (t tally) {
	for _, r := range reports {
		if r.problem != "" {
			t.errored++
		}
		for _, o := range r.outcomes {
			switch {
			case o.Status == engine.PolicyPassed:
				t.passed++
			case o.Status == engine.PolicyErrored:
				t.errored++
			case o.Status == engine.PolicyNotEvaluated:
				t.notEvaluated++
			case o.Enforcement == engine.Advisory:
				t.advisory++
			case o.Enforcement == engine.SoftMandatory, r.set.Overridable:
				t.soft++
			default:
				t.hard++
			}
		}
	}
	return t
}

func (t tally) verdict() core.Verdict {
	switch {
	case t.hard+t.errored > 0:
		return core.Halt
	case t.soft > 0:
		return core.NeedsOverride
	}
	return core.Proceed
}

// resultCount is the form that evaluations and their outcomes share.
func (t tally) resultCount() map[string]int {
	return map[string]int{"passed": t.passed, "advisory-failed": t.advisory, "mandatory-failed": t.soft + t.hard, "errored": t.errored}
}

// problems joins the reasons for which the set, or any policy in it, errored.
func (r report) problems() string {
	all := []string{r.problem}
	for _, o := range r.outcomes {
		all = append(all, o.Problem)
	}
	return strings.Join(lists.Filter(all, func(problem string) bool { return problem != "" }), "; ")
}
