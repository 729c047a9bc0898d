package sandbox

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	statusPending            = "pending"
	statusApplied            = "applied"
	statusPlannedAndFinished = "planned_and_finished"
	statusErrored            = "errored"
	statusDiscarded          = "discarded"
	statusCanceled           = "canceled"
	statusForceCanceled      = "force_canceled"
	statusPolicySoftFailed   = "policy_soft_failed"
)

func isFinal(status string) bool {
	switch status {
	case statusApplied, statusPlannedAndFinished, statusErrored, statusDiscarded, statusCanceled, statusForceCanceled, statusPolicySoftFailed:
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

type runOptions struct {
	source, message, terraformVersion string
	autoApply, allowEmptyApply        bool
	destroy, refresh, refreshOnly     bool
	planOnly, savePlan                bool
	targets, replacements             []string
	variables                         []runVariable
	triggeredBy                       *run
}

// pause is what a run is waiting for a person to do.
type pause int

const (
	notPaused pause = iota
	pausedForConfirmation
	pausedForOverride
)

type run struct {
	record
	runOptions
	workspace     *workspace
	configuration *configurationVersion
	creator       *user
	// resolved holds every variable's value as it was when the run was created.
	resolved  []variable
	execution execution
	script    RunScript
	engine    engine

	status      string
	timestamps  statusTimestamps
	plan, apply *phase
	gates       []*gate
	comments    []*comment
	state       *stateVersion

	started, hasTurn bool
	pause            pause
	confirmed        bool
	// stopAs is the status that an accepted cancel or discard will lead to.
	stopAs     string
	canceledAt timestamp

	wake chan struct{}
	// interrupted asks the CLI to stop, and killed makes it.
	interrupted, killed context.Context
	interrupt, kill     context.CancelFunc
}

func (r *run) final() bool { return isFinal(r.status) }

func (r *run) setStatus(status string) {
	r.status = status
	if status != statusPending {
		r.timestamps.mark(status)
	}
}

type runInput struct {
	Message          field[string] `json:"message"`
	TerraformVersion field[string] `json:"terraform-version"`
	AutoApply        field[bool]   `json:"auto-apply"`
	Refresh          field[bool]   `json:"refresh"`
	PlanOnly         field[bool]   `json:"plan-only"`
	AllowEmptyApply  bool          `json:"allow-empty-apply"`
	Destroy          bool          `json:"is-destroy"`
	RefreshOnly      bool          `json:"refresh-only"`
	SavePlan         bool          `json:"save-plan"`
	Targets          []string      `json:"target-addrs"`
	Replacements     []string      `json:"replace-addrs"`
	Variables        []runVariable `json:"variables"`
}

func (s *Server) createRun(c *call) (*reply, error) {
	data, err := decodeOne[runInput](c, "runs")
	if err != nil {
		return nil, err
	}
	w, err := linkedObject(data.Related, "workspace", "workspaces", s.workspaces)
	if err != nil {
		return nil, err
	}
	cv, err := s.configurationForRun(w, data.Related)
	if err != nil {
		return nil, err
	}
	in := data.Attributes
	options := runOptions{
		source: "tfe-api", message: "Queued manually via the Terraform Enterprise API",
		autoApply: w.autoApply, refresh: true, planOnly: cv.speculative,
		allowEmptyApply: in.AllowEmptyApply, destroy: in.Destroy, refreshOnly: in.RefreshOnly, savePlan: in.SavePlan,
		targets: in.Targets, replacements: in.Replacements, variables: in.Variables,
	}
	if s.quirks.OTF {
		options.message, options.refreshOnly, options.savePlan = "", false, false
	}
	in.Message.update(&options.message)
	in.AutoApply.update(&options.autoApply)
	in.Refresh.update(&options.refresh)
	in.PlanOnly.update(&options.planOnly)
	if err := firstError(s.changeVersion(&options.terraformVersion, in.TerraformVersion), s.checkRun(w, cv, options, in)); err != nil {
		return nil, err
	}
	r := s.addRun(w, cv, c.caller.user, options)
	echo := s.renderRun(r)
	if s.quirks.OTF {
		r.message = "" // Only this reply has it.
	}
	return created(echo), nil
}

func (s *Server) checkRun(w *workspace, cv *configurationVersion, o runOptions, in runInput) error {
	switch {
	case s.quirks.OTF:
		return nil
	case w.effectiveExecution().mode == modeLocal && !s.quirks.AcceptLocalModeRuns:
		return unprocessable("Runs cannot be created in a workspace whose execution mode is local")
	case o.destroy && o.refreshOnly:
		return invalid("refresh-only", "Refresh only cannot be combined with a destroy run")
	case o.refreshOnly && (!o.refresh || len(o.replacements) > 0):
		return invalid("refresh-only", "Refresh only cannot be combined with refresh false or replace addresses")
	case o.destroy && !w.allowDestroyPlan:
		return invalid("is-destroy", "Destroy plans are not allowed in this workspace")
	case o.terraformVersion != "" && !o.planOnly:
		return invalid("terraform-version", "Terraform version can only be set for a plan-only run")
	case cv.speculative && !o.planOnly:
		return invalid("plan-only", "A speculative configuration version can only be used for plan-only runs")
	case o.planOnly && o.savePlan:
		return invalid("save-plan", "Save plan cannot be combined with plan only")
	case o.planOnly && in.AutoApply.value && s.quirks.RefusePlanOnlyAutoApply:
		return invalid("auto-apply", "Auto apply cannot be combined with plan only")
	case slices.ContainsFunc(o.variables, func(v runVariable) bool { return !variableKeyForm.MatchString(v.Key) }):
		return invalid("variables", "Variables need a key without spaces or equals signs")
	}
	return nil
}

func (s *Server) configurationForRun(w *workspace, l linkages) (*configurationVersion, error) {
	missing := unprocessable("Configuration version is missing")
	cv := w.currentConfiguration
	switch {
	case !isNull(l["configuration-version"].Data):
		var err error
		if cv, err = linkedObject(l, "configuration-version", "configuration-versions", s.configurations); err != nil {
			return nil, err
		}
	case s.quirks.OTF && len(w.configurations) == 0:
		return nil, statusProblem(http.StatusNotFound, "fetching configuration: resource not found")
	case s.quirks.OTF:
		cv = w.configurations[len(w.configurations)-1]
	case cv == nil:
		cv = first(newestFirst(w.configurations), func(v *configurationVersion) bool { return v.inProcessing() && !v.speculative && !v.provisional })
	}
	switch {
	case cv == nil, cv.inIngress() && s.quirks.DuringIngress == IngressMissing:
		return nil, missing
	case cv.workspace.org != w.org:
		return nil, errNotFound
	case s.quirks.OTF, cv.status == configurationUploaded, cv.inIngress() && s.quirks.DuringIngress == IngressAcceptsRun:
		return cv, nil
	case cv.status == configurationPending, cv.status == configurationFetching:
		return nil, unprocessable("Configuration version is still being processed")
	}
	return nil, unprocessable("Configuration version is " + cv.status + " and cannot be used")
}

func (s *Server) newRun(w *workspace, cv *configurationVersion, creator *user, options runOptions, script RunScript) *run {
	options.terraformVersion = cmp.Or(options.terraformVersion, w.terraformVersion)
	r := &run{
		record: newRecord("run"), runOptions: options, workspace: w, configuration: cv, creator: creator,
		resolved: resolveVariables(w, options.variables), execution: w.effectiveExecution(), script: script,
		status: statusPending, timestamps: statusTimestamps{}, wake: make(chan struct{}, 1),
	}
	r.killed, r.kill = context.WithCancel(s.ctx)
	r.interrupted, r.interrupt = context.WithCancel(r.killed)
	if r.engine = (&scriptedEngine{s: s, run: r}); r.script.Execute {
		r.engine = &cliEngine{s: s, run: r}
	}
	return r
}

func (s *Server) addRun(w *workspace, cv *configurationVersion, creator *user, options runOptions) *run {
	r := s.newRun(w, cv, creator, options, s.nextScript(w))
	r.plan, r.apply = s.addPhase(r, "plan"), s.addPhase(r, "apply")
	s.runs[r.id], s.activeRuns[r] = r, struct{}{}
	w.runs = append(w.runs, r)
	w.org.runs = append(w.org.runs, r)
	s.notify(r, "run:created")
	if r.planOnly || r.savePlan {
		s.startRun(r)
	} else {
		w.queue = append(w.queue, r)
		s.advanceQueue(w)
	}
	return r
}

func (s *Server) nextScript(w *workspace) RunScript {
	if scripts := s.scripts[w.name]; len(scripts) > 0 {
		s.scripts[w.name] = scripts[1:]
		return scripts[0]
	}
	if s.defaultScript != nil {
		return *s.defaultScript
	}
	return RunScript{Execute: true}
}

// advanceQueue gives the workspace's lock to the oldest waiting run, if it is free.
func (s *Server) advanceQueue(w *workspace) {
	if len(w.queue) == 0 {
		return
	}
	head := w.queue[0]
	w.currentRun = head
	if w.lock != nil || head.hasTurn || head.stopAs != "" {
		return
	}
	head.hasTurn, w.lock = true, &workspaceLock{run: head}
	if head.started {
		head.nudge()
	} else {
		s.startRun(head)
	}
}

// finish ends a run and passes the lock on. It does nothing to a run that has ended.
func (s *Server) finish(r *run, status string) {
	if r.final() {
		return
	}
	r.setStatus(status)
	r.pause = notPaused
	r.plan.abandon(status)
	r.apply.abandon(status)
	r.kill()
	delete(s.activeRuns, r)
	w := r.workspace
	w.queue = without(w.queue, r)
	if w.lock != nil && w.lock.run == r {
		s.releaseRunLock(w)
	}
	switch status {
	case statusApplied, statusPlannedAndFinished:
		s.notify(r, "run:completed")
	case statusErrored, statusCanceled:
		s.notify(r, "run:errored")
	}
	if status == statusApplied {
		s.afterApply(r)
	}
	s.advanceQueue(w)
}

func (s *Server) afterApply(r *run) {
	if r.configuration.provisional && r.configuration.workspace == r.workspace {
		r.configuration.becomeCurrent()
	}
	source := "tfe-api"
	if s.quirks.OTF {
		source = "tfe-run-trigger"
	}
	for _, t := range r.workspace.outboundTriggers {
		if w := t.target; w.currentConfiguration != nil && w.effectiveExecution().mode != modeLocal {
			s.addRun(w, w.currentConfiguration, r.creator, runOptions{
				source: source, message: "Triggered by " + r.id + " in workspace " + r.workspace.name,
				refresh: true, autoApply: w.autoApplyRunTrigger, triggeredBy: r,
			})
		}
	}
}

// nudge makes a waiting run look at its condition again.
func (r *run) nudge() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (s *Server) wakeRuns() {
	for r := range s.activeRuns {
		r.nudge()
	}
}

// PurgeRun removes a finished run, as a server's retention policy does, and reports whether there was one.
func (s *Server) PurgeRun(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.runs[id]
	if r == nil || !r.final() {
		return false
	}
	w := r.workspace
	delete(s.runs, id)
	delete(s.phases, r.plan.id)
	delete(s.phases, r.apply.id)
	w.runs, w.org.runs = without(w.runs, r), without(w.org.runs, r)
	if w.currentRun == r {
		w.currentRun = nil
	}
	return true
}
