package core

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	statePending   = "pending"
	stateFinalized = "finalized"
	stateDiscarded = "discarded"
)

type stateVersion struct {
	kernel.Record
	workspace *Workspace
	run       *Run
	creator   *kernel.User
	// rolledBackTo is the version that this one duplicates.
	rolledBackTo *stateVersion
	status       string
	// serial and lineage are as the request stated them, which the file need not bear out.
	serial  int64
	lineage string
	raw     []byte
	File    engine.State

	// outputsReady can precede processed, when the client sent the outputs along.
	processed, outputsReady bool

	downloadPath, uploadPath, jsonUploadPath string
}

func (w *Workspace) stateInProcessing() bool {
	return w.CurrentState != nil && !w.CurrentState.processed
}

func (w *Workspace) discardPendingState() {
	if w.pendingState != nil {
		w.pendingState.status, w.pendingState = stateDiscarded, nil
	}
}

func (s *Service) registerStates() {
	s.workspaceStates = kernel.Children(&s.Workspaces, &s.states, func(sv *stateVersion) *Workspace { return sv.workspace })

	s.Route("POST workspaces/{id}/state-versions", rights.WriteState, kernel.With(s.FindWorkspace, s.createState), kernel.NotOrgToken)
	s.Route("PATCH workspaces/{id}/state-versions", rights.WriteState, kernel.With(s.FindWorkspace, s.rollBackState), kernel.NotOrgToken)
	s.Route("GET workspaces/{id}/current-state-version", rights.ReadState, kernel.With(s.findCurrentState, s.readState), kernel.RunReadable)
	s.Route("GET state-versions/{id}", rights.ReadState, kernel.With(kernel.ByID(&s.states), s.readState))
	s.Route("GET state-versions", rights.ReadState, s.listStates)
}

func (s *Service) findCurrentState(c *kernel.Call) *stateVersion {
	if w := s.FindWorkspace(c); w != nil {
		return w.CurrentState
	}
	return nil
}

func (s *Service) readState(c *kernel.Call, sv *stateVersion) (*jsonapi.Reply, error) {
	wanted, err := c.Includes("outputs", "run", "created_by", "run.created_by", "run.configuration_version")
	var included []jsonapi.Resource
	if wanted["outputs"] {
		included = lists.Map(s.visibleOutputs(sv), s.renderListedOutput)
	}
	if wanted["created_by"] {
		included = append(included, RenderUser(sv.creator))
	}
	if wanted["run"] && sv.run != nil && c.Caller.Kind != kernel.ByRun {
		included = slices.Concat(included, []jsonapi.Resource{s.renderRun(sv.run)}, s.includedWithRun(sv.run, wanted, "run."))
	}
	return jsonapi.One(s.renderState(sv), included...), err
}

func (s *Service) listStates(c *kernel.Call) (*jsonapi.Reply, error) {
	w, err := s.filteredWorkspace(c, rights.ReadState)
	if err != nil {
		return nil, err
	}
	status := c.Query.Get("filter[status]")
	states := lists.Filter(s.workspaceStates.Of(w), func(sv *stateVersion) bool {
		return status == "" || sv.status == status
	})
	return kernel.Paged(c, lists.Reversed(states), s.renderState)
}

func (s *Service) addState(w *Workspace, creator *kernel.User) *stateVersion {
	sv := &stateVersion{Record: kernel.NewRecord("sv"), workspace: w, creator: creator, status: statePending}
	s.states.Add(sv)
	return sv
}

func (s *Service) saveRunState(r *Run, raw []byte) error {
	file, err := parseState(raw)
	if err != nil {
		return err
	}
	save := func() {
		r.state = s.addState(r.Workspace, r.Creator)
		r.state.run, r.state.serial = r, file.Serial
		s.finalizeState(r.state, raw, file)
	}
	if s.Quirks.StateArrivesAfterApplied {
		s.AfterProcessing(save)
	} else {
		save()
	}
	return nil
}

func (s *Service) finalizeState(sv *stateVersion, raw []byte, file engine.State) {
	w := sv.workspace
	sv.status, sv.raw, sv.File, sv.lineage = stateFinalized, raw, file, cmp.Or(sv.lineage, file.Lineage)
	sv.downloadPath = s.storagePath(w, http.MethodGet, "state", storageURLLifetime, func(*kernel.Call) (*jsonapi.Reply, error) {
		return jsonapi.RawReply(http.StatusOK, jsonapi.PlainJSON, raw), nil
	})
	for _, name := range slices.Sorted(maps.Keys(file.Outputs)) {
		s.outputs.Add(&output{Record: kernel.NewRecord("wsout"), state: sv, name: name, StateOutput: file.Outputs[name]})
	}
	w.CurrentState, w.lastActivity = sv, jsonapi.Now()
	if w.autoDestroy.duration != "" {
		w.autoDestroy.at = deadlineAfter(w.lastActivity, w.autoDestroy.duration)
	}
	for _, r := range s.WorkspaceRuns.Of(w) {
		if r.savePlan && r != sv.run && r.started && !r.Final() && r.plan.status != statusPending {
			s.stopRun(r, statusDiscarded)
		}
	}
	if s.Dialect.ProcessesStateAtOnce {
		s.processState(sv)
	} else {
		s.AfterProcessing(func() { s.processState(sv) })
	}
}

func (s *Service) processState(sv *stateVersion) {
	sv.processed, sv.outputsReady = true, true
	if w := sv.workspace; w.CurrentState == sv {
		w.trackResources(sv)
	}
}

func (s *Service) renderState(sv *stateVersion) jsonapi.Resource {
	type resourceSummary struct {
		Name     string `json:"name"`
		Type     string `json:"type"`
		Count    int    `json:"count"`
		Module   string `json:"module"`
		Provider string `json:"provider"`
	}
	attributes := struct {
		CreatedAt        jsonapi.Timestamp `json:"created-at"`
		Status           string            `json:"status"`
		Serial           int64             `json:"serial"`
		Size             int               `json:"size"`
		Processed        bool              `json:"resources-processed"`
		Resources        []resourceSummary `json:"resources"`
		TerraformVersion *string           `json:"terraform-version"`
		FormatVersion    int               `json:"state-version,omitempty"`
		DownloadURL      *string           `json:"hosted-state-download-url"`
		UploadURL        string            `json:"hosted-state-upload-url,omitempty"`
		JSONUploadURL    string            `json:"hosted-json-state-upload-url,omitempty"`
		CommitSHA        *string           `json:"vcs-commit-sha"`
		CommitURL        *string           `json:"vcs-commit-url"`
	}{
		CreatedAt: sv.CreatedAt, Status: sv.status, Serial: sv.serial, Size: len(sv.raw),
		Processed: sv.processed, Resources: []resourceSummary{},
	}
	if sv.run != nil {
		commit := sv.run.Configuration.Commit()
		attributes.CommitSHA, attributes.CommitURL = jsonapi.Nullable(commit.SHA), jsonapi.Nullable(commit.URL)
	}
	switch {
	case sv.status == statePending:
		attributes.UploadURL, attributes.JSONUploadURL = s.URL(sv.uploadPath), s.URL(sv.jsonUploadPath)
	case sv.status == stateFinalized && s.Dialect.RelativeStateURL:
		attributes.DownloadURL = &sv.downloadPath
	case sv.status == stateFinalized:
		attributes.DownloadURL = new(s.URL(sv.downloadPath))
	}
	if sv.processed {
		attributes.TerraformVersion, attributes.FormatVersion = jsonapi.Nullable(sv.File.TerraformVersion), sv.File.Version
		attributes.Resources = lists.Map(sv.File.Resources, func(r engine.StateResource) resourceSummary {
			if r.Mode == "data" {
				r.Type = "data." + r.Type
			}
			return resourceSummary{r.Name, r.Type, len(r.Instances), cmp.Or(r.Module, "root"), r.Provider}
		})
	}
	rels := jsonapi.Relationships{
		"outputs": jsonapi.ToMany("state-version-outputs", s.visibleOutputs(sv)), "workspace": jsonapi.ToOne("workspaces", sv.workspace.ID),
	}
	if !s.Dialect.SparseState {
		rels["run"] = jsonapi.ToOne("runs", jsonapi.IDOf(sv.run))
		rels["created-by"] = jsonapi.ToOne("users", sv.creator.ID)
		rels["rollback-state-version"] = jsonapi.ToOne("state-versions", jsonapi.IDOf(sv.rolledBackTo))
	}
	return jsonapi.Resource{
		ID: sv.ID, Type: "state-versions", Attributes: jsonapi.Encode(attributes), Relationships: rels,
		Links: jsonapi.SelfLink("/state-versions/" + sv.ID),
	}
}

func parseState(raw []byte) (engine.State, error) {
	file, ok := engine.ParseState(raw)
	if !ok {
		return file, jsonapi.Invalid("state", "State is not a valid state file")
	}
	return file, nil
}
