package engine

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

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// planHasChanges is the exit status that -detailed-exitcode gives to a plan with changes.
const planHasChanges = 2

// planSummary finds the counts in both the plain and the JSON form of the log.
var planSummary = regexp.MustCompile(`(?m)(?:^|"@message":")Plan: (?:(\d+) to import, )?(\d+) to add, (\d+) to change, (\d+) to destroy`)

// FindCLI returns the absolute path of the configured CLI, or else of the terraform or tofu on PATH.
func FindCLI(configured string) (string, error) {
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

// CliVersion returns the CLI's version, or nothing if it cannot be learned.
func CliVersion(ctx context.Context, configured string) string {
	cli, err := FindCLI(configured)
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

// ErrNoPlan means that the run's directory is no longer kept.
var ErrNoPlan = errors.New("the plan file is gone")

// Plan fills the run's directory and plans. Init runs only for code that needs it.
func (j *Job) Plan(log io.Writer) (hasChanges bool, err error) {
	status := 0
	needsInit, err := j.create()
	if err == nil && needsInit {
		status, err = j.execute(log, "init", "-input=false", "-no-color")
	}
	if err == nil && status == 0 {
		status, err = j.execute(log, j.planArguments()...)
	}
	if err == nil && status != 0 && status != planHasChanges {
		err = ErrReported
	}
	return status == planHasChanges, err
}

// ChangesIn reads the counts from the log of a plan that has changes.
func ChangesIn(log []byte) (changes Changes) {
	if summary := planSummary.FindSubmatch(log); summary != nil {
		for i, count := range []*int{&changes.Import, &changes.Add, &changes.Change, &changes.Destroy} {
			*count, _ = strconv.Atoi(string(summary[i+1]))
		}
	}
	changes.Other = !HasChanges(changes)
	return changes
}

func (j *Job) planArguments() []string {
	args := []string{"plan", "-input=false", "-detailed-exitcode", j.outputFlag(), "-out=" + j.planFile()}
	if j.Destroy {
		args = append(args, "-destroy")
	}
	if j.RefreshOnly {
		args = append(args, "-refresh-only")
	}
	if !j.Refresh {
		args = append(args, "-refresh=false")
	}
	return slices.Concat(args,
		lists.Map(j.Targets, func(address string) string { return "-target=" + address }),
		lists.Map(j.Replacements, func(address string) string { return "-replace=" + address }),
		j.variableFlags())
}

// Apply applies the saved plan. It returns the new state, if any, even when it fails.
func (j *Job) Apply(log io.Writer) (state []byte, err error) {
	args := slices.Concat([]string{"apply", "-input=false", j.outputFlag()}, j.variableFlagsForApply(), []string{j.planFile()})
	status, err := j.execute(log, args...)
	written, readErr := os.ReadFile(filepath.Join(j.workingDir(), stateFileName))
	if readErr == nil && len(written) > 0 && !bytes.Equal(written, j.State) {
		state = written
	}
	if err == nil && status != 0 {
		err = ErrReported
	}
	return state, err
}

// execute runs the CLI and returns its exit status. A cancel interrupts it; the end of the run kills it and its children.
func (j *Job) execute(log io.Writer, args ...string) (int, error) {
	if err := j.Interrupted.Err(); err != nil {
		return 0, err
	}
	cmd := j.command(j.Killed, args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("starting the CLI: %w", err)
	}
	defer context.AfterFunc(j.Interrupted, func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		}
	})()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

// PlanJSON describes the saved plan. It takes a context because it is asked for after the run has ended.
func (j *Job) PlanJSON(ctx context.Context, redacted bool) ([]byte, error) {
	j.showing.Lock()
	defer j.showing.Unlock()
	if _, err := os.Stat(j.planFile()); err != nil {
		return nil, ErrNoPlan
	}
	content, err := j.command(ctx, "show", "-json", j.planFile()).Output()
	if err != nil || !redacted {
		return content, err
	}
	return j.renderablePlan(ctx, content)
}

// renderablePlan builds what a cloud block's CLI prints a plan from: the changes and their schemas,
// without the variables, configuration and prior state.
func (j *Job) renderablePlan(ctx context.Context, planJSON []byte) ([]byte, error) {
	schemaJSON, err := j.command(ctx, "providers", "schema", "-json").Output()
	if err != nil {
		return nil, err
	}
	var plan, schemas map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(planJSON, &plan), json.Unmarshal(schemaJSON, &schemas)); err != nil {
		return nil, err
	}
	out := map[string]json.RawMessage{
		"plan_format_version": plan["format_version"], "provider_format_version": schemas["format_version"],
		"provider_schemas": schemas["provider_schemas"],
	}
	for _, name := range []string{"resource_changes", "resource_drift", "output_changes", "relevant_attributes"} {
		out[name] = plan[name]
	}
	return json.Marshal(out)
}
