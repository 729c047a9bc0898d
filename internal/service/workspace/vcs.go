package workspace

import (
	"cmp"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func vcsRepoAttribute() schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional:            true,
		MarkdownDescription: "Repository from which the workspace takes its code. Defaults to none.",
		Attributes: map[string]schema.Attribute{
			"identifier": tfkit.RequiredString("The repository, such as `acme/network`.", notBlank),
			"branch":     tfkit.Text("Branch to follow; blank means the repository's default."),
			"oauth_token_id": tfkit.OptionalString("The VCS connection. Set exactly one of this and `github_app_installation_id`. Defaults to none.",
				tfkit.IDOrBlank("")),
			"github_app_installation_id": tfkit.OptionalString("The GitHub App installation. Defaults to none.", tfkit.IDOrBlank("")),
			"ingress_submodules":         tfkit.Bool("Fetch submodules too.", false),
			"tags_regex":                 tfkit.Text("Queue runs for the Git tags that match, instead of for pushes."),
		},
	}
}

var vcsRepoTypes = map[string]attr.Type{
	"identifier": types.StringType, "branch": types.StringType, "tags_regex": types.StringType,
	"oauth_token_id": types.StringType, "github_app_installation_id": types.StringType,
	"ingress_submodules": types.BoolType,
}

// vcsText reads one string of vcs_repo: null if there is no repository, unknown if that is unknown.
func (m model) vcsText(name string) types.String {
	if m.VCSRepo.IsUnknown() {
		return types.StringUnknown()
	}
	text, _ := m.VCSRepo.Attributes()[name].(types.String)
	return text
}

func (m model) ingressSubmodules() types.Bool {
	enabled, _ := m.VCSRepo.Attributes()["ingress_submodules"].(types.Bool)
	return enabled
}

func (m model) observedVCSRepo(repo *api.VCSRepo) types.Object {
	if repo == nil || repo.Identifier == "" {
		return types.ObjectNull(vcsRepoTypes)
	}
	oauthTokenID := repo.OAuthTokenID
	if repo.GitHubAppInstallationID != "" && m.vcsText("oauth_token_id").ValueString() == "" {
		oauthTokenID = "" // Only one may be configured, whatever else the server remembers.
	}
	return types.ObjectValueMust(vcsRepoTypes, map[string]attr.Value{
		"identifier":                 tfkit.SameName(m.vcsText("identifier"), repo.Identifier),
		"branch":                     types.StringValue(repo.Branch),
		"oauth_token_id":             tfkit.KeepBlank(m.vcsText("oauth_token_id"), oauthTokenID),
		"github_app_installation_id": tfkit.KeepBlank(m.vcsText("github_app_installation_id"), repo.GitHubAppInstallationID),
		"ingress_submodules":         types.BoolValue(repo.IngressSubmodules),
		"tags_regex":                 types.StringValue(repo.TagsRegex),
	})
}

func (m model) vcsChangeFrom(prior model) (none api.Nullable[api.VCSRepoChange]) {
	if m.VCSRepo.IsNull() {
		if prior.VCSRepo.IsNull() {
			return none
		}
		return api.SetOrClear[api.VCSRepoChange](nil)
	}
	if !m.vcsText("oauth_token_id").Equal(prior.vcsText("oauth_token_id")) && prior.vcsText("oauth_token_id").ValueString() != "" {
		// The old connection may be deleted by now, and with it all that the server knew of the repository.
		return api.SetOrClear(m.wholeVCSRepo(prior))
	}
	changed := func(name string) *string { return tfkit.ChangedString(m.vcsText(name), prior.vcsText(name)) }
	// The server refuses a blank connection ID; naming the other kind replaces it.
	connection := func(name string) *string {
		if m.vcsText(name).ValueString() == "" {
			return nil
		}
		return changed(name)
	}
	change := api.VCSRepoChange{
		Identifier:              changed("identifier"),
		Branch:                  changed("branch"),
		TagsRegex:               changed("tags_regex"),
		OAuthTokenID:            connection("oauth_token_id"),
		GitHubAppInstallationID: connection("github_app_installation_id"),
		IngressSubmodules:       tfkit.ChangedBool(m.ingressSubmodules(), prior.ingressSubmodules()),
	}
	if tfkit.IsEmpty(change) {
		return none
	}
	return api.SetOrClear(&change)
}

// wholeVCSRepo sends every setting that is set, and clears those that were.
func (m model) wholeVCSRepo(prior model) *api.VCSRepoChange {
	given := func(name string) *string { return tfkit.ChangedString(m.vcsText(name), types.StringNull()) }
	givenOrCleared := func(name string) *string {
		return cmp.Or(given(name), tfkit.ChangedString(m.vcsText(name), prior.vcsText(name)))
	}
	return &api.VCSRepoChange{
		Identifier: given("identifier"), Branch: givenOrCleared("branch"), TagsRegex: givenOrCleared("tags_regex"),
		OAuthTokenID: given("oauth_token_id"), GitHubAppInstallationID: given("github_app_installation_id"),
		IngressSubmodules: m.ingressSubmodules().ValueBoolPointer(),
	}
}
