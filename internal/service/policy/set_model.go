package policy

import (
	"cmp"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// settings is what the resource and the data source have in common.
type settings struct {
	Description          types.String `tfsdk:"description"`
	Kind                 types.String `tfsdk:"kind"`
	Global               types.Bool   `tfsdk:"global"`
	AgentEnabled         types.Bool   `tfsdk:"agent_enabled"`
	Overridable          types.Bool   `tfsdk:"overridable"`
	PolicyToolVersion    types.String `tfsdk:"policy_tool_version"`
	VCSRepo              types.Object `tfsdk:"vcs_repo"`
	PoliciesPath         types.String `tfsdk:"policies_path"`
	PolicyUpdatePatterns types.List   `tfsdk:"policy_update_patterns"`
	PolicyIDs            types.Set    `tfsdk:"policy_ids"`
	WorkspaceIDs         types.Set    `tfsdk:"workspace_ids"`
	VersionID            types.String `tfsdk:"version_id"`
}

// observe takes the server's values. Spellings survive.
func (s *settings) observe(set api.PolicySet) {
	s.Description = types.StringValue(set.Description)
	s.Kind = types.StringValue(set.Kind)
	s.Global = types.BoolValue(set.Global)
	s.AgentEnabled = types.BoolValue(set.AgentEnabled)
	s.Overridable = types.BoolValue(set.Overridable)
	s.PolicyToolVersion = tfkit.NullIfBlank(set.ToolVersion)
	s.VCSRepo = observedRepository(s.VCSRepo, set.Repository)
	if !tfkit.IsSet(s.PoliciesPath) || !runkit.SameDirectory(s.PoliciesPath.ValueString(), set.Path) {
		s.PoliciesPath = types.StringValue(set.Path)
	}
	s.PolicyUpdatePatterns = tfkit.StringList(set.UpdatePatterns)
	s.PolicyIDs = tfkit.StringSet(set.PolicyIDs)
	s.WorkspaceIDs = tfkit.StringSet(set.WorkspaceIDs)
	s.VersionID = tfkit.NullIfBlank(set.NewestVersionID)
}

type setModel struct {
	settings
	ID             types.String `tfsdk:"id"`
	Organization   types.String `tfsdk:"organization"`
	Name           types.String `tfsdk:"name"`
	SourceDir      types.String `tfsdk:"source_dir"`
	FollowSymlinks types.Bool   `tfsdk:"follow_symlinks"`
	Revision       types.String `tfsdk:"revision"`
	ContentHash    types.String `tfsdk:"content_hash"`
	AdoptExisting  types.Bool   `tfsdk:"adopt_existing"`
}

func (m setModel) label() string { return tfkit.Label("policy set", m.Name, m.ID) }

func (m setModel) code() runner.Code {
	return runner.Directory(m.SourceDir.ValueString(), m.FollowSymlinks.ValueBool())
}

// observed returns m with the server's values. A version cannot be downloaded, so any other than
// the one that was uploaded has no known hash, and the next plan uploads again.
func (m setModel) observed(set api.PolicySet) setModel {
	uploaded := m.VersionID
	m.observe(set)
	m.ID = types.StringValue(set.ID)
	m.Organization = tfkit.SameName(m.Organization, set.Organization)
	m.Name = types.StringValue(set.Name)
	if set.NewestVersionID == "" && tfkit.IsSet(m.ContentHash) {
		m.VersionID = uploaded // Versions are never deleted, so this reply just does not name them.
	}
	if !m.VersionID.Equal(uploaded) || set.CurrentVersionID != "" && set.CurrentVersionID != uploaded.ValueString() {
		m.ContentHash = types.StringNull()
	}
	return m
}

// changeFrom returns the settings to send so that prior becomes m.
func (m setModel) changeFrom(prior setModel) api.PolicySetChange {
	change := api.PolicySetChange{
		Name:        tfkit.ChangedString(m.Name, prior.Name),
		Description: tfkit.ChangedString(m.Description, prior.Description),
		Global:      tfkit.ChangedBool(m.Global, prior.Global),
	}
	if repo, before := repositoryOf(m.VCSRepo), repositoryOf(prior.VCSRepo); repo != nil {
		change.Path = tfkit.ChangedString(m.PoliciesPath, prior.PoliciesPath)
		change.UpdatePatterns = tfkit.ChangedStrings(m.PolicyUpdatePatterns, prior.PolicyUpdatePatterns)
		if before == nil || *repo != *before {
			change.Repository = repo
		}
		if before == nil && tfkit.IsSet(prior.ID) {
			// The server may remember these from an earlier connection.
			change.Path, change.UpdatePatterns = m.PoliciesPath.ValueStringPointer(), tfkit.Strings(m.PolicyUpdatePatterns)
		}
	}

	newVersion := tfkit.IsSet(m.PolicyToolVersion) && !m.PolicyToolVersion.Equal(prior.PolicyToolVersion)
	if tfkit.IsEmpty(change) && !newVersion && m.AgentEnabled.Equal(prior.AgentEnabled) && m.Overridable.Equal(prior.Overridable) {
		return change
	}
	// The documentation has an update reset these three when it leaves them out.
	if m.Kind.ValueString() == api.PolicyKindSentinel {
		change.AgentEnabled = m.AgentEnabled.ValueBoolPointer()
	}
	if m.AgentEnabled.ValueBool() {
		change.Overridable = m.Overridable.ValueBoolPointer()
		version := cmp.Or(m.PolicyToolVersion.ValueString(), prior.PolicyToolVersion.ValueString())
		if newVersion || version != "" && version != latestTool {
			change.ToolVersion = &version
		}
	}
	return change
}

// obstacles names the arguments that would give the set another kind of source, which only a new set can have.
func (m setModel) obstacles(config, prior setModel) (names []string) {
	hasPolicies, hasVersions := len(prior.PolicyIDs.Elements()) > 0, !prior.VCSRepo.IsNull() || !prior.VersionID.IsNull()
	if !prior.VCSRepo.IsNull() && !tfkit.IsSet(m.VCSRepo) || hasPolicies && !m.VCSRepo.IsNull() {
		names = append(names, "vcs_repo")
	}
	if hasPolicies && !m.SourceDir.IsNull() {
		names = append(names, "source_dir")
	}
	// Beside a folder or a repository, policy_ids can only turn out empty.
	mayList := len(config.PolicyIDs.Elements()) > 0 || config.PolicyIDs.IsUnknown() && !tfkit.IsSet(m.SourceDir) && !tfkit.IsSet(m.VCSRepo)
	if hasVersions && mayList {
		names = append(names, "policy_ids")
	}
	return names
}
