package core

import (
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// Workspace holds settings, variables and a lock. Whatever else belongs to one is indexed by it.
type Workspace struct {
	kernel.Record
	Owned
	workspaceSettings
	updatedAt, lastActivity jsonapi.Timestamp

	consumers []*Workspace
	lock      *workspaceLock
	variables VariableList

	workspaceHistory
}

// workspaceSettings is copied, changed and validated as a whole, so that a refused update changes nothing.
type workspaceSettings struct {
	Name, description                  string
	terraformVersion, workingDirectory string
	sourceName, sourceURL              string
	Project                            *Project

	allowDestroyPlan, autoApply, AutoApplyRunTrigger bool
	Assessments, queueAllRuns, speculative           bool
	structuredOutput, fileTriggers                   bool
	globalRemoteState, projectRemoteState            bool

	triggerPatterns, triggerPrefixes []string
	vcs                              vcsRepo
	execution                        execution
	autoDestroy                      autoDestroy
	bindings                         []tagBinding
	flatTags                         []string
}

func (s *Service) registerWorkspaces() {
	s.OrgWorkspaces = kernel.Children(&s.Organizations, &s.Workspaces, (*Workspace).Organization)
	s.workspacesByName = kernel.IndexBy(&s.Workspaces, func(w *Workspace) workspaceName {
		return workspaceName{w.Org, strings.ToLower(w.Name)}
	})
	s.Workspaces.OnDelete(s.forgetWorkspace)

	s.Route("GET organizations/{org}/workspaces", rights.Member, s.listWorkspaces)
	s.Route("POST organizations/{org}/workspaces", rights.Member, kernel.With(s.FindOrganization, s.createWorkspace))
	for _, path := range []string{"workspaces/{id}", "organizations/{org}/workspaces/{name}"} {
		s.Route("GET "+path, rights.ReadRuns, kernel.With(s.FindWorkspace, s.readWorkspace), kernel.RunReadable)
		s.Route("PATCH "+path, rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.updateWorkspace))
		s.Route("DELETE "+path, rights.DeleteWorkspace, kernel.With(s.FindWorkspace, s.forceDeleteWorkspace))
		s.Route("POST "+path+"/actions/safe-delete", rights.DeleteWorkspace, kernel.With(s.FindWorkspace, s.safeDeleteWorkspace))
	}
	s.Route("GET workspaces/{id}/resources", rights.ReadState, kernel.With(s.FindWorkspace, listResources))
	const consumers = " workspaces/{id}/relationships/remote-state-consumers"
	s.Route(http.MethodGet+consumers, rights.ReadRuns, kernel.With(s.FindWorkspace, s.listConsumers))
	s.Route(http.MethodPost+consumers, rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.editConsumers))
	s.Route(http.MethodDelete+consumers, rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.editConsumers))
	// Only a caller who sees the whole list may replace it.
	s.Route(http.MethodPatch+consumers, rights.ManageWorkspaces, kernel.With(s.FindWorkspace, s.editConsumers))
}

// workspaceName is a lowercased name within its organization.
type workspaceName struct {
	org  *Organization
	name string
}

// FindWorkspace serves both the paths that give an ID and those that give a name.
func (s *Service) FindWorkspace(c *kernel.Call) *Workspace {
	if org := s.FindOrganization(c); org != nil {
		return s.workspaceNamed(org, c.PathValue("name"))
	}
	return s.Workspaces.Get(c.PathValue("id"))
}

func (s *Service) workspaceNamed(org *Organization, name string) *Workspace {
	exact := s.Quirks.CaseSensitiveNames || s.Dialect.CaseSensitiveNames
	return lists.First(s.workspacesByName.Of(workspaceName{org, strings.ToLower(name)}), func(w *Workspace) bool {
		return !exact || w.Name == name
	})
}

// filteredWorkspace finds the workspace that a list's filters name, and demands a right on it.
func (s *Service) filteredWorkspace(c *kernel.Call, need rights.Set) (*Workspace, error) {
	orgName, name := c.Query.Get("filter[organization][name]"), c.Query.Get("filter[workspace][name]")
	if orgName == "" || name == "" {
		return nil, jsonapi.BadRequest("filter[organization][name] and filter[workspace][name] are required")
	}
	w := s.workspaceNamed(s.OrganizationNamed(orgName), name)
	if w == nil {
		return nil, jsonapi.ErrNotFound
	}
	return w, c.Demand(need, w)
}

func (s *Service) createWorkspace(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[workspaceInput](c, "workspaces")
	if err != nil {
		return nil, err
	}
	project, err := s.linkedProject(org, data.Related, org.defaultProject)
	if err != nil {
		return nil, err
	}
	if err := c.Demand(rights.CreateWorkspaces, project); err != nil {
		return nil, err
	}
	w := &Workspace{Record: kernel.NewRecord("ws"), Owned: Owned{Org: org}, updatedAt: jsonapi.Now(), lastActivity: jsonapi.Now()}
	w.workspaceSettings = workspaceSettings{
		Project: project, terraformVersion: s.opts.TerraformVersion,
		allowDestroyPlan: true, speculative: true, fileTriggers: !s.Dialect.DerivesFileTriggers, structuredOutput: !s.Dialect.PlainLogs,
		autoDestroy:       autoDestroy{inherits: !s.Dialect.NoProjects},
		globalRemoteState: s.Quirks.GlobalRemoteStateByDefault,
		sourceName:        data.Attributes.SourceName, sourceURL: data.Attributes.SourceURL,
	}
	if s.Dialect.CopiesExecution {
		w.execution = org.Execution // A copy, which follows no later change.
	}
	tags, err := jsonapi.LinkedMany[flatTagInput](data.Related, "tags", "tags")
	if err != nil {
		return nil, err
	}
	for _, name := range data.Attributes.TagNames {
		tags = append(tags, jsonapi.Payload[flatTagInput]{Attributes: flatTagInput{name}})
	}
	if w.flatTags, err = s.flatTagNames(org, tags); err != nil {
		return nil, err
	}
	if w.workspaceSettings, err = s.changedSettings(w, project, data); err != nil {
		return nil, err
	}
	s.Workspaces.Add(w)
	if w.vcs.connected() {
		s.ingress(w, w.queueAllRuns)
	}
	return jsonapi.Created(s.RenderWorkspace(w)), nil
}

func (s *Service) updateWorkspace(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[workspaceInput](c, "workspaces")
	if err != nil {
		return nil, err
	}
	project, err := s.linkedProject(w.Org, data.Related, w.Project)
	if err != nil {
		return nil, err
	}
	if project != w.Project && (!c.May(rights.MoveWorkspaces, w.Project) || !c.May(rights.MoveWorkspaces, project)) {
		return nil, jsonapi.ErrDenied
	}
	next, err := s.changedSettings(w, project, data)
	if err != nil {
		return nil, err
	}
	moved := next.vcs.identifier != w.vcs.identifier || next.vcs.branch != w.vcs.branch
	s.Workspaces.Update(w, func() { w.workspaceSettings, w.updatedAt = next, jsonapi.Now() })
	if moved && w.vcs.connected() {
		s.ingress(w, false)
	}
	return jsonapi.One(s.RenderWorkspace(w)), nil
}

func (s *Service) forceDeleteWorkspace(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	if !c.May(s.rightToForceDelete(w.Org), w) {
		return nil, jsonapi.StatusProblem(http.StatusForbidden, "Only owners may force delete a workspace in this organization")
	}
	return s.Workspaces.ServeDelete(c, w)
}

func (s *Service) safeDeleteWorkspace(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	switch {
	case s.Quirks.NoSafeDelete:
		return nil, jsonapi.ErrNoRoute
	case w.lock != nil:
		return nil, jsonapi.Conflict("Workspace is currently locked. Workspace must be unlocked before it can be safely deleted")
	case w.stateInProcessing():
		return nil, jsonapi.Conflict("Workspace's latest state is being processed to discover resources, please try again later")
	case w.resourceCount > 0:
		return nil, jsonapi.Conflict("Workspace cannot be safely deleted because it is still managing resources")
	}
	return s.Workspaces.ServeDelete(c, w)
}

// forgetWorkspace runs before the cascades, so that the end of one run does not start the next.
func (s *Service) forgetWorkspace(w *Workspace) {
	w.queue = nil
	for _, other := range s.OrgWorkspaces.Of(w.Org) {
		other.consumers = lists.Without(other.consumers, w)
	}
}
