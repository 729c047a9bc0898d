package gate

import (
	"cmp"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const scriptedSetName = "scripted-policies"

// openGate finds the check that holds a run in a status. Where only a script has put it there, it makes one up.
func (s *gates) openGate(r *core.Run, status string) (released func() bool) {
	if status == core.StatusPolicyOverride || status == core.StatusPolicySoftFailed {
		check := lists.First(s.checksOf.Of(r), func(c *policyCheck) bool { return c.status == softFailed })
		if check == nil {
			check = s.scriptPolicyCheck(r)
		}
		return func() bool { return check.status == overridden }
	}
	st := lists.First(s.stagesOf.Of(r), func(st *stage) bool { return st.status == awaitingOverride })
	if st == nil {
		st = s.scriptStage(r, status)
	}
	return func() bool { return st.status == passed }
}

func scriptedOutcome(name, enforcement, status string) engine.PolicyOutcome {
	return engine.PolicyOutcome{Policy: engine.Policy{Name: name, Enforcement: enforcement}, Status: status}
}

func (s *gates) scriptPolicyCheck(r *core.Run) *policyCheck {
	check := s.addPolicyCheck(r, nil)
	check.scripted = true
	check.conclude([]report{{
		set:      core.PolicySet{Name: scriptedSetName},
		outcomes: []engine.PolicyOutcome{scriptedOutcome(cmp.Or(r.Script.FailedPolicy, "scripted-policy"), engine.SoftMandatory, failed)},
	}})
	return check
}

func (s *gates) scriptStage(r *core.Run, status string) *stage {
	name, awaits := strings.CutSuffix(status, core.AwaitingDecision)
	if !awaits {
		name = core.PostPlan
	}
	st := s.addStage(r, name)
	st.scripted = true
	st.setStatus(awaitingOverride)
	if r.Script.FailedPolicy == "" {
		task := core.Task{ID: kernel.NewID("task"), Name: "scripted-task", Enforcement: engine.Mandatory}
		s.addResult(st, task).end(failed, "The task failed.")
		return st
	}
	set := core.PolicySet{Name: scriptedSetName, Kind: engine.OPA, ToolVersion: "latest", Overridable: status != errored}
	s.addEvaluations(st, []core.PolicySet{set})
	// The service also lists the policies that did not stop the run.
	s.conclude(s.evaluationsOf.Of(st)[0], []report{{set: set, outcomes: []engine.PolicyOutcome{
		scriptedOutcome("scripted-pass", engine.Mandatory, passed),
		scriptedOutcome("scripted-advice", engine.Advisory, failed),
		scriptedOutcome(r.Script.FailedPolicy, engine.Mandatory, failed),
	}}})
	return st
}
