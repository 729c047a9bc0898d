package core

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// The statuses that more than one step depends on.
const (
	statusPending            = "pending"
	StatusApplied            = "applied"
	StatusPlannedAndFinished = "planned_and_finished"
	statusErrored            = "errored"
	statusDiscarded          = "discarded"
	statusCanceled           = "canceled"
	statusForceCanceled      = "force_canceled"
	StatusPolicySoftFailed   = "policy_soft_failed"

	// AwaitingDecision ends the status of a run that a task stage holds.
	AwaitingDecision = "_awaiting_decision"
)

func isFinal(status string) bool {
	switch status {
	case StatusApplied, StatusPlannedAndFinished, statusErrored, statusDiscarded,
		statusCanceled, statusForceCanceled, StatusPolicySoftFailed:
		return true
	}
	return false
}

// statusTimestamps records when each status was entered.
type statusTimestamps map[string]string

func (t statusTimestamps) mark(status string) {
	t[strings.ReplaceAll(status, "_", "-")+"-at"] = time.Now().UTC().Format("2006-01-02T15:04:05+00:00")
}

type runVariable struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// RunOptions is what the creator of a run chooses.
type RunOptions struct {
	Source, Message, terraformVersion string
	AutoApply, allowEmptyApply        bool
	destroy, Refresh, refreshOnly     bool
	PlanOnly, savePlan                bool
	targets, replacements             []string
	policyPaths, invokedActions       []string
	variables                         []runVariable
	TriggeredBy                       *Run
	// CreatorCannotApply makes the run wait for confirmation, whatever AutoApply says.
	CreatorCannotApply bool
}

// pauseReason is what a run is waiting for a person to do.
type pauseReason int

const (
	notPaused pauseReason = iota
	pausedForConfirmation
	pausedForOverride
)

// Run is a plan and the apply that may follow it.
type Run struct {
	kernel.Record
	RunOptions
	Workspace     *Workspace
	Configuration *configurationVersion
	Creator       *kernel.User
	// resolvedVariables holds every variable's value as it was when the run was created.
	resolvedVariables []Variable
	execution         execution
	Script            engine.RunScript
	executor          executor

	Status      string
	timestamps  statusTimestamps
	plan, apply *phase

	state *stateVersion

	started, hasTurn        bool
	pause                   pauseReason
	confirmed               bool
	confirmedBy, canceledBy *kernel.User
	// StopAs is the status that an accepted cancel or discard will lead to.
	StopAs     string
	canceledAt jsonapi.Timestamp

	statusHooks []func()
	actionHooks []func(RunAction)

	wake chan struct{}
	// interrupted asks the CLI to stop, and killed makes it.
	interrupted, killed context.Context
	interrupt, kill     context.CancelFunc
}

// Final reports whether the run has ended.
func (r *Run) Final() bool { return isFinal(r.Status) }

func (r *Run) setStatus(status string) {
	r.Status = status
	if status != statusPending {
		r.timestamps.mark(status)
	}
	for _, hook := range r.statusHooks {
		hook()
	}
}

func (s *Service) newRun(w *Workspace, cv *configurationVersion, creator *kernel.User, options RunOptions, script engine.RunScript) *Run {
	options.terraformVersion = cmp.Or(options.terraformVersion, w.terraformVersion)
	script.WithoutApplyPermission = script.WithoutApplyPermission || options.CreatorCannotApply
	r := &Run{
		Record: kernel.NewRecord("run"), RunOptions: options, Workspace: w, Configuration: cv, Creator: creator,
		resolvedVariables: s.resolveVariables(w, options), execution: w.EffectiveExecution(), Script: script,
		Status: statusPending, timestamps: statusTimestamps{}, wake: make(chan struct{}, 1),
	}
	r.killed, r.kill = context.WithCancel(s.Context)
	r.interrupted, r.interrupt = context.WithCancel(r.killed)
	r.executor = s.newExecutor(r)
	return r
}

// AddRun stores a run, and starts or queues it.
func (s *Service) AddRun(w *Workspace, cv *configurationVersion, creator *kernel.User, options RunOptions) *Run {
	r := s.newRun(w, cv, creator, options, s.nextScript(w))
	r.plan, r.apply = s.addPhase(r, "plan"), s.addPhase(r, "apply")
	r.timestamps.mark("plan_queueable")
	s.activeRuns[r] = struct{}{}
	s.Runs.Add(r)
	s.announce(r, "run:created")
	if r.PlanOnly || r.savePlan {
		s.startRun(r)
	} else {
		w.queue = append(w.queue, r)
		s.advanceQueue(w)
	}
	return r
}

// advanceQueue gives the workspace's lock to the oldest waiting run, if it is free.
func (s *Service) advanceQueue(w *Workspace) {
	if len(w.queue) == 0 {
		return
	}
	head := w.queue[0]
	w.CurrentRun = head
	if w.lock != nil || head.hasTurn || head.StopAs != "" {
		return
	}
	head.hasTurn, w.lock = true, &workspaceLock{run: head}
	if head.started {
		head.Wake()
	} else {
		s.startRun(head)
	}
}

// finish ends a run and passes the lock on. It does nothing to a run that has ended.
func (s *Service) finish(r *Run, status string) {
	if r.Final() {
		return
	}
	r.setStatus(status)
	r.pause = notPaused
	r.plan.abandon(status)
	r.apply.abandon(status)
	r.kill()
	delete(s.activeRuns, r)
	w := r.Workspace
	w.queue = lists.Without(w.queue, r)
	if w.lock != nil && w.lock.run == r {
		s.releaseRunLock(w)
	}
	switch status {
	case StatusApplied, StatusPlannedAndFinished:
		s.announce(r, "run:completed")
	case statusErrored, statusCanceled:
		s.announce(r, "run:errored")
	}
	if status == StatusApplied {
		s.afterApply(r)
	}
	s.advanceQueue(w)
}

func (s *Service) afterApply(r *Run) {
	if r.Configuration.provisional && r.Configuration.workspace == r.Workspace {
		s.makeCurrent(r.Configuration)
	}
	for _, hook := range s.hooks.runApplied {
		hook(r)
	}
}

// Wake makes a waiting run look at its condition again.
func (r *Run) Wake() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (s *Service) wakeRuns() {
	for r := range s.activeRuns {
		r.Wake()
	}
}

// PurgeRun backs the method of sandbox.Server, where it is described.
func (s *Service) PurgeRun(id string) bool {
	s.Lock()
	defer s.Unlock()
	r := s.Runs.Get(id)
	if r == nil || !r.Final() {
		return false
	}
	w := r.Workspace
	s.Runs.Remove(r)
	if w.CurrentRun == r {
		w.CurrentRun = nil
	}
	return true
}
