//go:build unix

package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func init() {
	register("runs", measureRuns)
	register("outputs", measureManyOutputs)
}

const (
	manyRuns    = 60
	manyOutputs = 5000
	// A scripted run spends one step in each of its seven statuses, from pending to applying, and more in planning and applying.
	step, stepsOfEveryRun = 100 * time.Millisecond, 7
	// confirmationDelay is how long the sandbox takes to act on a confirmation, and to process a state.
	confirmationDelay = 50 * time.Millisecond
)

// runBlocks run each workspace of local.workspaces, and fail unless they learn its output.
var runBlocks = map[string]string{
	"hcptf": `
resource "hcptf_run" "this" {
  for_each     = local.workspaces
  workspace_id = each.value
  lifecycle {
    postcondition {
      condition     = self.outputs.output0 == "value0"
      error_message = "The output is wrong."
    }
  }
}`,
	"tfe": `
resource "tfe_workspace_run" "this" {
  for_each     = local.workspaces
  workspace_id = each.value
  apply { manual_confirm = false }
}
data "tfe_outputs" "this" {
  for_each  = local.workspaces
  workspace = tfe_workspace_run.this[each.key].id == "" ? "" : each.key
  lifecycle {
    postcondition {
      condition     = self.nonsensitive_values.output0 == "value0"
      error_message = "The output is wrong."
    }
  }
}`,
}

func measureRuns(s settings) error {
	var trials []trial
	for _, count := range []int{1, manyRuns} {
		for _, c := range s.providers {
			turn := 0
			trials = append(trials, trial{"Added to a run", count, c, func() (measurement, error) {
				// Each turn has its own length, so that no figure depends on how one length falls between the polls.
				turn++
				return timeAddedToRuns(s, c, count, 23+4*turn)
			}})
		}
	}
	return reportInTurn(s.turns, trials...)
}

// timeAddedToRuns times the apply of a saved plan, from its first request to the CLI's exit. It takes off
// the time that a run lasts when it is confirmed at once.
func timeAddedToRuns(s settings, c contender, count, phaseSteps int) (measurement, error) {
	// hashicorp/tfe lists runs at every poll. The limit of 30 lists a minute would stall it for minutes, so it is lifted.
	at, err := newSite(s, c, sandbox.Options{Record: true, RunListRate: 1_000_000, ProcessingDelay: confirmationDelay})
	if err != nil {
		return measurement{}, err
	}
	defer at.close()
	// The state is processed while the run still applies. hashicorp/tfe does not wait for that, and could read no outputs.
	at.server.ScriptAllRuns(sandbox.RunScript{
		Pace: step, Outputs: numberedOutputs(3),
		AfterPlan: slices.Repeat([]string{"planning"}, phaseSteps), AfterApply: slices.Repeat([]string{"applying"}, phaseSteps),
	})
	if err := at.configureRuns(count); err != nil {
		return measurement{}, err
	}
	if err := at.command("plan", "-out=saved"); err != nil {
		return measurement{}, err
	}
	at.server.SetPace(servicePace)
	began := make(chan time.Time, 1)
	at.server.Inject(sandbox.Fault{Times: 1, Hook: func(*http.Request) { began <- time.Now() }})
	m, err := at.withinLimit(at.trial("runs", count, "apply", fmt.Sprint("-parallelism=", max(count, 10)), "saved"), sandbox.Quirks{}).run()
	if err == nil {
		m.elapsed = time.Since(<-began) - time.Duration(stepsOfEveryRun+2*phaseSteps)*step - confirmationDelay
	}
	return m, err
}

func (at *site) configureRuns(count int) error {
	var workspaces strings.Builder
	for number := range count {
		name := fmt.Sprint("run", number)
		id, err := at.createRunnable(name)
		if err != nil {
			return err
		}
		fmt.Fprintf(&workspaces, "    %s = %q\n", name, id)
	}
	return at.configure("locals {\n  workspaces = {\n" + workspaces.String() + "  }\n}\n" + runBlocks[at.prefix()])
}

func numberedOutputs(count int) map[string]sandbox.Output {
	outputs := map[string]sandbox.Output{}
	for number := range count {
		outputs[fmt.Sprint("output", number)] = sandbox.Output{Value: fmt.Sprintf(`"value%d"`, number)}
	}
	return outputs
}

func measureManyOutputs(s settings) error {
	at, err := newSite(s, s.ours, sandbox.Options{})
	if err != nil {
		return err
	}
	defer at.close()
	at.server.ScriptAllRuns(sandbox.RunScript{Outputs: numberedOutputs(manyOutputs)})
	if err := at.configureRuns(1); err != nil {
		return err
	}
	if err := at.command("apply", "-auto-approve"); err != nil {
		return err
	}
	at.server.SetPace(servicePace)
	return reportInTurn(s.turns, at.emptyPlan("Plan of a run with 5,000 outputs", 1))
}
