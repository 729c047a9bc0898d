package core

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

type workspaceInput struct {
	Name                jsonapi.Field[string]       `json:"name"`
	Description         jsonapi.Field[string]       `json:"description"`
	TerraformVersion    jsonapi.Field[string]       `json:"terraform-version"`
	WorkingDirectory    jsonapi.Field[string]       `json:"working-directory"`
	AllowDestroyPlan    jsonapi.Field[bool]         `json:"allow-destroy-plan"`
	AutoApply           jsonapi.Field[bool]         `json:"auto-apply"`
	AutoApplyRunTrigger jsonapi.Field[bool]         `json:"auto-apply-run-trigger"`
	Assessments         jsonapi.Field[bool]         `json:"assessments-enabled"`
	QueueAllRuns        jsonapi.Field[bool]         `json:"queue-all-runs"`
	Speculative         jsonapi.Field[bool]         `json:"speculative-enabled"`
	StructuredOutput    jsonapi.Field[bool]         `json:"structured-run-output-enabled"`
	FileTriggers        jsonapi.Field[bool]         `json:"file-triggers-enabled"`
	GlobalRemoteState   jsonapi.Field[bool]         `json:"global-remote-state"`
	ProjectRemoteState  jsonapi.Field[bool]         `json:"project-remote-state"`
	TriggerPatterns     jsonapi.Field[[]string]     `json:"trigger-patterns"`
	TriggerPrefixes     jsonapi.Field[[]string]     `json:"trigger-prefixes"`
	VCS                 jsonapi.Field[vcsRepoInput] `json:"vcs-repo"`
	AutoDestroyAt       jsonapi.Field[string]       `json:"auto-destroy-at"`
	AutoDestroyDuration jsonapi.Field[string]       `json:"auto-destroy-activity-duration"`
	InheritsAutoDestroy jsonapi.Field[bool]         `json:"inherits-project-auto-destroy"`
	Operations          jsonapi.Field[bool]         `json:"operations"`
	Mode                jsonapi.Field[string]       `json:"execution-mode"`
	PoolID              jsonapi.Field[string]       `json:"agent-pool-id"`
	Overwrites          struct {
		Mode jsonapi.Field[bool] `json:"execution-mode"`
		Pool jsonapi.Field[bool] `json:"agent-pool"`
	} `json:"setting-overwrites"`

	// These count only at creation.
	SourceName string   `json:"source-name"`
	SourceURL  string   `json:"source-url"`
	TagNames   []string `json:"tag-names"`
}

const maxWorkspaceName = 90

var (
	exactVersion      = regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.]+)?$`)
	releasedVersion   = regexp.MustCompile(`^(0\.(\d|1[0-5])|1\.1?\d)\.\d{1,2}(-[\w.]+)?$`)
	versionConstraint = regexp.MustCompile(`^(\s*(~>|>=|<=|!=|>|<|=)?\s*\d+(\.\d+){0,2}\s*(,|$))+$`)
)

// changedSettings returns the workspace's settings as a request would leave them.
func (s *Service) changedSettings(w *Workspace, project *Project, data jsonapi.Payload[workspaceInput]) (workspaceSettings, error) {
	in, next := &data.Attributes, w.workspaceSettings
	if s.Dialect.DropsWorkspaceFields {
		dropNewerFields(&data)
	}
	next.Project = project
	in.Name.Update(&next.Name)
	in.Description.UpdateOrClear(&next.description)
	in.WorkingDirectory.UpdateOrClear(&next.workingDirectory)
	in.AllowDestroyPlan.Update(&next.allowDestroyPlan)
	in.AutoApply.Update(&next.autoApply)
	in.AutoApplyRunTrigger.Update(&next.AutoApplyRunTrigger)
	in.Assessments.Update(&next.Assessments)
	in.QueueAllRuns.Update(&next.queueAllRuns)
	in.Speculative.Update(&next.speculative)
	in.StructuredOutput.Update(&next.structuredOutput)
	in.GlobalRemoteState.Update(&next.globalRemoteState)
	if !s.Quirks.NoProjectRemoteState {
		in.ProjectRemoteState.Update(&next.projectRemoteState)
	}
	if s.Quirks.TrimWorkingDirectory {
		next.workingDirectory = strings.Trim(next.workingDirectory, "/")
	}
	if next.globalRemoteState && next.projectRemoteState {
		return next, jsonapi.Invalid("project-remote-state",
			"Project remote state cannot be enabled when global remote state sharing is enabled")
	}
	err := jsonapi.FirstError(
		s.checkWorkspaceName(w, next.Name),
		s.changeVersion(&next.terraformVersion, in.TerraformVersion),
		s.changeVCS(w, &next, in.VCS),
		s.changeTriggers(&next, in),
		s.changeAutoDestroy(&next.autoDestroy, in),
		s.replaceLinkedBindings(&next.bindings, data.Related),
		s.changeWorkspaceExecution(w, &next, in),
	)
	if err == nil && data.Related.Has("tag-bindings") {
		err = project.checkOverrides(next.bindings)
	}
	return next, err
}

func dropNewerFields(data *jsonapi.Payload[workspaceInput]) {
	delete(data.Related, "tag-bindings")
	in := &data.Attributes
	for _, flag := range []*jsonapi.Field[bool]{&in.Assessments, &in.ProjectRemoteState,
		&in.InheritsAutoDestroy, &in.Overwrites.Mode, &in.Overwrites.Pool} {
		*flag = jsonapi.Field[bool]{}
	}
	in.AutoDestroyAt, in.AutoDestroyDuration = jsonapi.Field[string]{}, jsonapi.Field[string]{}
	in.Description.Sent = in.Description.Given()
}

func (s *Service) checkWorkspaceName(w *Workspace, name string) error {
	if other := s.workspaceNamed(w.Org, name); other != nil && other != w && name != w.Name {
		return jsonapi.Taken("name").OfKind(jsonapi.KindNameTaken)
	}
	if len(name) > maxWorkspaceName && !s.Dialect.LongWorkspaceNames {
		return jsonapi.TooLong("name", maxWorkspaceName)
	}
	return jsonapi.CheckName(name)
}

// linkedProject returns the project that a request names, or else the fallback.
func (s *Service) linkedProject(org *Organization, l jsonapi.Linkages, fallback *Project) (*Project, error) {
	if jsonapi.IsNull(l["project"].Data) || s.Dialect.DropsWorkspaceFields {
		return fallback, nil
	}
	p, err := kernel.LinkedObject(l, "project", "projects", &s.Projects)
	if err == nil && p.Org != org {
		return nil, jsonapi.ErrNotFound
	}
	return p, err
}

func (s *Service) changeVersion(target *string, version jsonapi.Field[string]) error {
	if !version.Given() {
		return nil
	}
	value := version.Value
	switch {
	case value == "latest", releasedVersion.MatchString(value), s.Dialect.ExactVersionsOnly && exactVersion.MatchString(value):
		*target = value
	case s.Dialect.ExactVersionsOnly:
		return jsonapi.StatusProblem(http.StatusUnprocessableEntity, "error unmarshalling request parameters: invalid engine version")
	case exactVersion.MatchString(value), !versionConstraint.MatchString(value):
		return jsonapi.Invalid("terraform-version", "Terraform version is not an available version or a valid constraint")
	case s.Quirks.ResolveVersionConstraints:
		*target = s.opts.TerraformVersion
	default:
		*target = value
	}
	return nil
}

func (s *Service) changeTriggers(next *workspaceSettings, in *workspaceInput) error {
	if (in.TriggerPatterns.Sent || in.TriggerPrefixes.Sent) && !s.Quirks.IndependentTriggerLists && !s.Dialect.DerivesFileTriggers {
		next.triggerPatterns, next.triggerPrefixes = nil, nil
	}
	in.TriggerPatterns.UpdateOrClear(&next.triggerPatterns)
	in.TriggerPrefixes.UpdateOrClear(&next.triggerPrefixes)
	in.FileTriggers.Update(&next.fileTriggers)
	patterns, prefixes := len(next.triggerPatterns) > 0, len(next.triggerPrefixes) > 0
	if s.Dialect.DerivesFileTriggers {
		if in.FileTriggers.Given() && !in.FileTriggers.Value && len(in.TriggerPatterns.Value) > 0 {
			return jsonapi.Unprocessable("cannot specify both trigger-patterns and always-trigger")
		}
		next.fileTriggers = patterns || prefixes
		return nil
	}
	switch {
	case patterns && prefixes:
		return jsonapi.Invalid("trigger-patterns", "'trigger_patterns' and 'trigger_prefixes' cannot both be populated.")
	case patterns && !next.fileTriggers:
		return jsonapi.Invalid("trigger-patterns", "'trigger_patterns' cannot be populated when 'file_triggers_enabled' is set to false.")
	case next.vcs.tagsRegex != "" && (patterns || prefixes || next.fileTriggers):
		return jsonapi.Invalid("vcs-repo", "'tags_regex' cannot be used with file triggers, trigger patterns or trigger prefixes.")
	}
	return nil
}

func (s *Service) changeWorkspaceExecution(w *Workspace, next *workspaceSettings, in *workspaceInput) error {
	change := executionChange{in.Mode, in.PoolID, in.Overwrites.Mode, in.Overwrites.Pool}
	if in.Operations.Given() {
		if in.Mode.Given() {
			return jsonapi.Invalid("operations", "Operations is deprecated and cannot be specified with execution mode")
		}
		change.mode = jsonapi.Field[string]{Sent: true, Value: ModeLocal}
		if in.Operations.Value {
			change.mode.Value = modeRemote
		}
	}
	var err error
	if next.execution, err = s.changeExecution(w.Org, next.execution, change); err != nil {
		return err
	}
	pool := next.execution.Pool
	if s.Dialect.PoolScopeOnlyOnCreate && s.Workspaces.Has(w) {
		return nil // It checks the pool's scope only on create.
	}
	if pool != nil && (pool != w.execution.Pool || next.Project != w.Project) && !pool.Admits(w, next.Project) {
		return jsonapi.Invalid("agent-pool-id", "Agent pool is not available to this workspace")
	}
	return nil
}
