package sandbox

import (
	"net/http"
	"slices"
	"strings"
)

type workspace struct {
	record
	owned
	workspaceSettings
	updatedAt, lastActivity timestamp

	sshKey        *sshKey
	consumers     []*workspace
	lock          *workspaceLock
	variables     variableList
	notifications []*notification
	tasks         []*workspaceTask

	inboundTriggers, outboundTriggers []*runTrigger
	creatingTrigger                   bool

	workspaceHistory
}

// workspaceSettings is copied, changed and validated as a whole, so that a refused update changes nothing.
type workspaceSettings struct {
	name, description                  string
	terraformVersion, workingDirectory string
	sourceName, sourceURL              string
	project                            *project

	allowDestroyPlan, autoApply, autoApplyRunTrigger bool
	assessments, queueAllRuns, speculative           bool
	structuredOutput, fileTriggers                   bool
	globalRemoteState, projectRemoteState            bool

	triggerPatterns, triggerPrefixes []string
	vcs                              vcsRepo
	execution                        execution
	autoDestroy                      autoDestroy
	bindings                         []tagBinding
	flatTags                         []string
}

func (s *Server) workspaceRoutes() {
	s.route("GET organizations/{org}/workspaces", s.listWorkspaces)
	s.route("POST organizations/{org}/workspaces", with(s.findOrganization, s.createWorkspace))
	for _, path := range []string{"workspaces/{id}", "organizations/{org}/workspaces/{name}"} {
		s.route("GET "+path, with(s.findWorkspace, s.readWorkspace), runReadable)
		s.route("PATCH "+path, with(s.findWorkspace, s.updateWorkspace))
		s.route("DELETE "+path, with(s.findWorkspace, s.deleteWorkspace))
		s.route("POST "+path+"/actions/safe-delete", with(s.findWorkspace, s.safeDeleteWorkspace), absentFromOTF)
	}
	const consumers = " workspaces/{id}/relationships/remote-state-consumers"
	s.route(http.MethodGet+consumers, with(s.findWorkspace, s.listConsumers), absentFromOTF)
	for _, method := range []string{http.MethodPost, http.MethodPatch, http.MethodDelete} {
		s.route(method+consumers, with(s.findWorkspace, s.editConsumers), absentFromOTF)
	}
}

// findWorkspace serves both the paths that give an ID and those that give a name.
func (s *Server) findWorkspace(c *call) *workspace {
	w := s.workspaces[c.PathValue("id")]
	if org := s.findOrganization(c); org != nil {
		w = s.workspaceNamed(org, c.PathValue("name"))
	}
	if w == nil || !c.maySee(w) {
		return nil
	}
	return w
}

func (s *Server) workspaceNamed(org *organization, name string) *workspace {
	exact := s.quirks.CaseSensitiveNames || s.quirks.OTF
	return first(org.workspacesByName[strings.ToLower(name)], func(w *workspace) bool { return !exact || w.name == name })
}

func (w *workspace) indexName() {
	key := strings.ToLower(w.name)
	w.org.workspacesByName[key] = append(w.org.workspacesByName[key], w)
}

func (w *workspace) unindexName() {
	key := strings.ToLower(w.name)
	w.org.workspacesByName[key] = without(w.org.workspacesByName[key], w)
}

func (s *Server) createWorkspace(c *call, org *organization) (*reply, error) {
	data, err := decodeOne[workspaceInput](c, "workspaces")
	if err != nil {
		return nil, err
	}
	w := &workspace{record: newRecord("ws"), owned: owned{org}, updatedAt: now(), lastActivity: now()}
	w.workspaceSettings = workspaceSettings{
		project: org.defaultProject, terraformVersion: s.opts.TerraformVersion,
		allowDestroyPlan: true, speculative: true, fileTriggers: !s.quirks.OTF, structuredOutput: !s.quirks.OTF,
		autoDestroy:       autoDestroy{inherits: !s.quirks.OTF},
		globalRemoteState: s.quirks.GlobalRemoteStateByDefault,
		sourceName:        data.Attributes.SourceName, sourceURL: data.Attributes.SourceURL,
	}
	if s.quirks.OTF {
		w.execution = org.execution // A copy, which follows no later change.
	}
	tags, err := linkedMany[flatTagInput](data.Related, "tags", "tags")
	if err != nil {
		return nil, err
	}
	for _, name := range data.Attributes.TagNames {
		tags = append(tags, payload[flatTagInput]{Attributes: flatTagInput{name}})
	}
	if w.flatTags, err = s.flatTagNames(org, tags); err != nil {
		return nil, err
	}
	if w.workspaceSettings, err = s.changedSettings(w, data); err != nil {
		return nil, err
	}
	s.workspaces[w.id] = w
	org.workspaces = append(org.workspaces, w)
	w.indexName()
	if w.vcs.connected() {
		s.ingress(w, w.queueAllRuns)
	}
	return created(s.renderWorkspace(w)), nil
}

func (s *Server) updateWorkspace(c *call, w *workspace) (*reply, error) {
	data, err := decodeOne[workspaceInput](c, "workspaces")
	if err != nil {
		return nil, err
	}
	next, err := s.changedSettings(w, data)
	if err != nil {
		return nil, err
	}
	moved := next.vcs.identifier != w.vcs.identifier || next.vcs.branch != w.vcs.branch
	w.unindexName()
	w.workspaceSettings, w.updatedAt = next, now()
	w.indexName()
	if moved && w.vcs.connected() {
		s.ingress(w, false)
	}
	return one(s.renderWorkspace(w)), nil
}

func (s *Server) safeDeleteWorkspace(c *call, w *workspace) (*reply, error) {
	switch {
	case s.quirks.NoSafeDelete:
		return nil, errNoRoute
	case w.lock != nil:
		return nil, conflict("Workspace is currently locked. Workspace must be unlocked before it can be safely deleted")
	case w.stateInProcessing():
		return nil, conflict("Workspace's latest state is being processed to discover resources, please try again later")
	case w.resourceCount > 0:
		return nil, conflict("Workspace cannot be safely deleted because it is still managing resources")
	}
	return s.deleteWorkspace(c, w)
}

func (s *Server) deleteWorkspace(_ *call, w *workspace) (*reply, error) {
	delete(s.workspaces, w.id)
	w.unindexName()
	w.org.workspaces = without(w.org.workspaces, w)
	for _, other := range w.org.workspaces {
		other.consumers = without(other.consumers, w)
	}
	for _, pool := range w.org.agentPools {
		pool.allowedWorkspaces = without(pool.allowedWorkspaces, w)
		pool.excludedWorkspaces = without(pool.excludedWorkspaces, w)
	}
	for _, trigger := range slices.Concat(w.inboundTriggers, w.outboundTriggers) {
		s.removeRunTrigger(trigger)
	}
	for _, set := range w.org.variableSets {
		set.workspaces = without(set.workspaces, w)
	}
	for _, task := range w.tasks {
		task.detach()
	}
	for _, n := range w.notifications {
		delete(s.notifications, n.id)
	}
	s.removeGrantsTo(w.id)
	s.forgetHistory(w)
	return noContent(), nil
}

func (s *Server) listConsumers(c *call, w *workspace) (*reply, error) {
	consumers := w.consumers
	if (w.globalRemoteState || w.projectRemoteState) && c.query.Get("show_only_configured") != "true" {
		consumers = filtered(w.org.workspaces, func(other *workspace) bool {
			return other != w && (w.globalRemoteState || other.project == w.project || slices.Contains(w.consumers, other))
		})
	}
	return paged(c, consumers, s.renderWorkspace)
}

func (s *Server) editConsumers(c *call, w *workspace) (*reply, error) {
	consumers, err := editMembers(c, w.consumers, "workspaces", w.org, s.workspaces)
	switch {
	case err != nil:
		return nil, err
	case w.globalRemoteState:
		return nil, unprocessable("Remote state consumers cannot be changed while global remote state sharing is enabled")
	case slices.Contains(consumers, w):
		return nil, unprocessable("A workspace cannot be its own remote state consumer")
	}
	w.consumers = consumers
	return noContent(), nil
}
