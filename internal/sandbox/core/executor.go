package core

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// executor does a run's work. Its methods are called with the server's lock held, and release it while they wait.
type executor interface {
	plan() (engine.Changes, error)
	// apply returns the new state, if any, even when it fails.
	apply() (state []byte, err error)
	planJSON(redacted bool) ([]byte, error)
}

// logWriter appends a process's output to a phase's log as it arrives.
type logWriter struct {
	s     *Service
	phase *phase
}

func (w logWriter) Write(text []byte) (int, error) {
	w.s.Lock()
	defer w.s.Unlock()
	w.phase.write(string(text))
	return len(text), nil
}

func (s *Service) newExecutor(r *Run) executor {
	if r.Script.Execute {
		return &cliExecutor{s: s, run: r}
	}
	return &scriptedExecutor{run: r, simulation: engine.Simulation{
		Script: r.Script, Destroy: r.destroy, RefreshOnly: r.refreshOnly, TerraformVersion: s.opts.TerraformVersion,
	}}
}

// scriptedExecutor follows a RunScript.
type scriptedExecutor struct {
	run        *Run
	simulation engine.Simulation
}

func (e *scriptedExecutor) priorState() engine.State {
	if current := e.run.Workspace.CurrentState; current != nil {
		return current.File
	}
	return engine.State{Version: 4, TerraformVersion: e.simulation.TerraformVersion, Lineage: kernel.RandomText(32)}
}

func (e *scriptedExecutor) plan() (engine.Changes, error) {
	return e.simulation.Plan(e.priorState(), e.run.plan.write)
}

func (e *scriptedExecutor) apply() ([]byte, error) {
	return e.simulation.Apply(e.priorState(), e.run.apply.write)
}

func (e *scriptedExecutor) planJSON(redacted bool) ([]byte, error) {
	return e.simulation.PlanJSON(redacted)
}

// cliExecutor executes a run with the real terraform or tofu.
type cliExecutor struct {
	s   *Service
	run *Run
	job *engine.Job
}

func (e *cliExecutor) plan() (_ engine.Changes, err error) {
	if e.job, err = e.s.describeJob(e.run); err != nil {
		return engine.Changes{}, err
	}
	expired, hasChanges := e.s.rotateRunDirs(e.run), false
	log := logWriter{e.s, e.run.plan}
	e.s.Unlocked(func() {
		for _, path := range expired {
			_ = os.RemoveAll(path)
		}
		hasChanges, err = e.job.Plan(log)
	})
	if err != nil || !hasChanges {
		return engine.Changes{}, err
	}
	return engine.ChangesIn(e.run.plan.log), nil
}

func (e *cliExecutor) apply() (state []byte, err error) {
	if current := e.run.Workspace.CurrentState; current != nil && !bytes.Equal(current.raw, e.job.State) {
		return nil, errors.New("the saved plan is stale: the state changed after it was made")
	}
	e.s.Unlocked(func() { state, err = e.job.Apply(logWriter{e.s, e.run.apply}) })
	return state, err
}

func (e *cliExecutor) planJSON(redacted bool) (content []byte, err error) {
	closing := e.s.UnlockedToEnd(func() { content, err = e.job.PlanJSON(e.s.Context, redacted) })
	if errors.Is(err, engine.ErrNoPlan) {
		return nil, jsonapi.ErrNotFound
	}
	return content, jsonapi.FirstError(closing, err)
}

// describeJob also issues the run's token, which lasts until the run ends.
func (s *Service) describeJob(r *Run) (*engine.Job, error) {
	w := r.Workspace
	j := &engine.Job{
		Dir: s.runPath(r), WorkingDirectory: w.workingDirectory, CABundle: s.opts.CABundle, Archive: r.Configuration.archive,
		JsonLog: w.structuredOutput && !s.Dialect.PlainLogs, Destroy: r.destroy, Refresh: r.Refresh, RefreshOnly: r.refreshOnly,
		Targets: r.targets, Replacements: r.replacements, Interrupted: r.interrupted, Killed: r.killed,
		RunEnv: []string{
			"TFC_RUN_ID=" + r.ID, "TFC_WORKSPACE_NAME=" + w.Name,
			"TFC_WORKSPACE_SLUG=" + w.Org.Name + "/" + w.Name, "TFC_PROJECT_NAME=" + w.Project.Name,
		},
	}
	if w.CurrentState != nil {
		j.State = w.CurrentState.raw
	}
	for _, v := range r.resolvedVariables {
		if v.Category == categoryEnv {
			j.VariableEnv = append(j.VariableEnv, v.Name+"="+v.value)
		} else {
			j.Inputs = append(j.Inputs, engine.Input{ID: v.ID, Name: v.Name, Value: v.value, HCL: v.HCL})
		}
	}
	token := s.IssueToken(s.RunCaller(w.Org, w))
	context.AfterFunc(r.killed, func() {
		s.Lock()
		defer s.Unlock()
		s.Revoke(token)
	})
	var cliErr, configErr error
	j.CLI, cliErr = engine.FindCLI(s.opts.CLI)
	j.CLIConfig, configErr = engine.WithCredentials(s.opts.UserCLIConfig, s.Config.Hostname, token)
	return j, jsonapi.FirstError(cliErr, configErr)
}

func (s *Service) runPath(r *Run) string { return filepath.Join(s.opts.RunsDir, r.ID) }

// keptRunDirs bounds the disk that finished runs use. An older run has no plan JSON.
const keptRunDirs = 200

// rotateRunDirs notes that a run has a directory, and returns those that are no longer kept.
func (s *Service) rotateRunDirs(r *Run) (expired []string) {
	s.executedRuns = append(s.executedRuns, r)
	for _, old := range s.executedRuns[:max(len(s.executedRuns)-keptRunDirs, 0)] {
		if old.Final() {
			expired = append(expired, s.runPath(old))
			s.executedRuns = lists.Without(s.executedRuns, old)
		}
	}
	return expired
}

// PlanAside plans code outside any run and queue. It calls done, with the lock held, when the plan has ended.
func (s *Service) PlanAside(w *Workspace, cv *configurationVersion, script engine.RunScript, done func(planJSON []byte, err error)) {
	r := s.newRun(w, cv, s.Owner, RunOptions{PlanOnly: true, Refresh: true}, script)
	r.plan = &phase{kind: "plan", run: r, timestamps: statusTimestamps{}}
	s.Spawn(func() {
		s.Lock()
		defer s.Unlock()
		r.plan.begin()
		var planJSON []byte
		_, err := r.executor.plan()
		if err == nil {
			planJSON, err = r.executor.planJSON(false)
		}
		r.Status = StatusPlannedAndFinished
		r.kill()
		done(planJSON, err)
	})
}
