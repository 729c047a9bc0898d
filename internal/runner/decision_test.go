package runner_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestDecisionBeforeTheApplyIsLeftToAPerson(t *testing.T) {
	f := newFixture(t, onHCP, sandbox.RunScript{BeforeApply: []string{"pre_apply_awaiting_decision"}})
	f.Timing.Grace = 100 * time.Millisecond
	f.run(runner.Request{}).fails("needs a person to override the pre_apply task stage", `task "scripted-task"`)
	f.API.ExpectRuns(f.workspace, "pre_apply_awaiting_decision")
}

func TestFailedPolicyEvaluationNamesThePolicy(t *testing.T) {
	t.Parallel()
	for _, status := range []string{"post_plan_awaiting_decision", "errored"} {
		t.Run(status, func(t *testing.T) {
			f := newFixture(t, onHCP, sandbox.RunScript{AfterPlan: []string{status}, FailedPolicy: "no-public-buckets"})
			f.Timing.Grace = 100 * time.Millisecond
			message := f.run(runner.Request{}).fails(`policy "no-public-buckets" of the set "scripted-policies"`).err.Error()
			if strings.Contains(message, "scripted-pass") || strings.Contains(message, "scripted-advice") {
				t.Errorf("the error blames a policy that stopped nothing: %s", message)
			}
			f.API.ExpectRuns(f.workspace, status)
			f.ExpectConformance()
		})
	}
}

func TestAutoApplyRunThatWaitsAllTheSameBlocksTheQueue(t *testing.T) {
	f := newFixture(t, onHCP, sandbox.RunScript{WithoutApplyPermission: true})
	f.Timing.Grace = 100 * time.Millisecond
	f.API.QueueRun(f.workspace, `{"auto-apply":true}`)
	f.API.AwaitRun(f.workspace, "planned")
	f.run(runner.Request{}).fails("waits for a person to confirm it")
	f.run(behaving(runner.Behaviour{WhenBlocked: runner.BlockedDiscard})).ends("applied")
	f.API.ExpectRuns(f.workspace, "discarded", "applied")
}

func TestAutoApplyRunThatWaitsAllTheSameIsConfirmedWhenTakenUp(t *testing.T) {
	f := newFixture(t, onHCP, sandbox.RunScript{WithoutApplyPermission: true})
	f.Timing.Grace = 100 * time.Millisecond
	f.run(behaving(runner.Behaviour{Detach: true}))
	f.API.AwaitRun(f.workspace, "planned")
	f.run(runner.Request{}).ends("applied")
	f.API.ExpectRuns(f.workspace, "applied")
	acctest.Equal(t, "confirmations", f.Count(http.MethodPost, confirmPath), 1)
}
