package sandbox

import (
	"cmp"
	"crypto/md5" //nolint:gosec // The API identifies state by its MD5 sum.
	"fmt"
	"maps"
	"net/http"
	"slices"
)

const (
	statePending   = "pending"
	stateFinalized = "finalized"
	stateDiscarded = "discarded"
)

type stateVersion struct {
	record
	workspace *workspace
	run       *run
	status    string
	serial    int64
	raw       []byte
	file      stateFile
	outputs   []*output
	// outputsReady can precede processed, when the client sent the outputs along.
	processed, outputsReady bool

	downloadPath, uploadPath, jsonUploadPath string
}

func (w *workspace) stateInProcessing() bool {
	return w.currentState != nil && !w.currentState.processed
}

func (w *workspace) discardPendingState() {
	if w.pendingState != nil {
		w.pendingState.status, w.pendingState = stateDiscarded, nil
	}
}

func (s *Server) stateRoutes() {
	s.route("POST workspaces/{id}/state-versions", with(s.findWorkspace, s.createState), notOrgToken)
	s.route("GET workspaces/{id}/current-state-version", with(s.findCurrentState, s.readState), runReadable)
	s.route("GET state-versions/{id}", with(byID(s.states), s.readState))
	s.route("GET state-versions", s.listStates)
}

func (s *Server) findCurrentState(c *call) *stateVersion {
	if w := s.findWorkspace(c); w != nil {
		return w.currentState
	}
	return nil
}

func (s *Server) readState(c *call, sv *stateVersion) (*reply, error) {
	wanted, err := c.includes("outputs", "run", "created_by", "run.created_by", "run.configuration_version")
	var included []resource
	if wanted["outputs"] {
		included = mapped(sv.visibleOutputs(), s.renderListedOutput)
	}
	if wanted["run"] && sv.run != nil && c.caller.kind != RunToken {
		included = slices.Concat(included, []resource{s.renderRun(sv.run)}, s.includedWithRun(sv.run, wanted, "run."))
	}
	return one(s.renderState(sv), included...), err
}

func (s *Server) listStates(c *call) (*reply, error) {
	orgName, name, status := c.query.Get("filter[organization][name]"), c.query.Get("filter[workspace][name]"), c.query.Get("filter[status]")
	if orgName == "" || name == "" {
		return nil, badRequest("filter[organization][name] and filter[workspace][name] are required")
	}
	org := s.organizationNamed(orgName)
	if org == nil || s.workspaceNamed(org, name) == nil {
		return nil, errNotFound
	}
	states := filtered(s.workspaceNamed(org, name).states, func(sv *stateVersion) bool { return status == "" || sv.status == status })
	return paged(c, newestFirst(states), s.renderState)
}

type stateInput struct {
	Serial  field[int64] `json:"serial"`
	MD5     string       `json:"md5"`
	Lineage string       `json:"lineage"`
	Force   bool         `json:"force"`
	State   []byte       `json:"state"`
	Outputs []byte       `json:"json-state-outputs"`
}

func (in stateInput) check(raw []byte) (stateFile, error) {
	if fmt.Sprintf("%x", md5.Sum(raw)) != in.MD5 { //nolint:gosec // See the import.
		return stateFile{}, invalid("md5", "MD5 does not match the state")
	}
	file, err := parseState(raw)
	if err == nil && file.Serial != in.Serial.value {
		err = invalid("serial", "Serial does not match the state")
	}
	return file, err
}

func (s *Server) createState(c *call, w *workspace) (*reply, error) {
	data, err := decodeOne[stateInput](c, "state-versions")
	in, current := data.Attributes, w.currentState
	switch err = firstError(err, checkPresent("md5", in.MD5)); {
	case err != nil:
		return nil, err
	case !in.Serial.given():
		return nil, invalid("serial", "Serial can't be blank")
	case w.lock == nil || w.lock.user != c.caller.user:
		return nil, conflict("The workspace must be locked by the user who creates a state version")
	case current == nil, in.Force:
	case in.Lineage != "" && in.Lineage != current.file.Lineage:
		return nil, conflict("The lineage differs from that of the current state")
	case in.Serial.value < current.serial:
		return nil, conflict("The serial is lower than that of the current state")
	}
	var file stateFile
	if in.State != nil {
		if file, err = in.check(in.State); err != nil {
			return nil, err
		}
	}
	w.discardPendingState()
	sv := s.addState(w)
	sv.serial, sv.outputsReady = in.Serial.value, in.Outputs != nil
	if in.State != nil {
		s.finalizeState(sv, in.State, file)
	} else {
		s.awaitStateUpload(sv, in)
	}
	return created(s.renderState(sv)), nil
}

func (s *Server) awaitStateUpload(sv *stateVersion, in stateInput) {
	w := sv.workspace
	w.pendingState = sv
	sv.uploadPath = s.storagePath(w, http.MethodPut, "state-upload", storageURLLifetime, func(c *call) (*reply, error) {
		if sv.status != statePending {
			return nil, conflict("The state version is " + sv.status)
		}
		file, err := in.check(c.body)
		if err != nil {
			return nil, err
		}
		w.pendingState = nil
		s.finalizeState(sv, c.body, file)
		return &reply{status: http.StatusOK}, nil
	})
	// The JSON form repeats what the raw state says, so it is not kept.
	sv.jsonUploadPath = s.storagePath(w, http.MethodPut, "state-upload", storageURLLifetime, func(*call) (*reply, error) {
		return &reply{status: http.StatusOK}, nil
	})
}

func (s *Server) addState(w *workspace) *stateVersion {
	sv := &stateVersion{record: newRecord("sv"), workspace: w, status: statePending}
	s.states[sv.id] = sv
	w.states = append(w.states, sv)
	return sv
}

func (s *Server) saveRunState(r *run, raw []byte) error {
	file, err := parseState(raw)
	if err != nil {
		return err
	}
	save := func() {
		r.state = s.addState(r.workspace)
		r.state.run = r
		s.finalizeState(r.state, raw, file)
	}
	if s.quirks.StateArrivesAfterApplied {
		s.afterProcessing(save)
	} else {
		save()
	}
	return nil
}

func (s *Server) finalizeState(sv *stateVersion, raw []byte, file stateFile) {
	w := sv.workspace
	sv.status, sv.raw, sv.file, sv.serial = stateFinalized, raw, file, file.Serial
	sv.downloadPath = s.storagePath(w, http.MethodGet, "state", storageURLLifetime, func(*call) (*reply, error) {
		return rawReply(http.StatusOK, plainJSON, raw), nil
	})
	for _, name := range slices.Sorted(maps.Keys(file.Outputs)) {
		o := &output{record: newRecord("wsout"), workspace: w, name: name, stateOutput: file.Outputs[name]}
		s.outputs[o.id] = o
		sv.outputs = append(sv.outputs, o)
	}
	w.currentState, w.lastActivity = sv, now()
	if w.autoDestroy.duration != "" {
		w.autoDestroy.at = deadlineAfter(w.lastActivity, w.autoDestroy.duration)
	}
	for _, r := range w.runs {
		if r.savePlan && r != sv.run && r.started && !r.final() && r.plan.status != statusPending {
			s.stopRun(r, statusDiscarded)
		}
	}
	if s.quirks.OTF {
		s.processState(sv)
	} else {
		s.afterProcessing(func() { s.processState(sv) })
	}
}

func (s *Server) processState(sv *stateVersion) {
	sv.processed, sv.outputsReady = true, true
	if w := sv.workspace; w.currentState == sv {
		w.resourceCount = sv.file.managedInstances()
	}
}

func (s *Server) renderState(sv *stateVersion) resource {
	type resourceSummary struct {
		Name     string `json:"name"`
		Type     string `json:"type"`
		Count    int    `json:"count"`
		Module   string `json:"module"`
		Provider string `json:"provider"`
	}
	attributes := struct {
		CreatedAt        timestamp         `json:"created-at"`
		Status           string            `json:"status"`
		Serial           int64             `json:"serial"`
		Size             int               `json:"size"`
		Processed        bool              `json:"resources-processed"`
		Resources        []resourceSummary `json:"resources"`
		TerraformVersion *string           `json:"terraform-version"`
		DownloadURL      *string           `json:"hosted-state-download-url"`
		UploadURL        string            `json:"hosted-state-upload-url,omitempty"`
		JSONUploadURL    string            `json:"hosted-json-state-upload-url,omitempty"`
	}{CreatedAt: sv.createdAt, Status: sv.status, Serial: sv.serial, Size: len(sv.raw), Processed: sv.processed, Resources: []resourceSummary{}}
	switch {
	case sv.status == statePending:
		attributes.UploadURL, attributes.JSONUploadURL = s.url(sv.uploadPath), s.url(sv.jsonUploadPath)
	case sv.status == stateFinalized && s.quirks.OTF:
		attributes.DownloadURL = &sv.downloadPath
	case sv.status == stateFinalized:
		attributes.DownloadURL = new(s.url(sv.downloadPath))
	}
	if sv.processed {
		attributes.TerraformVersion = nullable(sv.file.TerraformVersion)
		attributes.Resources = mapped(sv.file.Resources, func(r stateResource) resourceSummary {
			if r.Mode == "data" {
				r.Type = "data." + r.Type
			}
			return resourceSummary{r.Name, r.Type, len(r.Instances), cmp.Or(r.Module, "root"), r.Provider}
		})
	}
	rels := relationships{"outputs": toMany("state-version-outputs", sv.visibleOutputs()), "workspace": toOne("workspaces", sv.workspace.id)}
	if !s.quirks.OTF {
		rels["run"] = toOne("runs", idOf(sv.run))
	}
	return resource{ID: sv.id, Type: "state-versions", Attributes: encode(attributes), Relationships: rels, Links: selfLink("/state-versions/" + sv.id)}
}
