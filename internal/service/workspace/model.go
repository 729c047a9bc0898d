package workspace

import (
	"cmp"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type model struct {
	ID                          types.String `tfsdk:"id"`
	HTMLURL                     types.String `tfsdk:"html_url"`
	Organization                types.String `tfsdk:"organization"`
	Name                        types.String `tfsdk:"name"`
	Description                 types.String `tfsdk:"description"`
	ProjectID                   types.String `tfsdk:"project_id"`
	TerraformVersion            types.String `tfsdk:"terraform_version"`
	WorkingDirectory            types.String `tfsdk:"working_directory"`
	SSHKeyID                    types.String `tfsdk:"ssh_key_id"`
	AutoApply                   types.Bool   `tfsdk:"auto_apply"`
	AutoApplyRunTrigger         types.Bool   `tfsdk:"auto_apply_run_trigger"`
	AllowDestroyPlan            types.Bool   `tfsdk:"allow_destroy_plan"`
	SpeculativeEnabled          types.Bool   `tfsdk:"speculative_enabled"`
	AssessmentsEnabled          types.Bool   `tfsdk:"assessments_enabled"`
	StructuredRunOutputEnabled  types.Bool   `tfsdk:"structured_run_output_enabled"`
	QueueAllRuns                types.Bool   `tfsdk:"queue_all_runs"`
	VCSRepo                     types.Object `tfsdk:"vcs_repo"`
	FileTriggersEnabled         types.Bool   `tfsdk:"file_triggers_enabled"`
	TriggerPatterns             types.List   `tfsdk:"trigger_patterns"`
	TriggerPrefixes             types.List   `tfsdk:"trigger_prefixes"`
	ExecutionMode               types.String `tfsdk:"execution_mode"`
	AgentPoolID                 types.String `tfsdk:"agent_pool_id"`
	GrantAgentPoolAccess        types.Bool   `tfsdk:"grant_agent_pool_access"`
	EffectiveExecutionMode      types.String `tfsdk:"effective_execution_mode"`
	GlobalRemoteState           types.Bool   `tfsdk:"global_remote_state"`
	ProjectRemoteState          types.Bool   `tfsdk:"project_remote_state"`
	RemoteStateConsumerIDs      types.Set    `tfsdk:"remote_state_consumer_ids"`
	AutoDestroyAt               types.String `tfsdk:"auto_destroy_at"`
	AutoDestroyActivityDuration types.String `tfsdk:"auto_destroy_activity_duration"`
	InheritsProjectAutoDestroy  types.Bool   `tfsdk:"inherits_project_auto_destroy"`
	SourceName                  types.String `tfsdk:"source_name"`
	SourceURL                   types.String `tfsdk:"source_url"`
	Tags                        types.Map    `tfsdk:"tags"`
	TagNames                    types.Set    `tfsdk:"tag_names"`
	IgnoreAdditionalTags        types.Bool   `tfsdk:"ignore_additional_tags"`
	EffectiveTags               types.Map    `tfsdk:"effective_tags"`
	DeletionPolicy              types.String `tfsdk:"deletion_policy"`
	AdoptExisting               types.Bool   `tfsdk:"adopt_existing"`
}

func (m model) label() string { return tfkit.Label("workspace", m.Name, m.ID) }

// observed returns m with the server's values, tags apart. Client-side settings survive, and so
// does the prior spelling of a value whose meaning is the same.
func (m model) observed(client *api.Client, w api.Workspace) model {
	m.ExecutionMode, m.AgentPoolID = m.observedExecution(w)
	m.AutoDestroyAt, m.AutoDestroyActivityDuration = m.observedAutoDestroy(w)
	m.InheritsProjectAutoDestroy = types.BoolValue(w.InheritsProjectAutoDestroy)
	m.VCSRepo = m.observedVCSRepo(w.VCSRepo)
	if !satisfies(w.TerraformVersion, m.TerraformVersion.ValueString()) {
		m.TerraformVersion = tfkit.NullIfBlank(w.TerraformVersion)
	}
	if !runkit.SameDirectory(w.WorkingDirectory, m.WorkingDirectory.ValueString()) {
		m.WorkingDirectory = types.StringValue(w.WorkingDirectory)
	}

	m.ID = types.StringValue(w.ID)
	m.Organization = tfkit.SameName(m.Organization, w.Organization)
	m.Name = types.StringValue(w.Name)
	m.HTMLURL = types.StringValue(client.Workspaces().URL(w))
	m.Description = types.StringValue(w.Description)
	m.ProjectID = tfkit.NullIfBlank(w.ProjectID)
	m.SSHKeyID = tfkit.KeepBlank(m.SSHKeyID, w.SSHKeyID)
	m.AutoApply = types.BoolValue(w.AutoApply)
	m.AutoApplyRunTrigger = types.BoolValue(w.AutoApplyRunTrigger)
	m.AllowDestroyPlan = types.BoolValue(w.AllowDestroyPlan)
	m.SpeculativeEnabled = types.BoolValue(w.SpeculativeEnabled)
	m.AssessmentsEnabled = types.BoolValue(w.AssessmentsEnabled)
	m.StructuredRunOutputEnabled = types.BoolValue(w.StructuredRunOutputEnabled)
	m.QueueAllRuns = types.BoolValue(w.QueueAllRuns)
	m.FileTriggersEnabled = types.BoolValue(w.FileTriggersEnabled)
	m.TriggerPatterns = tfkit.StringList(w.TriggerPatterns)
	m.TriggerPrefixes = tfkit.StringList(w.TriggerPrefixes)
	m.EffectiveExecutionMode = types.StringValue(w.ExecutionMode)
	m.GlobalRemoteState = types.BoolValue(w.GlobalRemoteState)
	m.ProjectRemoteState = types.BoolValue(w.ProjectRemoteState)
	m.SourceName = tfkit.KeepBlank(m.SourceName, w.SourceName)
	m.SourceURL = tfkit.KeepBlank(m.SourceURL, w.SourceURL)
	return m
}

// satisfies allows for a server that reports the version which a constraint resolved to.
func satisfies(reported, constraint string) bool {
	if reported == constraint {
		return reported != ""
	}
	resolved, versionErr := version.NewVersion(reported)
	allowed, constraintErr := version.NewConstraint(constraint)
	return versionErr == nil && constraintErr == nil && allowed.Check(resolved)
}

// observedExecution returns the workspace's own mode and pool; the server reports the effective ones.
func (m model) observedExecution(w api.Workspace) (mode, pool types.String) {
	// Where the server cannot say, a mode is the workspace's own if it was configured, or is not
	// the one last seen, which on import is taken to be the usual one.
	lastSeen := cmp.Or(m.EffectiveExecutionMode.ValueString(), "remote")
	own := !m.ExecutionMode.IsNull() || !m.EffectiveExecutionMode.IsUnknown() && w.ExecutionMode != lastSeen
	if w.CanInherit() {
		own = w.SettingOverwrites.ExecutionMode
	}
	if !own {
		w.ExecutionMode = ""
	}
	if w.ExecutionMode != "agent" {
		w.AgentPoolID = ""
	}
	return tfkit.NullIfBlank(w.ExecutionMode), tfkit.KeepBlank(m.AgentPoolID, w.AgentPoolID)
}

// observedAutoDestroy leaves out what is inherited, and the time that the server derives from a duration.
func (m model) observedAutoDestroy(w api.Workspace) (at, duration types.String) {
	if w.InheritsProjectAutoDestroy {
		w.AutoDestroyActivityDuration, w.AutoDestroyAt = "", nil
	}
	duration = tfkit.KeepBlank(m.AutoDestroyActivityDuration, w.AutoDestroyActivityDuration)
	prior, err := time.Parse(time.RFC3339, m.AutoDestroyAt.ValueString())
	switch {
	case w.AutoDestroyActivityDuration != "":
		return tfkit.KeepBlank(m.AutoDestroyAt, ""), duration
	case w.AutoDestroyAt == nil && err == nil && prior.Before(time.Now()):
		// The server clears the time once it has destroyed. Setting it again would destroy again.
		return m.AutoDestroyAt, duration
	case w.AutoDestroyAt == nil:
		return tfkit.KeepBlank(m.AutoDestroyAt, ""), duration
	case err == nil && prior.Unix() == w.AutoDestroyAt.Unix():
		return m.AutoDestroyAt, duration
	default:
		return types.StringValue(w.AutoDestroyAt.UTC().Format(time.RFC3339)), duration
	}
}
