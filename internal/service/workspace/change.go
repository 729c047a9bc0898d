package workspace

import (
	"reflect"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// changeFrom returns what to send so that prior becomes m. Tags and the SSH key have calls of their own.
func (m model) changeFrom(prior model) api.WorkspaceChange {
	change := api.WorkspaceChange{
		Name:                       tfkit.ChangedString(m.Name, prior.Name),
		Description:                tfkit.ChangedString(m.Description, prior.Description),
		ProjectID:                  tfkit.ChangedString(m.ProjectID, prior.ProjectID),
		TerraformVersion:           tfkit.ChangedString(m.TerraformVersion, prior.TerraformVersion),
		WorkingDirectory:           tfkit.ChangedString(m.WorkingDirectory, prior.WorkingDirectory),
		AutoApply:                  tfkit.ChangedBool(m.AutoApply, prior.AutoApply),
		AutoApplyRunTrigger:        tfkit.ChangedBool(m.AutoApplyRunTrigger, prior.AutoApplyRunTrigger),
		AllowDestroyPlan:           tfkit.ChangedBool(m.AllowDestroyPlan, prior.AllowDestroyPlan),
		SpeculativeEnabled:         tfkit.ChangedBool(m.SpeculativeEnabled, prior.SpeculativeEnabled),
		AssessmentsEnabled:         tfkit.ChangedBool(m.AssessmentsEnabled, prior.AssessmentsEnabled),
		StructuredRunOutputEnabled: tfkit.ChangedBool(m.StructuredRunOutputEnabled, prior.StructuredRunOutputEnabled),
		QueueAllRuns:               tfkit.ChangedBool(m.QueueAllRuns, prior.QueueAllRuns),
		GlobalRemoteState:          tfkit.ChangedBool(m.GlobalRemoteState, prior.GlobalRemoteState),
		ProjectRemoteState:         tfkit.ChangedBool(m.ProjectRemoteState, prior.ProjectRemoteState),
		VCSRepo:                    m.vcsChangeFrom(prior),
	}
	// The two kinds of sharing exclude each other, so the one that is not configured gives way.
	if m.ProjectRemoteState.ValueBool() && m.GlobalRemoteState.IsUnknown() && !prior.GlobalRemoteState.Equal(types.BoolValue(false)) {
		change.GlobalRemoteState = new(false)
	}
	if m.GlobalRemoteState.ValueBool() && m.ProjectRemoteState.IsUnknown() && prior.ProjectRemoteState.ValueBool() {
		change.ProjectRemoteState = new(false)
	}
	m.addTriggers(&change, prior)
	m.addExecution(&change, prior)
	m.addAutoDestroy(&change, prior)
	return change
}

// within returns the part of change that concerns the settings in planned. Any other difference
// is the work of someone else, which no plan has shown yet.
func within(planned, change api.WorkspaceChange) api.WorkspaceChange {
	limited := change
	clearUnless(&limited, &planned)
	if repo := change.VCSRepo.Value(); repo != nil && planned.VCSRepo.Value() != nil {
		rest := *repo
		if clearUnless(&rest, planned.VCSRepo.Value()); tfkit.IsEmpty(rest) {
			limited.VCSRepo = api.Nullable[api.VCSRepoChange]{}
		} else {
			limited.VCSRepo = api.SetOrClear(&rest)
		}
	}
	if planned.InheritsProjectAutoDestroy != nil {
		// A workspace that stops inheriting may keep the project's schedule as its own.
		limited.AutoDestroyAt, limited.AutoDestroyActivityDuration = change.AutoDestroyAt, change.AutoDestroyActivityDuration
	}
	return limited
}

// clearUnless empties each field of change that is empty in mask.
func clearUnless[Change any](change, mask *Change) {
	fields, allowed := reflect.ValueOf(change).Elem(), reflect.ValueOf(mask).Elem()
	for i := range fields.NumField() {
		if allowed.Field(i).IsZero() {
			fields.Field(i).SetZero()
		}
	}
}

// creation returns the body of the create. What it leaves out follows as an update.
func (m model) creation() api.WorkspaceChange {
	if m.needsGrant() {
		// The pool must wait for the grant, and the repository for the pool, lest a run start elsewhere.
		m.ExecutionMode, m.AgentPoolID, m.VCSRepo = types.StringNull(), types.StringNull(), types.ObjectNull(vcsRepoTypes)
	}
	change := m.changeFrom(model{})
	change.QueueAllRuns = new(m.QueueAllRuns.ValueBool())
	change.SourceName = tfkit.ChangedString(m.SourceName, types.StringNull())
	change.SourceURL = tfkit.ChangedString(m.SourceURL, types.StringNull())
	change.TagNames = tfkit.Strings(m.TagNames)
	if tags := tfkit.StringsByKey(m.Tags); len(tags) > 0 {
		change.Tags = tags
	}
	return change
}

func (m model) needsGrant() bool {
	return m.GrantAgentPoolAccess.ValueBool() && m.AgentPoolID.ValueString() != ""
}

func (m model) addTriggers(change *api.WorkspaceChange, prior model) {
	// Sending one list may reset the other, so both go together.
	if tfkit.ChangedStrings(m.TriggerPatterns, prior.TriggerPatterns) != nil ||
		tfkit.ChangedStrings(m.TriggerPrefixes, prior.TriggerPrefixes) != nil {
		change.TriggerPatterns, change.TriggerPrefixes = tfkit.Strings(m.TriggerPatterns), tfkit.Strings(m.TriggerPrefixes)
	}

	enabled := m.FileTriggersEnabled
	if enabled.IsUnknown() && m.vcsText("tags_regex").ValueString() != "" {
		enabled = types.BoolValue(false)
	} else if enabled.IsUnknown() && len(change.TriggerPatterns)+len(change.TriggerPrefixes) > 0 {
		enabled = types.BoolValue(true)
	}
	change.FileTriggersEnabled = tfkit.ChangedBool(enabled, prior.FileTriggersEnabled)
}

func (m model) addExecution(change *api.WorkspaceChange, prior model) {
	pool := tfkit.ChangedString(m.AgentPoolID, prior.AgentPoolID)
	if pool == nil && m.ExecutionMode.Equal(prior.ExecutionMode) {
		return
	}
	own := !m.ExecutionMode.IsNull()
	change.SettingOverwrites = &api.WorkspaceOverwrite{ExecutionMode: own, AgentPool: own}
	if own {
		change.ExecutionMode, change.AgentPoolID = m.ExecutionMode.ValueStringPointer(), pool
	}
}

func (m model) addAutoDestroy(change *api.WorkspaceChange, prior model) {
	at := tfkit.ChangedString(m.AutoDestroyAt, prior.AutoDestroyAt)
	duration := tfkit.ChangedString(m.AutoDestroyActivityDuration, prior.AutoDestroyActivityDuration)
	if duration != nil {
		change.AutoDestroyActivityDuration = api.SetOrClear(tfkit.NullIfBlank(*duration).ValueStringPointer())
	}
	if at != nil && m.AutoDestroyActivityDuration.ValueString() == "" {
		var utc *string
		if moment, err := time.Parse(time.RFC3339, *at); err == nil {
			utc = new(moment.UTC().Format(time.RFC3339))
		}
		change.AutoDestroyAt = api.SetOrClear(utc)
	}
	change.InheritsProjectAutoDestroy = tfkit.ChangedBool(m.InheritsProjectAutoDestroy, prior.InheritsProjectAutoDestroy)
	if at != nil || duration != nil {
		// The server refuses a value of the workspace's own while it inherits.
		exempt := m.InheritsProjectAutoDestroy.Equal(types.BoolValue(false))
		change.InheritsProjectAutoDestroy = new(!exempt && !m.hasOwnAutoDestroy())
	}
}

func (m model) hasOwnAutoDestroy() bool {
	return m.AutoDestroyAt.ValueString() != "" || m.AutoDestroyActivityDuration.ValueString() != ""
}
