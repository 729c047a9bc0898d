package core

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/dialect"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

var workspaceNeeds = map[string]rights.Set{
	"update": rights.AdminWorkspace, "destroy": rights.DeleteWorkspace, "read-settings": rights.ReadRuns, "read-run": rights.ReadRuns,
	"queue-run": rights.QueuePlans, "queue-destroy": rights.QueuePlans, "queue-apply": rights.ApplyRuns,
	"read-variable": rights.ReadVariables, "update-variable": rights.WriteVariables,
	"read-state-versions": rights.ReadState, "read-state-outputs": rights.ReadOutputs, "create-state-versions": rights.WriteState,
	"lock": rights.LockWorkspace, "unlock": rights.LockWorkspace, "force-unlock": rights.AdminWorkspace,
	"manage-tags": rights.AdminWorkspace, "manage-run-tasks": rights.AttachRunTasks,
	"manage-assessments": rights.AdminWorkspace, "read-assessment-results": rights.ReadRuns,
}

var legacyWorkspacePermissions = kernel.NewPermissions(workspaceNeeds)

// workspacePermissions is keyed by the right that a force delete takes.
var workspacePermissions = map[rights.Set]*kernel.Permissions{
	rights.Own: withForceDelete(rights.Own), rights.DeleteWorkspace: withForceDelete(rights.DeleteWorkspace),
}

func withForceDelete(need rights.Set) *kernel.Permissions {
	needs := maps.Clone(workspaceNeeds)
	needs["force-delete"] = need
	return kernel.NewPermissions(needs)
}

type workspaceAttributes struct {
	Name                string            `json:"name"`
	Description         *string           `json:"description"`
	CreatedAt           jsonapi.Timestamp `json:"created-at"`
	UpdatedAt           jsonapi.Timestamp `json:"updated-at"`
	LatestChangeAt      jsonapi.Timestamp `json:"latest-change-at"`
	Environment         string            `json:"environment"`
	TerraformVersion    string            `json:"terraform-version"`
	WorkingDirectory    *string           `json:"working-directory"`
	AllowDestroyPlan    bool              `json:"allow-destroy-plan"`
	AutoApply           bool              `json:"auto-apply"`
	AutoApplyRunTrigger bool              `json:"auto-apply-run-trigger"`
	Assessments         bool              `json:"assessments-enabled"`
	QueueAllRuns        bool              `json:"queue-all-runs"`
	Speculative         bool              `json:"speculative-enabled"`
	StructuredOutput    bool              `json:"structured-run-output-enabled"`
	FileTriggers        bool              `json:"file-triggers-enabled"`
	GlobalRemoteState   bool              `json:"global-remote-state"`
	ProjectRemoteState  bool              `json:"project-remote-state"`
	TriggerPatterns     []string          `json:"trigger-patterns"`
	TriggerPrefixes     []string          `json:"trigger-prefixes"`
	TagNames            []string          `json:"tag-names"`
	VCS                 json.RawMessage   `json:"vcs-repo"`
	VCSIdentifier       *string           `json:"vcs-repo-identifier"`
	AutoDestroyAt       jsonapi.Timestamp `json:"auto-destroy-at"`
	AutoDestroyDuration *string           `json:"auto-destroy-activity-duration"`
	InheritsAutoDestroy bool              `json:"inherits-project-auto-destroy"`
	Operations          bool              `json:"operations"`
	Mode                string            `json:"execution-mode"`
	PoolID              string            `json:"agent-pool-id,omitempty"`
	Overwrites          map[string]bool   `json:"setting-overwrites,omitempty"`
	Locked              bool              `json:"locked"`
	LockedReason        string            `json:"locked-reason,omitempty"`
	ResourceCount       int               `json:"resource-count"`
	RunCount            int               `json:"workspace-kpis-runs-count,omitempty"`
	Source              string            `json:"source"`
	SourceName          *string           `json:"source-name"`
	SourceURL           *string           `json:"source-url"`
	Actions             map[string]bool   `json:"actions"`
	Permissions         json.RawMessage   `json:"permissions"`
}

func (s *Service) workspaceAttributes(w *Workspace) workspaceAttributes {
	mode, schedule := w.EffectiveExecution().Mode, w.effectiveAutoDestroy()
	a := workspaceAttributes{
		Name: w.Name, Description: jsonapi.Nullable(w.description), Environment: "default",
		CreatedAt: w.CreatedAt, UpdatedAt: w.updatedAt, LatestChangeAt: w.lastActivity,
		TerraformVersion: w.terraformVersion, WorkingDirectory: jsonapi.Nullable(w.workingDirectory),
		AllowDestroyPlan: w.allowDestroyPlan, AutoApply: w.autoApply, AutoApplyRunTrigger: w.AutoApplyRunTrigger,
		Assessments: w.Assessments || w.Org.AssessmentsEnforced, QueueAllRuns: w.queueAllRuns, Speculative: w.speculative,
		StructuredOutput: w.structuredOutput, FileTriggers: w.fileTriggers,
		GlobalRemoteState: w.globalRemoteState, ProjectRemoteState: w.projectRemoteState,
		TriggerPatterns: lists.OrEmpty(w.triggerPatterns), TriggerPrefixes: lists.OrEmpty(w.triggerPrefixes),
		TagNames: lists.OrEmpty(s.flatTags(w)),
		VCS:      w.vcs.render(), VCSIdentifier: jsonapi.Nullable(w.vcs.identifier),
		AutoDestroyAt: schedule.at, AutoDestroyDuration: jsonapi.Nullable(schedule.duration), InheritsAutoDestroy: schedule.inherits,
		Operations: mode != ModeLocal, Mode: mode, Locked: w.lock != nil, ResourceCount: w.resourceCount,
		RunCount: len(s.WorkspaceRuns.Of(w)),
		Source:   "tfe-api", SourceName: jsonapi.Nullable(w.sourceName), SourceURL: jsonapi.Nullable(w.sourceURL),
		Actions:     map[string]bool{"is-destroyable": w.allowDestroyPlan},
		Permissions: s.RenderPermissions(workspacePermissions[s.rightToForceDelete(w.Org)], w),
	}
	if !s.Quirks.NoSettingOverwrites {
		own := w.execution.own() && !s.Dialect.CopiesExecution
		a.Overwrites = map[string]bool{"execution-mode": own, "agent-pool": own}
	}
	if s.Quirks.NoSafeDelete || s.Dialect.NoForceDeletePermission {
		a.Permissions = s.RenderPermissions(legacyWorkspacePermissions, w)
	}
	if s.Dialect.SparseWorkspaces {
		a.PoolID, a.Operations, a.ResourceCount, a.RunCount = w.execution.poolID(), mode == modeRemote, 0, 0
		a.TriggerPatterns, a.TriggerPrefixes, a.TagNames = w.triggerPatterns, w.triggerPrefixes, w.flatTags
	} else if w.lock != nil {
		a.LockedReason = w.lock.reason
	}
	return a
}

// RenderWorkspace renders a workspace, without includes.
func (s *Service) RenderWorkspace(w *Workspace) jsonapi.Resource {
	path := "/workspaces/" + w.ID
	r := jsonapi.Resource{
		ID: w.ID, Type: "workspaces", Attributes: jsonapi.Encode(s.workspaceAttributes(w)),
		Links: jsonapi.SelfLink("/organizations/" + w.Org.Name + "/workspaces/" + w.Name),
		Relationships: jsonapi.Relationships{
			"organization": jsonapi.ToOne("organizations", w.Org.Name),
			"current-run":  jsonapi.ToOne("runs", jsonapi.IDOf(w.CurrentRun)),
		},
	}
	s.Workspaces.Link(w, r.Relationships)
	if w.lock != nil && !s.Dialect.SparseWorkspaces {
		r.Relationships["locked-by"] = w.lock.holder()
	}
	s.linkHistory(w, r.Relationships)
	if s.Dialect.SparseWorkspaces {
		return r
	}
	r.Links["self-html"] = "/app/" + w.Org.Name + "/workspaces/" + w.Name
	r.Relationships["project"] = jsonapi.ToOne("projects", w.Project.ID)
	r.Relationships["agent-pool"] = jsonapi.ToOne("agent-pools", w.EffectiveExecution().poolID())
	r.Relationships["vars"] = jsonapi.ToMany("vars", s.readableVariables(w))
	r.Relationships["remote-state-consumers"] = jsonapi.Related(path + "/relationships/remote-state-consumers")
	r.Relationships["tag-bindings"] = jsonapi.Related(path + "/tag-bindings")
	r.Relationships["effective-tag-bindings"] = jsonapi.Related(path + "/effective-tag-bindings")
	return r
}

func (s *Service) renderWorkspaceWith(
	w *Workspace, wanted map[string]bool, vars dialect.IncludeMode, included *[]jsonapi.Resource,
) jsonapi.Resource {
	r := s.RenderWorkspace(w)
	add := func(resources ...jsonapi.Resource) { *included = append(*included, resources...) }
	if wanted["effective_tag_bindings"] {
		bindings := s.effectiveBindings(w)
		r.Relationships["effective-tag-bindings"] = jsonapi.ToMany("effective-tag-bindings", bindings)
		add(lists.Map(bindings, renderEffectiveBinding)...)
	}
	if wanted["vars"] && vars != dialect.IncludeIgnored {
		variables := s.readableVariables(w)
		if vars == dialect.IncludeTruncated {
			variables = variables[:min(len(variables), 1)]
		}
		add(lists.Map(variables, s.RenderVariable)...)
	}
	if wanted["project"] && s.viewerMay(rights.ReadProject, w.Project) {
		add(s.RenderProject(w.Project))
	}
	if wanted["organization"] {
		add(s.renderOrganization(w.Org))
	}
	if pool := w.EffectiveExecution().Pool; wanted["agent_pool"] && pool != nil &&
		!slices.ContainsFunc(*included, func(r jsonapi.Resource) bool { return r.ID == pool.Key() }) {
		add(pool.Render())
	}
	if wanted["locked_by"] && w.lock != nil && w.lock.user != nil && w.lock.teamID == "" {
		add(RenderUser(w.lock.user))
	}
	if wanted["readme"] {
		add(w.includedReadme(r.Relationships)...)
	}
	add(s.includedHistory(w, wanted)...)
	return r
}
