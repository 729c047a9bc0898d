package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// cliEngine executes a run with the real terraform or tofu.
// A run costs a plan and an apply. Init runs only for code that needs it, and show only when the plan's JSON is asked for.
type cliEngine struct {
	s   *Server
	run *run
	dir runDir
	// showing serializes the commands that describe the plan.
	showing sync.Mutex
}

// planHasChanges is the exit status that -detailed-exitcode gives to a plan with changes.
const planHasChanges = 2

// planSummary finds the counts in both the plain and the JSON form of the log.
var planSummary = regexp.MustCompile(`(?m)(?:^|"@message":")Plan: (?:(\d+) to import, )?(\d+) to add, (\d+) to change, (\d+) to destroy`)

func findCLI(configured string) (string, error) {
	candidates := []string{"terraform", "tofu"}
	if configured != "" {
		candidates = []string{configured}
	}
	for _, name := range candidates {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("found no CLI to execute runs with; looked for %q", candidates)
}

// cliVersion returns the CLI's version, or nothing if it cannot be learned.
func cliVersion(ctx context.Context, configured string) string {
	cli, err := findCLI(configured)
	if err != nil {
		return ""
	}
	cmd := exec.CommandContext(ctx, cli, "version", "-json")
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	var report struct {
		Version string `json:"terraform_version"`
	}
	if out, err := cmd.Output(); err != nil || json.Unmarshal(out, &report) != nil {
		return ""
	}
	return report.Version
}

// logWriter appends a process's output to a phase's log as it arrives.
type logWriter struct {
	s     *Server
	phase *phase
}

func (w logWriter) Write(text []byte) (int, error) {
	w.s.mu.Lock()
	defer w.s.mu.Unlock()
	w.phase.write(string(text))
	return len(text), nil
}

func (e *cliEngine) plan() (changes Changes, err error) {
	if e.dir, err = e.s.describeRunDir(e.run); err != nil {
		return changes, err
	}
	expired := e.s.rotateRunDirs(e.run)
	log, status := logWriter{e.s, e.run.plan}, 0
	e.s.unlocked(func() {
		for _, path := range expired {
			_ = os.RemoveAll(path)
		}
		var needsInit bool
		if needsInit, err = e.dir.create(); err == nil && needsInit {
			status, err = e.execute(log, "init", "-input=false", "-no-color")
		}
		if err == nil && status == 0 {
			status, err = e.execute(log, e.planArguments()...)
		}
	})
	if err != nil || status == 0 {
		return changes, err
	}
	if status != planHasChanges {
		return changes, errReported
	}
	if summary := planSummary.FindSubmatch(e.run.plan.log); summary != nil {
		for i, count := range []*int{&changes.Import, &changes.Add, &changes.Change, &changes.Destroy} {
			*count, _ = strconv.Atoi(string(summary[i+1]))
		}
	}
	changes.Other = !changes.exist()
	return changes, nil
}

func (e *cliEngine) planArguments() []string {
	r := e.run
	args := []string{"plan", "-input=false", "-detailed-exitcode", e.dir.outputFlag, "-out=" + e.dir.planFile()}
	if r.destroy {
		args = append(args, "-destroy")
	}
	if r.refreshOnly {
		args = append(args, "-refresh-only")
	}
	if !r.refresh {
		args = append(args, "-refresh=false")
	}
	return slices.Concat(args,
		mapped(r.targets, func(address string) string { return "-target=" + address }),
		mapped(r.replacements, func(address string) string { return "-replace=" + address }),
		e.dir.variableFlags())
}

func (e *cliEngine) apply() (state []byte, err error) {
	if current := e.run.workspace.currentState; current != nil && !bytes.Equal(current.raw, e.dir.state) {
		return nil, errors.New("the saved plan is stale: the state changed after it was made")
	}
	status := 0
	e.s.unlocked(func() {
		args := []string{"apply", "-input=false", e.dir.outputFlag}
		status, err = e.execute(logWriter{e.s, e.run.apply}, slices.Concat(args, e.dir.variableFlagsForApply(), []string{e.dir.planFile()})...)
		if written, readErr := os.ReadFile(filepath.Join(e.dir.workingDir(), stateFileName)); readErr == nil && len(written) > 0 && !bytes.Equal(written, e.dir.state) {
			state = written
		}
	})
	if err == nil && status != 0 {
		err = errReported
	}
	return state, err
}

// execute runs the CLI and returns its exit status. A cancel interrupts it; the end of the run kills it and its children.
func (e *cliEngine) execute(log io.Writer, args ...string) (int, error) {
	if err := e.run.interrupted.Err(); err != nil {
		return 0, err
	}
	cmd := e.dir.command(e.run.killed, args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("starting the CLI: %w", err)
	}
	defer context.AfterFunc(e.run.interrupted, func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		}
	})()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

func (e *cliEngine) planJSON(redacted bool) (content []byte, err error) {
	if e.s.ctx.Err() != nil {
		return nil, e.s.ctx.Err()
	}
	e.s.workers.Add(1)
	defer e.s.workers.Done()
	e.s.unlocked(func() {
		e.showing.Lock()
		defer e.showing.Unlock()
		if _, statErr := os.Stat(e.dir.planFile()); statErr != nil {
			err = errNotFound
			return
		}
		if content, err = e.dir.command(e.s.ctx, "show", "-json", e.dir.planFile()).Output(); err == nil && redacted {
			content, err = e.renderablePlan(content)
		}
	})
	return content, err
}

// renderablePlan builds what a cloud block's CLI prints a plan from: the changes and their schemas,
// without the variables, configuration and prior state.
func (e *cliEngine) renderablePlan(planJSON []byte) ([]byte, error) {
	schemaJSON, err := e.dir.command(e.s.ctx, "providers", "schema", "-json").Output()
	if err != nil {
		return nil, err
	}
	var plan, schemas map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(planJSON, &plan), json.Unmarshal(schemaJSON, &schemas)); err != nil {
		return nil, err
	}
	out := map[string]json.RawMessage{
		"plan_format_version": plan["format_version"], "provider_format_version": schemas["format_version"], "provider_schemas": schemas["provider_schemas"],
	}
	for _, name := range []string{"resource_changes", "resource_drift", "output_changes", "relevant_attributes"} {
		out[name] = plan[name]
	}
	return json.Marshal(out)
}
