package sandbox

import (
	"encoding/json"
	"net/http"
	"slices"
)

// assessment is the result of a health assessment: a plan of the last applied code that is no run.
type assessment struct {
	record
	workspace *workspace
	// failure is blank if the assessment succeeded.
	failure            string
	planJSON           []byte
	drifted, undrifted int
	// checks counts them by their status in the plan.
	checks map[string]int
}

func (s *Server) assessmentRoutes() {
	current := func(c *call) *assessment {
		if w := s.findWorkspace(c); w != nil {
			return w.currentAssessment
		}
		return nil
	}
	s.route("POST workspaces/{id}/actions/assess", with(s.findWorkspace, s.assess), absentFromOTF)
	s.route("GET workspaces/{id}/current-assessment-result", show(current, renderAssessment), absentFromOTF)
	s.route("GET assessment-results/{id}", show(byID(s.assessments), renderAssessment), absentFromOTF)
	s.route("GET assessment-results/{id}/json-output", with(byID(s.assessments), func(_ *call, a *assessment) (*reply, error) {
		if a.failure != "" {
			return nil, errNotFound
		}
		return rawReply(http.StatusOK, plainJSON, a.planJSON), nil
	}), notOrgToken, adminOnly, absentFromOTF)
}

// ScriptAssessment makes the next assessment of the workspace with that name find these changes, or
// fail. Without it, a workspace whose last apply was scripted has no drift.
func (s *Server) ScriptAssessment(workspaceName string, script RunScript) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.assessmentScripts[workspaceName] = script
}

func (s *Server) assess(_ *call, w *workspace) (*reply, error) {
	applied := first(newestFirst(w.runs), func(r *run) bool { return r.status == statusApplied })
	switch last := w.currentRun; {
	case !w.assessments && !w.org.assessmentsEnforced:
		return nil, conflict("Health assessments are not enabled for this workspace")
	case w.assessing:
		return nil, conflict("An assessment is already in progress")
	case w.effectiveExecution().mode == modeLocal, applied == nil, w.currentState == nil, w.currentState.file.managedInstances() == 0:
		return nil, conflict("The workspace has no applied infrastructure to assess")
	case last != nil && last.status != statusApplied && last.status != statusPlannedAndFinished:
		return nil, conflict("Assessments are paused until a run succeeds")
	}
	script, scripted := s.assessmentScripts[w.name]
	delete(s.assessmentScripts, w.name)
	if !scripted {
		script = RunScript{Execute: applied.script.Execute, Changes: &Changes{}}
	}
	r := s.newRun(w, applied.configuration, s.owner, runOptions{planOnly: true, refresh: true}, script)
	r.plan = &phase{kind: "plan", run: r, timestamps: statusTimestamps{}}
	w.assessing = true
	runsBefore := len(w.runs)
	s.spawn(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		result := planAssessment(r)
		r.status, w.assessing = statusPlannedAndFinished, false
		r.kill()
		// A run that starts meanwhile cancels the assessment.
		if len(w.runs) == runsBefore && s.workspaces[w.id] != nil {
			result.record = newRecord("asmtres")
			s.assessments[result.id], w.currentAssessment = result, result
		}
	})
	return one(s.renderWorkspace(w)), nil
}

func planAssessment(r *run) *assessment {
	result := &assessment{workspace: r.workspace, checks: map[string]int{}}
	r.plan.begin()
	changes, err := r.engine.plan()
	if r.plan.changes = &changes; err == nil {
		result.planJSON, err = r.engine.planJSON(false)
	}
	var plan struct {
		ResourceChanges []struct {
			Mode   string
			Change struct{ Actions []string }
		} `json:"resource_changes"`
		Checks []struct{ Status string }
	}
	if err = firstError(err, json.Unmarshal(result.planJSON, &plan)); err != nil {
		result.failure = "The plan failed: " + err.Error()
		return result
	}
	for _, planned := range plan.ResourceChanges {
		if planned.Mode == "managed" && slices.Contains(planned.Change.Actions, "no-op") {
			result.undrifted++
		} else if planned.Mode == "managed" {
			result.drifted++
		}
	}
	for _, check := range plan.Checks {
		result.checks[check.Status]++
	}
	return result
}

func renderAssessment(a *assessment) resource {
	return resource{
		ID: a.id, Type: "assessment-results", Links: selfLink("/assessment-results/" + a.id),
		Relationships: relationships{"workspace": toOne("workspaces", a.workspace.id)},
		Attributes: encode(struct {
			CreatedAt     timestamp `json:"created-at"`
			Succeeded     bool      `json:"succeeded"`
			Failure       *string   `json:"error-message"`
			HasDrift      bool      `json:"drifted"`
			Drifted       int       `json:"resources-drifted"`
			Undrifted     int       `json:"resources-undrifted"`
			ChecksOK      bool      `json:"all-checks-succeeded"`
			ChecksPassed  int       `json:"checks-passed"`
			ChecksFailed  int       `json:"checks-failed"`
			ChecksErrored int       `json:"checks-errored"`
			ChecksUnknown int       `json:"checks-unknown"`
		}{
			a.createdAt, a.failure == "", nullable(a.failure), a.drifted > 0, a.drifted, a.undrifted,
			a.failure == "" && a.checks["fail"]+a.checks["error"] == 0, a.checks["pass"], a.checks["fail"], a.checks["error"], a.checks["unknown"],
		}),
	}
}
