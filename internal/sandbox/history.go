package sandbox

import (
	"maps"
)

// workspaceHistory is a workspace's code, runs and state, each oldest first.
type workspaceHistory struct {
	configurations       []*configurationVersion
	currentConfiguration *configurationVersion

	runs []*run
	// queue holds the unfinished runs that need the lock.
	queue      []*run
	currentRun *run

	states                     []*stateVersion
	currentState, pendingState *stateVersion
	// resourceCount lags behind currentState until that is processed.
	resourceCount int

	currentAssessment *assessment
	assessing         bool

	storagePaths []string
}

func (s *Server) forgetHistory(w *workspace) {
	w.queue = nil
	for _, r := range w.runs {
		s.finish(r, statusCanceled)
		delete(s.runs, r.id)
		delete(s.phases, r.plan.id)
		delete(s.phases, r.apply.id)
		for _, g := range r.gates {
			delete(s.gates, g.id)
		}
	}
	if len(w.runs) > 0 {
		w.org.runs = filtered(w.org.runs, func(r *run) bool { return r.workspace != w })
	}
	for _, cv := range w.configurations {
		delete(s.configurations, cv.id)
	}
	for _, sv := range w.states {
		delete(s.states, sv.id)
		for _, o := range sv.outputs {
			delete(s.outputs, o.id)
		}
	}
	maps.DeleteFunc(s.assessments, func(_ string, a *assessment) bool { return a.workspace == w })
	for _, path := range w.storagePaths {
		delete(s.storage, path)
	}
}

func (s *Server) linkHistory(w *workspace, rels relationships) {
	rels["outputs"] = toMany("workspace-outputs", w.currentState.visibleOutputs())
	if s.quirks.OTF {
		return
	}
	rels["current-assessment-result"] = toOne("assessment-results", idOf(w.currentAssessment))
	rels["latest-run"] = rels["current-run"]
	rels["current-state-version"] = toOne("state-versions", idOf(w.currentState))
	rels["current-configuration-version"] = toOne("configuration-versions", idOf(w.currentConfiguration))
}

func (s *Server) includedHistory(w *workspace, wanted map[string]bool) []resource {
	var included []resource
	for _, path := range []string{"current_run", "latest_run"} {
		if wanted[path] && w.currentRun != nil {
			included = append(included, s.renderRun(w.currentRun))
			included = append(included, s.includedWithRun(w.currentRun, wanted, path+".")...)
		}
	}
	if wanted["locked_by"] && w.lock != nil && w.lock.run != nil {
		included = append(included, s.renderRun(w.lock.run))
	}
	if cv := w.currentConfiguration; wanted["current_configuration_version"] && cv != nil {
		included = append(included, renderConfiguration(cv))
		included = append(included, cv.includedIngress(wanted["current_configuration_version.ingress_attributes"])...)
	}
	if wanted["current_state_version"] && w.currentState != nil {
		included = append(included, s.renderState(w.currentState))
	}
	if wanted["current_assessment_result"] && w.currentAssessment != nil {
		included = append(included, renderAssessment(w.currentAssessment))
	}
	if wanted["outputs"] {
		included = append(included, mapped(w.currentState.visibleOutputs(), s.renderWorkspaceOutput)...)
	}
	return included
}
