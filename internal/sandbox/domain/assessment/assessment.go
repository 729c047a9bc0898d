// Package assessment serves health assessments.
package assessment

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// assessment is the result of a health assessment: a plan of the last applied code that is no run.
type assessment struct {
	kernel.Record
	workspace *core.Workspace
	// failure is blank if the assessment succeeded.
	failure            string
	planJSON           []byte
	drifted, undrifted int
	// checks counts them by their status in the plan.
	checks map[string]int
}

func (a *assessment) Scope() rights.Scope { return a.workspace.Scope() }

// Assessments holds health assessments and their scripts.
type Assessments struct {
	*core.Service
	table       kernel.Table[assessment]
	ofWorkspace *kernel.Index[*core.Workspace, assessment]
	assessing   map[*core.Workspace]bool
	// scripts is keyed by workspace name.
	scripts map[string]engine.RunScript
}

// Register adds health assessments.
func Register(base *core.Service) *Assessments {
	s := &Assessments{Service: base, assessing: map[*core.Workspace]bool{}, scripts: map[string]engine.RunScript{}}
	s.ofWorkspace = kernel.Children(&s.Workspaces, &s.table, func(a *assessment) *core.Workspace { return a.workspace })
	s.Workspaces.OnLink(func(w *core.Workspace, rels jsonapi.Relationships) {
		if !s.Dialect.SparseWorkspaces {
			rels["current-assessment-result"] = jsonapi.ToOne("assessment-results", jsonapi.IDOf(s.current(w)))
		}
	})
	s.IncludeWithWorkspace("current_assessment_result", func(w *core.Workspace) []jsonapi.Resource {
		if a := s.current(w); a != nil {
			return []jsonapi.Resource{renderAssessment(a)}
		}
		return nil
	})

	current := func(c *kernel.Call) *assessment {
		if w := s.FindWorkspace(c); w != nil {
			return s.current(w)
		}
		return nil
	}
	s.Route("POST workspaces/{id}/actions/assess", rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.assess))
	s.Route("GET workspaces/{id}/current-assessment-result", rights.ReadRuns, kernel.Show(current, renderAssessment))
	s.Route("GET assessment-results/{id}", rights.ReadRuns, kernel.Show(kernel.ByID(&s.table), renderAssessment))
	s.Route("GET assessment-results/{id}/json-output", rights.AdminWorkspace,
		kernel.With(kernel.ByID(&s.table), func(_ *kernel.Call, a *assessment) (*jsonapi.Reply, error) {
			if a.failure != "" {
				return nil, jsonapi.ErrNotFound
			}
			return jsonapi.RawReply(http.StatusOK, jsonapi.PlainJSON, a.planJSON), nil
		}), kernel.NotOrgToken)
	return s
}

// ScriptAssessment backs the method of sandbox.Server, where it is described.
func (s *Assessments) ScriptAssessment(workspaceName string, script engine.RunScript) {
	s.Lock()
	defer s.Unlock()
	s.scripts[workspaceName] = script
}

func (s *Assessments) assess(_ *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
	applied := lists.First(lists.Reversed(s.WorkspaceRuns.Of(w)), func(r *core.Run) bool { return r.Status == core.StatusApplied })
	switch last := w.CurrentRun; {
	case !w.Assessments && !w.Org.AssessmentsEnforced:
		return nil, jsonapi.Conflict("Health assessments are not enabled for this workspace")
	case s.assessing[w]:
		return nil, jsonapi.Conflict("An assessment is already in progress")
	case w.EffectiveExecution().Mode == core.ModeLocal, applied == nil, w.CurrentState == nil, w.CurrentState.File.ManagedInstances() == 0:
		return nil, jsonapi.Conflict("The workspace has no applied infrastructure to assess")
	case last != nil && last.Status != core.StatusApplied && last.Status != core.StatusPlannedAndFinished:
		return nil, jsonapi.Conflict("Assessments are paused until a run succeeds")
	}
	script, scripted := s.scripts[w.Name]
	delete(s.scripts, w.Name)
	if !scripted {
		script = engine.RunScript{Execute: applied.Script.Execute, Changes: &engine.Changes{}}
	}
	s.assessing[w] = true
	runsBefore := len(s.WorkspaceRuns.Of(w))
	s.PlanAside(w, applied.Configuration, script, func(planJSON []byte, err error) {
		delete(s.assessing, w)
		// A run that starts meanwhile cancels the assessment.
		if len(s.WorkspaceRuns.Of(w)) == runsBefore && s.Workspaces.Has(w) {
			s.table.Add(newAssessment(w, planJSON, err))
		}
	})
	return jsonapi.One(s.RenderWorkspace(w)), nil
}

// current returns nil for a workspace that has never been assessed.
func (s *Assessments) current(w *core.Workspace) *assessment {
	if all := s.ofWorkspace.Of(w); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

func newAssessment(w *core.Workspace, planJSON []byte, err error) *assessment {
	result := &assessment{Record: kernel.NewRecord("asmtres"), workspace: w, planJSON: planJSON, checks: map[string]int{}}
	var plan struct {
		ResourceChanges []struct {
			Mode   string
			Change struct{ Actions []string }
		} `json:"resource_changes"`
		Checks []struct{ Status string }
	}
	if err = jsonapi.FirstError(err, json.Unmarshal(result.planJSON, &plan)); err != nil {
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

func renderAssessment(a *assessment) jsonapi.Resource {
	return jsonapi.Resource{
		ID: a.ID, Type: "assessment-results", Links: jsonapi.SelfLink("/assessment-results/" + a.ID),
		Relationships: jsonapi.Relationships{"workspace": jsonapi.ToOne("workspaces", a.workspace.ID)},
		Attributes: jsonapi.Encode(struct {
			CreatedAt     jsonapi.Timestamp `json:"created-at"`
			Succeeded     bool              `json:"succeeded"`
			Failure       *string           `json:"error-message"`
			HasDrift      bool              `json:"drifted"`
			Drifted       int               `json:"resources-drifted"`
			Undrifted     int               `json:"resources-undrifted"`
			ChecksOK      bool              `json:"all-checks-succeeded"`
			ChecksPassed  int               `json:"checks-passed"`
			ChecksFailed  int               `json:"checks-failed"`
			ChecksErrored int               `json:"checks-errored"`
			ChecksUnknown int               `json:"checks-unknown"`
		}{
			a.CreatedAt, a.failure == "", jsonapi.Nullable(a.failure), a.drifted > 0, a.drifted, a.undrifted,
			a.failure == "" && a.checks["fail"]+a.checks["error"] == 0, a.checks["pass"],
			a.checks["fail"], a.checks["error"], a.checks["unknown"],
		}),
	}
}
