package histories

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// applyAndCheck holds an apply in the midst of a history to the rule: it fails for a reason, or the server
// holds what is configured, or the next plan says that it does not.
func (w *world) applyAndCheck(s step) {
	result, struck := w.apply(s)
	if result.ExitCode != 0 {
		if !struck && !s.RunsFail && !w.mayBeRefused(s) && !isCycle(result) {
			w.t.Fatalf("an apply failed for no reason:\n%s", problems(result))
		}
		return
	}
	if differences := w.differences(); differences == "" {
		clear(w.mayRepeat)
		w.mayHaveOrphans = w.mayHaveOrphans && !w.config.complete()
	} else if w.cli.Plan("-detailed-exitcode").ExitCode == 0 {
		w.t.Fatalf("an apply succeeded and the next plan is empty, but:\n%s", differences)
	} else {
		w.t.Logf("    left to the next plan: %s", differences)
	}
}

// finish ends a history: with every block back in place, one apply must put everything right.
func (w *world) finish() {
	w.t.Log("the last apply")
	w.reconfigure(w.config.restored())
	if result, _ := w.apply(step{Do: apply}); isCycle(result) {
		w.tally.add("histories that end in a cycle")
		return
	} else if result.ExitCode != 0 {
		w.t.Fatalf("the last apply failed:\n%s", problems(result))
	}
	if differences := w.differences(); differences != "" {
		w.t.Fatalf("the last apply succeeded, but:\n%s", differences)
	}
	if plan := w.cli.Plan("-detailed-exitcode"); plan.ExitCode != 0 {
		w.t.Fatalf("the last plan is not empty: %s\n%s", planned(plan), problems(plan))
	}
}

// isCycle reports whether Terraform could not order its own graph. That happens, with any provider, when an object that
// has create_before_destroy is deleted while one that it depended on is replaced without it.
func isCycle(result acctest.Result) bool { return strings.Contains(result.Output, "Error: Cycle: ") }

func (w *world) differences() string {
	return strings.Join(slices.Concat(w.objectDifferences(), w.runDifferences()), "\n")
}

// mayBeRefused reports whether a soft delete stands in the way: of a workspace with resources, or a project with workspaces.
func (w *world) mayBeRefused(s step) bool {
	for _, name := range workspaces {
		applied := w.applied[w.idOf(name)]
		if w.asksToDelete(s, name) && len(applied) > 0 && !applied[len(applied)-1].destroy {
			return true
		}
		if w.asksToDelete(s, "project") && w.idOf(name) != "" {
			return true
		}
	}
	return false
}

// apply carries out an apply step, and makes the checks that hold however it ends.
func (w *world) apply(s step) (result acctest.Result, struck bool) {
	w.env.Sandbox.ScriptAllRuns(sandbox.RunScript{FailApply: s.RunsFail, WritesStateOnFailure: true})
	w.cli.Write(w.locals() + w.config.hcl())
	var args []string
	if s.Replace != "" && w.config.has(s.Replace) {
		args = []string{"-replace=" + w.config.address(s.Replace)}
		w.allowRepeat(s.Replace)
	}
	if s.Saved {
		if result = w.cli.Plan(append(args, "-out=saved.tfplan")...); result.ExitCode != 0 {
			return result, false
		}
		w.keepWarnings(result)
		args = []string{"saved.tfplan"}
	}
	if s.Elsewhere {
		w.dropNotes()
	}

	stateBefore, _ := os.ReadFile(w.statePath()) // There is none before the first apply.
	started := make(chan *acctest.Process, 1)
	trap := s.Fault.set(w.env.Sandbox, func() { (<-started).Kill() })
	process := w.cli.StartApply(args...)
	started <- process
	result = process.Wait()
	request := trap.clear()
	w.env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	w.keepWarnings(result)
	w.t.Logf("    exit %d, planned: %s", result.ExitCode, planned(result))
	if struck = request != ""; struck {
		w.t.Logf("    the fault struck %.70s", request)
		w.tally.add(string(s.Fault.Mishap) + " that struck")
		w.mayHaveOrphans = true
	}
	if struck && s.Fault.Mishap == kill {
		w.recoverFromKill(stateBefore)
	}

	w.checkWorkspacesKept(s)
	w.checkRuns(s)
	if w.t.Failed() {
		w.t.Fatalf("the apply said:\n%s", problems(result))
	}
	return result, struck
}

func (w *world) statePath() string { return filepath.Join(w.cli.Dir, "terraform.tfstate") }

// dropNotes removes what the provider keeps in the working directory, which another machine would not have.
func (w *world) dropNotes() {
	notes, err := filepath.Glob(filepath.Join(w.cli.Dir, ".terraform", "hcptf*"))
	w.must(err)
	for _, note := range notes {
		w.must(os.RemoveAll(note))
	}
}

// recoverFromKill does what the CLI's user would: it goes back to the backup if the state file was left half written.
// The lock needs nothing, since it ends with its process.
func (w *world) recoverFromKill(backup []byte) {
	w.dropNotes()
	if state, _ := os.ReadFile(w.statePath()); !json.Valid(state) {
		w.t.Log("    the state file was not written whole")
		w.must(os.WriteFile(w.statePath(), backup, 0o600))
	}
}

func (w *world) keepWarnings(result acctest.Result) { w.warnings += diagnostics(result, "warning") }

func planned(result acctest.Result) string {
	var changes []string
	for address, action := range result.Changes {
		_, label, _ := strings.Cut(address, ".")
		changes = append(changes, action+" "+strings.ReplaceAll(label, `"`, ""))
	}
	slices.Sort(changes)
	return strings.Join(changes, ", ")
}

func problems(result acctest.Result) string {
	return diagnostics(result, "warning") + diagnostics(result, "error")
}

func diagnostics(result acctest.Result, severity string) (text string) {
	for line := range strings.Lines(result.Raw) {
		var event acctest.Object
		if json.Unmarshal([]byte(line), &event) == nil && event.Text("diagnostic.severity") == severity {
			text += event.Text("@message") + " (" + event.Text("diagnostic.address") + ")\n  " + event.Text("diagnostic.detail") + "\n"
		}
	}
	return text
}
