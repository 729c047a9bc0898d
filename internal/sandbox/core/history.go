package core

import (
	"path"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// workspaceHistory is what is current among a workspace's code, runs and state.
type workspaceHistory struct {
	CurrentConfiguration *configurationVersion
	// queue holds the unfinished runs that need the lock.
	queue      []*Run
	CurrentRun *Run

	CurrentState, pendingState *stateVersion
	// resourceCount and resources lag behind CurrentState until that is processed.
	resourceCount int
	resources     []*trackedResource
}

func (s *Service) linkHistory(w *Workspace, rels jsonapi.Relationships) {
	rels["outputs"] = jsonapi.ToMany("workspace-outputs", s.visibleOutputs(w.CurrentState))
	if s.Dialect.SparseWorkspaces {
		return
	}

	rels["latest-run"] = rels["current-run"]
	rels["current-state-version"] = jsonapi.ToOne("state-versions", jsonapi.IDOf(w.CurrentState))
	rels["current-configuration-version"] = jsonapi.ToOne("configuration-versions", jsonapi.IDOf(w.CurrentConfiguration))
}

func (s *Service) includedHistory(w *Workspace, wanted map[string]bool) []jsonapi.Resource {
	var included []jsonapi.Resource
	for _, path := range []string{"current_run", "latest_run"} {
		if wanted[path] && w.CurrentRun != nil {
			included = append(included, s.renderRun(w.CurrentRun))
			included = append(included, s.includedWithRun(w.CurrentRun, wanted, path+".")...)
		}
	}
	if wanted["locked_by"] && w.lock != nil && w.lock.run != nil {
		included = append(included, s.renderRun(w.lock.run))
	}
	if cv := w.CurrentConfiguration; wanted["current_configuration_version"] && cv != nil {
		included = append(included, renderConfiguration(cv))
		included = append(included, cv.includedIngress(wanted["current_configuration_version.ingress_attributes"])...)
	}
	if wanted["current_state_version"] && w.CurrentState != nil && s.viewerMay(rights.ReadState, w) {
		included = append(included, s.renderState(w.CurrentState))
	}
	included = append(included, s.hooks.workspaceIncludes.render(w, wanted, "")...)
	if wanted["outputs"] {
		included = append(included, lists.Map(s.visibleOutputs(w.CurrentState), s.renderWorkspaceOutput)...)
	}
	return included
}

// includedReadme gives the README.md of a connected workspace's current code, from its working directory or else its root.
func (w *Workspace) includedReadme(rels jsonapi.Relationships) []jsonapi.Resource {
	rels["readme"] = jsonapi.ToOne("workspace-readme", "")
	if !w.vcs.connected() || w.CurrentConfiguration == nil {
		return nil
	}
	for _, directory := range []string{w.workingDirectory, ""} {
		if text, found := engine.FileIn(w.CurrentConfiguration.archive, path.Join(".", directory, "README.md")); found {
			rels["readme"] = jsonapi.ToOne("workspace-readme", w.ID)
			attributes := jsonapi.Encode(map[string]string{"raw-markdown": string(text)})
			return []jsonapi.Resource{{ID: w.ID, Type: "workspace-readme", Attributes: attributes}}
		}
	}
	return nil
}
