package sandbox_test

import (
	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var _ = registerTour((*fixture).tourVCS)

const privateKeyText = "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n-----END OPENSSH PRIVATE KEY-----\n"

func gitLabClient() tfe.OAuthClientCreateOptions {
	return tfe.OAuthClientCreateOptions{
		ServiceProvider: new(tfe.ServiceProviderGitlabEE), OAuthToken: new("personal-token"),
		HTTPURL: new("https://gitlab.sandbox.test"), APIURL: new("https://gitlab.sandbox.test/api/v4"),
	}
}

func (f *fixture) tourVCS() {
	api, ctx := f.api, f.t.Context()
	projects := []*tfe.Project{{ID: must(api.Projects.Create(ctx, org, tfe.ProjectCreateOptions{Name: "scoped"})).ID}}
	client := must(api.OAuthClients.Create(ctx, org, gitLabClient()))
	token := client.OAuthTokens[0].ID
	must(api.OAuthClients.Update(ctx, client.ID, tfe.OAuthClientUpdateOptions{Name: new("GitLab")}))
	check(api.OAuthClients.AddProjects(ctx, client.ID, tfe.OAuthClientAddProjectsOptions{Projects: projects}))
	must(api.OAuthTokens.Update(ctx, token, tfe.OAuthTokenUpdateOptions{PrivateSSHKey: new(privateKeyText)}))

	f.ScriptAllRuns(sandbox.RunScript{})
	f.AddRepository("acme/app", map[string]string{"main.tf": ""})
	w := f.connected("app", tfe.WorkspaceCreateOptions{QueueAllRuns: new(true), VCSRepo: &tfe.VCSRepoOptions{OAuthTokenID: &token}})
	f.get("organizations/sandbox/oauth-clients?include=oauth_tokens", "oauth-clients/"+client.ID+"?include=projects",
		"organizations/sandbox/oauth-tokens", "oauth-clients/"+client.ID+"/oauth-tokens", "oauth-tokens/"+token,
		"github-app/installations", "github-app/installation/"+f.GitHubAppInstallationID(),
		"workspaces/"+w.ID+"/configuration-versions?include=ingress_attributes",
		"runs/"+f.runsOf(w)[0].ID+"/configuration-version/download")

	check(api.OAuthClients.RemoveProjects(ctx, client.ID, tfe.OAuthClientRemoveProjectsOptions{Projects: projects}))
	check(api.OAuthTokens.Delete(ctx, token))
	check(api.OAuthClients.Delete(ctx, client.ID))
}

// connected returns a workspace of acme/app whose first fetch has ended.
func (f *fixture) connected(name string, options tfe.WorkspaceCreateOptions) *tfe.Workspace {
	if options.VCSRepo == nil {
		options.VCSRepo = &tfe.VCSRepoOptions{}
	}
	if options.VCSRepo.OAuthTokenID == nil {
		options.VCSRepo.OAuthTokenID = new(f.OAuthTokenID())
	}
	options.Name, options.VCSRepo.Identifier = &name, new("acme/app")
	w := must(f.api.Workspaces.Create(f.t.Context(), org, options))
	f.fetched(w)
	return w
}

// fetched waits for a workspace's newest fetch, and returns its configuration versions, newest first.
func (f *fixture) fetched(w *tfe.Workspace) (versions []*tfe.ConfigurationVersion) {
	options := &tfe.ConfigurationVersionListOptions{Include: []tfe.ConfigVerIncludeOpt{tfe.ConfigVerIngressAttributes}}
	f.eventually("the fetch", func() bool {
		versions = must(f.api.ConfigurationVersions.List(f.t.Context(), w.ID, options)).Items
		return versions[0].Status != tfe.ConfigurationPending && versions[0].Status != tfe.ConfigurationFetching
	})
	return versions
}

func (f *fixture) runsOf(w *tfe.Workspace) []*tfe.Run {
	return must(f.api.Runs.List(f.t.Context(), w.ID, nil)).Items
}
