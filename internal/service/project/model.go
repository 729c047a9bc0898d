package project

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type model struct {
	ID                          types.String `tfsdk:"id"`
	Organization                types.String `tfsdk:"organization"`
	Name                        types.String `tfsdk:"name"`
	Description                 types.String `tfsdk:"description"`
	AutoDestroyActivityDuration types.String `tfsdk:"auto_destroy_activity_duration"`
	DefaultExecutionMode        types.String `tfsdk:"default_execution_mode"`
	DefaultAgentPoolID          types.String `tfsdk:"default_agent_pool_id"`
	Tags                        types.Map    `tfsdk:"tags"`
	IgnoreAdditionalTags        types.Bool   `tfsdk:"ignore_additional_tags"`
	DeletionPolicy              types.String `tfsdk:"deletion_policy"`
	AdoptExisting               types.Bool   `tfsdk:"adopt_existing"`
}

func (m model) label() string { return tfkit.Label("project", m.Name, m.ID) }

func (m model) ownedTags() inheritable.OwnedTags {
	return inheritable.OwnedTags{Keys: inheritable.KeysOf(m.Tags)}
}

// observed returns m with the server's values. Client-side settings and spellings survive.
func (m model) observed(p api.Project, owned inheritable.OwnedTags) model {
	m.ID = types.StringValue(p.ID)
	m.Organization = tfkit.SameName(m.Organization, p.Organization)
	m.Name = types.StringValue(p.Name)
	m.Description = types.StringValue(p.Description)
	m.AutoDestroyActivityDuration = tfkit.KeepBlank(m.AutoDestroyActivityDuration, p.AutoDestroyActivityDuration)
	m.Tags = tfkit.StringMap(owned.Visible(p.Tags.Direct, m.IgnoreAdditionalTags.ValueBool()))

	// The server reports the effective mode and pool; only the flag says whose they are.
	if !p.SettingOverwrites.ExecutionMode {
		p.DefaultExecutionMode = ""
	}
	if p.DefaultExecutionMode != "agent" {
		p.DefaultAgentPoolID = ""
	}
	m.DefaultExecutionMode = tfkit.NullIfBlank(p.DefaultExecutionMode)
	m.DefaultAgentPoolID = tfkit.KeepBlank(m.DefaultAgentPoolID, p.DefaultAgentPoolID)
	return m
}

// changeFrom returns what to send so that prior becomes m, tags apart.
func (m model) changeFrom(prior model) api.ProjectChange {
	change := api.ProjectChange{
		Name:        tfkit.ChangedString(m.Name, prior.Name),
		Description: tfkit.ChangedString(m.Description, prior.Description),
	}
	if duration := tfkit.ChangedString(m.AutoDestroyActivityDuration, prior.AutoDestroyActivityDuration); duration != nil {
		change.AutoDestroyActivityDuration = api.SetOrClear(tfkit.NullIfBlank(*duration).ValueStringPointer())
	}
	if tfkit.ChangedString(m.DefaultExecutionMode, prior.DefaultExecutionMode) != nil ||
		tfkit.ChangedString(m.DefaultAgentPoolID, prior.DefaultAgentPoolID) != nil {
		own := !m.DefaultExecutionMode.IsNull()
		change.SettingOverwrites = &api.ProjectOverwrite{ExecutionMode: own, AgentPool: own}
		if own {
			change.DefaultExecutionMode = m.DefaultExecutionMode.ValueStringPointer()
			change.DefaultAgentPoolID = tfkit.ChangedString(m.DefaultAgentPoolID, prior.DefaultAgentPoolID)
		}
	}
	return change
}
