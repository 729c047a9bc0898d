package sandbox

import (
	"net/http"
	"regexp"
	"strings"
)

type workspaceInput struct {
	Name                field[string]       `json:"name"`
	Description         field[string]       `json:"description"`
	TerraformVersion    field[string]       `json:"terraform-version"`
	WorkingDirectory    field[string]       `json:"working-directory"`
	AllowDestroyPlan    field[bool]         `json:"allow-destroy-plan"`
	AutoApply           field[bool]         `json:"auto-apply"`
	AutoApplyRunTrigger field[bool]         `json:"auto-apply-run-trigger"`
	Assessments         field[bool]         `json:"assessments-enabled"`
	QueueAllRuns        field[bool]         `json:"queue-all-runs"`
	Speculative         field[bool]         `json:"speculative-enabled"`
	StructuredOutput    field[bool]         `json:"structured-run-output-enabled"`
	FileTriggers        field[bool]         `json:"file-triggers-enabled"`
	GlobalRemoteState   field[bool]         `json:"global-remote-state"`
	ProjectRemoteState  field[bool]         `json:"project-remote-state"`
	TriggerPatterns     field[[]string]     `json:"trigger-patterns"`
	TriggerPrefixes     field[[]string]     `json:"trigger-prefixes"`
	VCS                 field[vcsRepoInput] `json:"vcs-repo"`
	AutoDestroyAt       field[string]       `json:"auto-destroy-at"`
	AutoDestroyDuration field[string]       `json:"auto-destroy-activity-duration"`
	InheritsAutoDestroy field[bool]         `json:"inherits-project-auto-destroy"`
	Operations          field[bool]         `json:"operations"`
	Mode                field[string]       `json:"execution-mode"`
	PoolID              field[string]       `json:"agent-pool-id"`
	Overwrites          struct {
		Mode field[bool] `json:"execution-mode"`
		Pool field[bool] `json:"agent-pool"`
	} `json:"setting-overwrites"`

	// These count only at creation.
	SourceName string   `json:"source-name"`
	SourceURL  string   `json:"source-url"`
	TagNames   []string `json:"tag-names"`
}

const maxWorkspaceName = 90

var (
	exactVersion      = regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.]+)?$`)
	releasedVersion   = regexp.MustCompile(`^(0\.1[1-5]|1\.1?\d)\.\d{1,2}(-[\w.]+)?$`)
	versionConstraint = regexp.MustCompile(`^(\s*(~>|>=|<=|!=|>|<|=)?\s*\d+(\.\d+){0,2}\s*(,|$))+$`)
)

// changedSettings returns the workspace's settings as a request would leave them.
func (s *Server) changedSettings(w *workspace, data payload[workspaceInput]) (workspaceSettings, error) {
	in, next := &data.Attributes, w.workspaceSettings
	if s.quirks.OTF {
		dropFieldsUnknownToOTF(&data)
	}
	in.Name.update(&next.name)
	in.Description.updateOrClear(&next.description)
	in.WorkingDirectory.updateOrClear(&next.workingDirectory)
	in.AllowDestroyPlan.update(&next.allowDestroyPlan)
	in.AutoApply.update(&next.autoApply)
	in.AutoApplyRunTrigger.update(&next.autoApplyRunTrigger)
	in.Assessments.update(&next.assessments)
	in.QueueAllRuns.update(&next.queueAllRuns)
	in.Speculative.update(&next.speculative)
	in.StructuredOutput.update(&next.structuredOutput)
	in.GlobalRemoteState.update(&next.globalRemoteState)
	if !s.quirks.NoProjectRemoteState {
		in.ProjectRemoteState.update(&next.projectRemoteState)
	}
	if s.quirks.TrimWorkingDirectory {
		next.workingDirectory = strings.Trim(next.workingDirectory, "/")
	}
	if next.globalRemoteState && next.projectRemoteState {
		return next, invalid("project-remote-state", "Project remote state cannot be enabled when global remote state sharing is enabled")
	}
	err := firstError(
		s.checkWorkspaceName(w, next.name),
		s.changeProjectOf(w, &next, data.Related),
		s.changeVersion(&next.terraformVersion, in.TerraformVersion),
		s.changeVCS(&next.vcs, in.VCS),
		s.changeTriggers(&next, in),
		s.changeAutoDestroy(&next.autoDestroy, in),
		s.replaceLinkedBindings(&next.bindings, data.Related),
		s.changeWorkspaceExecution(w, &next, in),
	)
	return next, err
}

func dropFieldsUnknownToOTF(data *payload[workspaceInput]) {
	delete(data.Related, "project")
	delete(data.Related, "tag-bindings")
	in := &data.Attributes
	for _, flag := range []*field[bool]{&in.Assessments, &in.ProjectRemoteState, &in.InheritsAutoDestroy, &in.Overwrites.Mode, &in.Overwrites.Pool} {
		*flag = field[bool]{}
	}
	in.AutoDestroyAt, in.AutoDestroyDuration = field[string]{}, field[string]{}
	in.Description.sent = in.Description.given()
}

func (s *Server) checkWorkspaceName(w *workspace, name string) error {
	if other := s.workspaceNamed(w.org, name); other != nil && other != w && name != w.name {
		return taken("name").onOTF(http.StatusConflict)
	}
	if len(name) > maxWorkspaceName && !s.quirks.OTF {
		return tooLong("name", maxWorkspaceName)
	}
	return checkName(name)
}

func (s *Server) changeProjectOf(w *workspace, next *workspaceSettings, l linkages) error {
	if isNull(l["project"].Data) {
		return nil
	}
	p, err := linkedObject(l, "project", "projects", s.projects)
	if err != nil {
		return err
	}
	if p.org != w.org {
		return errNotFound
	}
	next.project = p
	return nil
}

func (s *Server) changeVersion(target *string, version field[string]) error {
	if !version.given() {
		return nil
	}
	value := version.value
	switch {
	case value == "latest", releasedVersion.MatchString(value), s.quirks.OTF && exactVersion.MatchString(value):
		*target = value
	case s.quirks.OTF:
		return statusProblem(http.StatusUnprocessableEntity, "error unmarshalling request parameters: invalid engine version")
	case exactVersion.MatchString(value), !versionConstraint.MatchString(value):
		return invalid("terraform-version", "Terraform version is not an available version or a valid constraint")
	case s.quirks.ResolveVersionConstraints:
		*target = s.opts.TerraformVersion
	default:
		*target = value
	}
	return nil
}

func (s *Server) changeTriggers(next *workspaceSettings, in *workspaceInput) error {
	if (in.TriggerPatterns.sent || in.TriggerPrefixes.sent) && !s.quirks.IndependentTriggerLists && !s.quirks.OTF {
		next.triggerPatterns, next.triggerPrefixes = nil, nil
	}
	in.TriggerPatterns.updateOrClear(&next.triggerPatterns)
	in.TriggerPrefixes.updateOrClear(&next.triggerPrefixes)
	in.FileTriggers.update(&next.fileTriggers)
	patterns, prefixes := len(next.triggerPatterns) > 0, len(next.triggerPrefixes) > 0
	if s.quirks.OTF {
		if in.FileTriggers.given() && !in.FileTriggers.value && len(in.TriggerPatterns.value) > 0 {
			return unprocessable("cannot specify both trigger-patterns and always-trigger")
		}
		next.fileTriggers = patterns || prefixes
		return nil
	}
	switch {
	case patterns && prefixes:
		return invalid("trigger-patterns", "'trigger_patterns' and 'trigger_prefixes' cannot both be populated.")
	case patterns && !next.fileTriggers:
		return invalid("trigger-patterns", "'trigger_patterns' cannot be populated when 'file_triggers_enabled' is set to false.")
	case next.vcs.tagsRegex != "" && (patterns || prefixes || next.fileTriggers):
		return invalid("vcs-repo", "'tags_regex' cannot be used with file triggers, trigger patterns or trigger prefixes.")
	}
	return nil
}

func (s *Server) changeWorkspaceExecution(w *workspace, next *workspaceSettings, in *workspaceInput) error {
	change := executionChange{in.Mode, in.PoolID, in.Overwrites.Mode, in.Overwrites.Pool}
	if in.Operations.given() {
		if in.Mode.given() {
			return invalid("operations", "Operations is deprecated and cannot be specified with execution mode")
		}
		change.mode = field[string]{sent: true, value: modeLocal}
		if in.Operations.value {
			change.mode.value = modeRemote
		}
	}
	var err error
	if next.execution, err = s.changeExecution(w.org, next.execution, change); err != nil {
		return err
	}
	pool := next.execution.pool
	if s.quirks.OTF && s.workspaces[w.id] != nil {
		return nil // It checks the pool's scope only on create.
	}
	if pool != nil && (pool != w.execution.pool || next.project != w.project) && !pool.admits(w, next.project) {
		return invalid("agent-pool-id", "Agent pool is not available to this workspace")
	}
	return nil
}
