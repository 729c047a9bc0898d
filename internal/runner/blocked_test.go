package runner_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func whenBlocked(choice runner.WhenBlocked) runner.Request {
	return behaving(runner.Behaviour{WhenBlocked: choice})
}

func TestRunAheadThatWaitsForAPerson(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks)
		ahead := f.API.QueueRun(f.workspace, `{"message":"theirs"}`)
		f.API.AwaitRun(f.workspace, "planned")
		f.ExpectNoWrites(func() {
			f.run(runner.Request{}).fails(ahead+` \(("theirs", )?https://\S+\) is ahead and waits for a person`, "when_blocked")
			f.run(behaving(runner.Behaviour{Detach: true})).fails(ahead)
		})
		f.run(runner.Request{Mode: runner.ModePlan}).ends("planned_and_finished")

		wait := f.start(t.Context(), whenBlocked(runner.BlockedWait))
		f.awaitPolls(80)
		f.act(ahead, "apply")
		wait().ends("applied")

		f.API.QueueRun(f.workspace, `{}`)
		f.run(whenBlocked(runner.BlockedDiscard)).ends("applied")
		f.API.ExpectRuns(f.workspace, "applied", "planned_and_finished", "applied", "discarded", "applied")
	})
}

func TestWorkingRunAheadIsWaitedForUntilItNeedsAPerson(t *testing.T) {
	hold, release := sandbox.HoldAt("planning")
	f := newFixture(t, onHCP, sandbox.RunScript{Hold: hold})
	ahead := f.API.QueueRun(f.workspace, `{}`)
	wait := f.start(t.Context(), runner.Request{})
	f.awaitPolls(80)
	f.API.ExpectRuns(f.workspace, "planning", "pending")
	release()
	wait().fails(ahead, "waits for a person", "The run was discarded")
	f.API.ExpectRuns(f.workspace, "planned", "discarded")
}

func TestManualLockIsNeverBroken(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks)
		f.API.Do(http.MethodPost, "workspaces/"+f.workspace+"/actions/lock", `{"reason":"freeze"}`)
		f.ExpectNoWrites(func() { f.run(whenBlocked(runner.BlockedDiscard)).fails("the workspace is locked", "never broken") })

		ctx, interrupt := context.WithCancel(t.Context())
		wait := f.start(ctx, whenBlocked(runner.BlockedWait))
		f.awaitPolls(5)
		interrupt()
		wait().fails("was pending, while the workspace is locked", "The run was discarded")

		wait = f.start(t.Context(), whenBlocked(runner.BlockedWait))
		f.API.AwaitRun(f.workspace, "pending")
		f.API.Do(http.MethodPost, "workspaces/"+f.workspace+"/actions/unlock", "")
		wait().ends("applied")
	})
}
