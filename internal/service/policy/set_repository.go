package policy

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func repositoryAttribute() schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional: true,
		MarkdownDescription: "Repository from which the set takes its policies. The apply waits for the first fetch, and warns if it fails. " +
			"Removing it replaces the resource. Defaults to none.",
		Attributes: map[string]schema.Attribute{
			"identifier": tfkit.RequiredString("The repository, such as `acme/policies`.", tfkit.NotBlank()),
			"branch":     tfkit.Text("Branch to follow; blank means the repository's default."),
			"oauth_token_id": tfkit.OptionalString("The VCS connection. Set exactly one of this and `github_app_installation_id`.",
				tfkit.IDOrBlank("")),
			"github_app_installation_id": tfkit.OptionalString("The GitHub App installation. Defaults to none.", tfkit.IDOrBlank("")),
			"ingress_submodules":         tfkit.Bool("Fetch submodules too.", false),
		},
	}
}

var repositoryTypes = map[string]attr.Type{
	"identifier": types.StringType, "branch": types.StringType, "ingress_submodules": types.BoolType,
	"oauth_token_id": types.StringType, "github_app_installation_id": types.StringType,
}

// repositoryText is null if there is no known repository.
func repositoryText(repo types.Object, name string) types.String {
	text, _ := repo.Attributes()[name].(types.String)
	return text
}

func repositoryOf(repo types.Object) *api.VCSRepo {
	if !tfkit.IsSet(repo) {
		return nil
	}
	submodules, _ := repo.Attributes()["ingress_submodules"].(types.Bool)
	return &api.VCSRepo{
		Identifier:              repositoryText(repo, "identifier").ValueString(),
		Branch:                  repositoryText(repo, "branch").ValueString(),
		OAuthTokenID:            repositoryText(repo, "oauth_token_id").ValueString(),
		GitHubAppInstallationID: repositoryText(repo, "github_app_installation_id").ValueString(),
		IngressSubmodules:       submodules.ValueBool(),
	}
}

func observedRepository(prior types.Object, repo *api.VCSRepo) types.Object {
	if repo == nil {
		return types.ObjectNull(repositoryTypes)
	}
	priorToken, tokenID := repositoryText(prior, "oauth_token_id"), repo.OAuthTokenID
	if repo.GitHubAppInstallationID != "" && priorToken.ValueString() == "" {
		tokenID = "" // Only one may be configured, whatever else the server remembers.
	}
	return types.ObjectValueMust(repositoryTypes, map[string]attr.Value{
		"identifier":                 tfkit.SameName(repositoryText(prior, "identifier"), repo.Identifier),
		"branch":                     types.StringValue(repo.Branch),
		"oauth_token_id":             tfkit.KeepBlank(priorToken, tokenID),
		"github_app_installation_id": tfkit.KeepBlank(repositoryText(prior, "github_app_installation_id"), repo.GitHubAppInstallationID),
		"ingress_submodules":         types.BoolValue(repo.IngressSubmodules),
	})
}

func validateRepository(config setModel, diags *diag.Diagnostics) {
	const needsRepository = "It applies only to a set that has vcs_repo."
	refuseIf(config.VCSRepo.IsNull() && config.PoliciesPath.ValueString() != "", diags, "policies_path", needsRepository)
	refuseIf(config.VCSRepo.IsNull() && len(config.PolicyUpdatePatterns.Elements()) > 0, diags, "policy_update_patterns", needsRepository)

	token, app := repositoryText(config.VCSRepo, "oauth_token_id"), repositoryText(config.VCSRepo, "github_app_installation_id")
	refuseIf(tfkit.IsSet(config.VCSRepo) && tfkit.FullyKnown(token, app) && (token.ValueString() == "") == (app.ValueString() == ""),
		diags, "vcs_repo", "Set exactly one of oauth_token_id and github_app_installation_id.")
}
