package registry

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type moduleModel struct {
	entry
	Provider            types.String `tfsdk:"module_provider"`
	VCSRepo             types.Object `tfsdk:"vcs_repo"`
	TestConfig          types.Object `tfsdk:"test_config"`
	InitialVersion      types.String `tfsdk:"initial_version"`
	PublishingMechanism types.String `tfsdk:"publishing_mechanism"`
	Source              types.String `tfsdk:"source"`
	AdoptExisting       types.Bool   `tfsdk:"adopt_existing"`
}

func (m moduleModel) label() string {
	if !tfkit.IsSet(m.Name) {
		return tfkit.Label("registry module", m.Name, m.ID)
	}
	return fmt.Sprintf("registry module %q", m.Name.ValueString()+"/"+m.Provider.ValueString())
}

func (m moduleModel) known() api.RegistryEntry {
	known := m.entry.known()
	known.Provider = m.Provider.ValueString()
	return known
}

func (m moduleModel) settings() api.ModuleSettings {
	r, tests := m.repository(), m.tests()
	settings := api.ModuleSettings{Tests: api.ModuleTests{
		Enabled: tests.Enabled.ValueBool(), ExecutionMode: tests.Mode.ValueString(), AgentPoolID: tests.PoolID.ValueString(),
	}}
	if tfkit.IsSet(m.VCSRepo) {
		settings.Repository = &api.ModuleRepository{
			Identifier: r.Identifier.ValueString(), DisplayIdentifier: r.DisplayIdentifier.ValueString(),
			OAuthTokenID: r.OAuthTokenID.ValueString(), GitHubAppInstallationID: r.InstallationID.ValueString(),
			Branch: r.Branch.ValueString(), SourceDirectory: r.SourceDirectory.ValueString(), TagPrefix: r.TagPrefix.ValueString(),
		}
	}
	return settings
}

// observed returns m with the server's values. Client-side settings and spellings survive.
func (m moduleModel) observed(client *api.Client, module api.RegistryModule) moduleModel {
	m.entry = m.entry.observed(module.RegistryEntry)
	m.Provider = tfkit.SameName(m.Provider, module.Provider)
	m.PublishingMechanism = types.StringValue(module.PublishingMechanism)
	m.Source = types.StringValue(client.ModuleSource(module.RegistryAddress))
	return m.withSettings(module.Settings())
}

func (m moduleModel) withSettings(settings api.ModuleSettings) moduleModel {
	m.TestConfig = m.tests().observed(settings.Tests).object()
	switch r := m.repository(); {
	case settings.Repository != nil:
		m.VCSRepo = r.observed(*settings.Repository).object()
	case tfkit.IsSet(m.VCSRepo):
		// Its connection was deleted. With the rest kept, the plan connects it again, where a new vcs_repo would replace it.
		r.OAuthTokenID, r.InstallationID = types.StringNull(), types.StringNull()
		m.VCSRepo = r.object()
	}
	return m
}

// field reads one attribute of an object. It is null if the object is null or unknown.
func field[V attr.Value](object types.Object, name string) V {
	value, _ := object.Attributes()[name].(V)
	return value
}

// objectOf takes an object's type from its values.
func objectOf(values map[string]attr.Value) types.Object {
	kinds := make(map[string]attr.Type, len(values))
	for name, value := range values {
		kinds[name] = value.Type(context.Background())
	}
	return types.ObjectValueMust(kinds, values)
}

type repositoryModel struct {
	Identifier, DisplayIdentifier, OAuthTokenID, InstallationID, Branch, SourceDirectory, TagPrefix types.String
	Tags                                                                                            types.Bool
}

func (m moduleModel) repository() repositoryModel {
	text := func(name string) types.String { return field[types.String](m.VCSRepo, name) }
	return repositoryModel{
		Identifier: text("identifier"), DisplayIdentifier: text("display_identifier"),
		OAuthTokenID: text("oauth_token_id"), InstallationID: text("github_app_installation_id"),
		Branch: text("branch"), SourceDirectory: text("source_directory"), TagPrefix: text("tag_prefix"),
		Tags: field[types.Bool](m.VCSRepo, "tags"),
	}
}

func (r repositoryModel) object() types.Object {
	return objectOf(map[string]attr.Value{
		"identifier": r.Identifier, "display_identifier": r.DisplayIdentifier,
		"oauth_token_id": r.OAuthTokenID, "github_app_installation_id": r.InstallationID,
		"branch": r.Branch, "source_directory": r.SourceDirectory, "tag_prefix": r.TagPrefix, "tags": r.Tags,
	})
}

func (r repositoryModel) connected() bool {
	return r.OAuthTokenID.ValueString() != "" || r.InstallationID.ValueString() != ""
}

func (r repositoryModel) observed(found api.ModuleRepository) repositoryModel {
	// Only one kind of connection may be configured, whatever else the server remembers.
	if found.OAuthTokenID != "" && r.OAuthTokenID.ValueString() != "" {
		found.GitHubAppInstallationID = ""
	} else if found.GitHubAppInstallationID != "" {
		found.OAuthTokenID = ""
	}
	return repositoryModel{
		Identifier:        tfkit.SameName(r.Identifier, found.Identifier),
		DisplayIdentifier: tfkit.SameName(r.DisplayIdentifier, found.DisplayIdentifier),
		OAuthTokenID:      tfkit.KeepBlank(r.OAuthTokenID, found.OAuthTokenID),
		InstallationID:    tfkit.KeepBlank(r.InstallationID, found.GitHubAppInstallationID),
		Branch:            types.StringValue(found.Branch),
		SourceDirectory:   types.StringValue(found.SourceDirectory),
		TagPrefix:         types.StringValue(found.TagPrefix),
		Tags:              types.BoolValue(found.Branch == ""),
	}
}

type testsModel struct {
	Enabled      types.Bool
	Mode, PoolID types.String
}

func (m moduleModel) tests() testsModel {
	return testsModel{
		field[types.Bool](m.TestConfig, "tests_enabled"),
		field[types.String](m.TestConfig, "agent_execution_mode"), field[types.String](m.TestConfig, "agent_pool_id"),
	}
}

func (t testsModel) object() types.Object {
	return objectOf(map[string]attr.Value{"tests_enabled": t.Enabled, "agent_execution_mode": t.Mode, "agent_pool_id": t.PoolID})
}

func (t testsModel) observed(found api.ModuleTests) testsModel {
	return testsModel{types.BoolValue(found.Enabled), types.StringValue(found.ExecutionMode), tfkit.KeepBlank(t.PoolID, found.AgentPoolID)}
}
