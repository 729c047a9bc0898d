package sandbox

import (
	"encoding/json"
	"slices"
	"strings"
)

var workspaceIncludes = strings.Fields(`effective_tag_bindings vars outputs project organization agent_pool locked_by readme
	current_assessment_result current_state_version no_code_module_version
	current_run current_run.plan current_run.apply current_run.configuration_version current_run.configuration_version.ingress_attributes
	latest_run latest_run.plan latest_run.configuration_version latest_run.configuration_version.ingress_attributes
	current_configuration_version current_configuration_version.ingress_attributes`)

func (c *call) workspaceIncludes() (map[string]bool, error) {
	if c.quirks.OTF {
		return c.includes("organization", "outputs", "current_run")
	}
	wanted, err := c.includes(workspaceIncludes...)
	return wanted, firstError(err, c.checkTagInclude(wanted))
}

func (s *Server) readWorkspace(c *call, w *workspace) (*reply, error) {
	wanted, err := c.workspaceIncludes()
	if err != nil {
		return nil, err
	}
	if c.caller.kind == RunToken {
		wanted = map[string]bool{"outputs": wanted["outputs"]}
	}
	var included []resource
	data := s.renderWorkspaceWith(w, wanted, IncludeHonored, &included)
	return one(data, included...), nil
}

func (s *Server) listWorkspaces(c *call) (*reply, error) {
	org := s.findOrganization(c)
	if org == nil {
		if !s.quirks.OTF {
			return nil, errNotFound
		}
		org = &organization{}
	}
	wanted, err := c.workspaceIncludes()
	if err != nil {
		return nil, err
	}
	if wanted["vars"] && s.quirks.IncludeVars == IncludeRefused {
		return nil, invalidInclude("vars")
	}
	matching := filtered(org.workspaces, s.workspaceFilter(c))
	if order := c.query.Get("sort"); strings.TrimPrefix(order, "-") == "name" {
		slices.SortFunc(matching, func(a, b *workspace) int { return strings.Compare(a.name, b.name) })
		if order != "name" {
			slices.Reverse(matching)
		}
	}
	page, doc, err := paginate(c, matching)
	if err != nil {
		return nil, err
	}
	doc.Data = mapped(page, func(w *workspace) resource {
		return s.renderWorkspaceWith(w, wanted, s.quirks.IncludeVars, &doc.Included)
	})
	return doc.reply(), nil
}

func (s *Server) workspaceFilter(c *call) func(*workspace) bool {
	name, wildcard := c.query.Get("search[name]"), c.query.Get("search[wildcard-name]")
	required, excluded := c.list("search[tags]"), c.list("search[exclude-tags]")
	projectID, statuses, tagged := c.query.Get("filter[project][id]"), c.list("filter[current-run][status]"), c.tagFilter()
	return func(w *workspace) bool {
		has := func(tag string) bool { return slices.Contains(s.flatTags(w), tag) }
		if slices.ContainsFunc(required, func(tag string) bool { return !has(tag) }) {
			return false
		}
		if s.quirks.OTF {
			return strings.Contains(w.name, name)
		}
		return (name == "" || containsFold(w.name, name)) &&
			(wildcard == "" || matchesWildcard(w.name, wildcard)) &&
			!slices.ContainsFunc(excluded, has) &&
			(projectID == "" || w.project.id == projectID) &&
			(len(statuses) == 0 || w.currentRun != nil && slices.Contains(statuses, w.currentRun.status)) &&
			(len(tagged) == 0 || tagged.matches(s.effectiveBindings(w)))
	}
}

// matchesWildcard honours a star at either end of the pattern, and nowhere else.
func matchesWildcard(name, pattern string) bool {
	name = strings.ToLower(name)
	text, openStart := strings.CutPrefix(strings.ToLower(pattern), "*")
	text, openEnd := strings.CutSuffix(text, "*")
	switch {
	case openStart && openEnd:
		return strings.Contains(name, text)
	case openStart:
		return strings.HasSuffix(name, text)
	case openEnd:
		return strings.HasPrefix(name, text)
	}
	return name == text
}

const commonWorkspacePermissions = `update destroy queue-run read-run read-variable update-variable read-state-versions
	read-state-outputs create-state-versions queue-apply lock unlock force-unlock read-settings manage-tags manage-run-tasks
	manage-assessments read-assessment-results queue-destroy`

var (
	workspacePermissions       = granted(commonWorkspacePermissions + " force-delete")
	legacyWorkspacePermissions = granted(commonWorkspacePermissions)
)

type workspaceAttributes struct {
	Name                string          `json:"name"`
	Description         *string         `json:"description"`
	CreatedAt           timestamp       `json:"created-at"`
	UpdatedAt           timestamp       `json:"updated-at"`
	LatestChangeAt      timestamp       `json:"latest-change-at"`
	Environment         string          `json:"environment"`
	TerraformVersion    string          `json:"terraform-version"`
	WorkingDirectory    *string         `json:"working-directory"`
	AllowDestroyPlan    bool            `json:"allow-destroy-plan"`
	AutoApply           bool            `json:"auto-apply"`
	AutoApplyRunTrigger bool            `json:"auto-apply-run-trigger"`
	Assessments         bool            `json:"assessments-enabled"`
	QueueAllRuns        bool            `json:"queue-all-runs"`
	Speculative         bool            `json:"speculative-enabled"`
	StructuredOutput    bool            `json:"structured-run-output-enabled"`
	FileTriggers        bool            `json:"file-triggers-enabled"`
	GlobalRemoteState   bool            `json:"global-remote-state"`
	ProjectRemoteState  bool            `json:"project-remote-state"`
	TriggerPatterns     []string        `json:"trigger-patterns"`
	TriggerPrefixes     []string        `json:"trigger-prefixes"`
	TagNames            []string        `json:"tag-names"`
	VCS                 json.RawMessage `json:"vcs-repo"`
	VCSIdentifier       *string         `json:"vcs-repo-identifier"`
	AutoDestroyAt       timestamp       `json:"auto-destroy-at"`
	AutoDestroyDuration *string         `json:"auto-destroy-activity-duration"`
	InheritsAutoDestroy bool            `json:"inherits-project-auto-destroy"`
	Operations          bool            `json:"operations"`
	Mode                string          `json:"execution-mode"`
	PoolID              string          `json:"agent-pool-id,omitempty"`
	Overwrites          map[string]bool `json:"setting-overwrites,omitempty"`
	Locked              bool            `json:"locked"`
	LockedReason        string          `json:"locked-reason,omitempty"`
	ResourceCount       int             `json:"resource-count"`
	Source              string          `json:"source"`
	SourceName          *string         `json:"source-name"`
	SourceURL           *string         `json:"source-url"`
	Actions             map[string]bool `json:"actions"`
	Permissions         json.RawMessage `json:"permissions"`
}

func (s *Server) workspaceAttributes(w *workspace) workspaceAttributes {
	mode, schedule := w.effectiveExecution().mode, w.effectiveAutoDestroy()
	a := workspaceAttributes{
		Name: w.name, Description: nullable(w.description), Environment: "default",
		CreatedAt: w.createdAt, UpdatedAt: w.updatedAt, LatestChangeAt: w.lastActivity,
		TerraformVersion: w.terraformVersion, WorkingDirectory: nullable(w.workingDirectory),
		AllowDestroyPlan: w.allowDestroyPlan, AutoApply: w.autoApply, AutoApplyRunTrigger: w.autoApplyRunTrigger,
		Assessments: w.assessments || w.org.assessmentsEnforced, QueueAllRuns: w.queueAllRuns, Speculative: w.speculative,
		StructuredOutput: w.structuredOutput, FileTriggers: w.fileTriggers,
		GlobalRemoteState: w.globalRemoteState, ProjectRemoteState: w.projectRemoteState,
		TriggerPatterns: orEmpty(w.triggerPatterns), TriggerPrefixes: orEmpty(w.triggerPrefixes), TagNames: orEmpty(s.flatTags(w)),
		VCS: w.vcs.render(), VCSIdentifier: nullable(w.vcs.identifier),
		AutoDestroyAt: schedule.at, AutoDestroyDuration: nullable(schedule.duration), InheritsAutoDestroy: schedule.inherits,
		Operations: mode != modeLocal, Mode: mode, Locked: w.lock != nil, ResourceCount: w.resourceCount,
		Source: "tfe-api", SourceName: nullable(w.sourceName), SourceURL: nullable(w.sourceURL),
		Actions: map[string]bool{"is-destroyable": w.allowDestroyPlan}, Permissions: workspacePermissions,
	}
	if !s.quirks.NoSettingOverwrites {
		own := w.execution.own() && !s.quirks.OTF
		a.Overwrites = map[string]bool{"execution-mode": own, "agent-pool": own}
	}
	if s.quirks.NoSafeDelete || s.quirks.OTF {
		a.Permissions = legacyWorkspacePermissions
	}
	if s.quirks.OTF {
		a.PoolID, a.Operations, a.ResourceCount = idOf(w.execution.pool), mode == modeRemote, 0
		a.TriggerPatterns, a.TriggerPrefixes, a.TagNames = w.triggerPatterns, w.triggerPrefixes, w.flatTags
	} else if w.lock != nil {
		a.LockedReason = w.lock.reason
	}
	return a
}

func (s *Server) renderWorkspace(w *workspace) resource {
	path := "/workspaces/" + w.id
	r := resource{
		ID: w.id, Type: "workspaces", Attributes: encode(s.workspaceAttributes(w)),
		Links: selfLink("/organizations/" + w.org.name + "/workspaces/" + w.name),
		Relationships: relationships{
			"organization": toOne("organizations", w.org.name),
			"current-run":  toOne("runs", idOf(w.currentRun)),
		},
	}
	if w.sshKey != nil {
		r.Relationships["ssh-key"] = toOne("ssh-keys", w.sshKey.id)
	}
	if w.lock != nil && !s.quirks.OTF {
		r.Relationships["locked-by"] = w.lock.holder()
	}
	s.linkHistory(w, r.Relationships)
	if s.quirks.OTF {
		return r
	}
	r.Links["self-html"] = "/app/" + w.org.name + "/workspaces/" + w.name
	r.Relationships["project"] = toOne("projects", w.project.id)
	r.Relationships["agent-pool"] = toOne("agent-pools", idOf(w.effectiveExecution().pool))
	r.Relationships["vars"] = toMany("vars", w.variables)
	r.Relationships["remote-state-consumers"] = related(path + "/relationships/remote-state-consumers")
	r.Relationships["tag-bindings"] = related(path + "/tag-bindings")
	r.Relationships["effective-tag-bindings"] = related(path + "/effective-tag-bindings")
	return r
}

func (s *Server) renderWorkspaceWith(w *workspace, wanted map[string]bool, vars IncludeMode, included *[]resource) resource {
	r := s.renderWorkspace(w)
	add := func(resources ...resource) { *included = append(*included, resources...) }
	if wanted["effective_tag_bindings"] {
		bindings := s.effectiveBindings(w)
		r.Relationships["effective-tag-bindings"] = toMany("effective-tag-bindings", bindings)
		add(mapped(bindings, renderEffectiveBinding)...)
	}
	if wanted["vars"] && vars != IncludeIgnored {
		variables := w.variables
		if vars == IncludeTruncated {
			variables = variables[:min(len(variables), 1)]
		}
		add(mapped(variables, s.renderVariable)...)
	}
	if wanted["project"] {
		add(s.renderProject(w.project))
	}
	if wanted["organization"] {
		add(s.renderOrganization(w.org))
	}
	if pool := w.effectiveExecution().pool; wanted["agent_pool"] && pool != nil &&
		!slices.ContainsFunc(*included, func(r resource) bool { return r.ID == pool.id }) {
		add(renderAgentPool(pool))
	}
	if wanted["locked_by"] && w.lock != nil && w.lock.user != nil {
		add(renderUser(w.lock.user))
	}
	add(s.includedHistory(w, wanted)...)
	return r
}
