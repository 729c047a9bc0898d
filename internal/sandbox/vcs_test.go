package sandbox_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
)

func TestOAuthClientValidation(t *testing.T) {
	f := start(t, sandbox.Options{})
	const path, urls = "organizations/sandbox/oauth-clients", `"http-url":"https://vcs.test","api-url":"https://vcs.test/api",`
	for _, tc := range []struct {
		attributes string
		status     int
		text       string
	}{
		{urls + `"service-provider":"svn","oauth-token-string":"t"`, 422, "not included in the list"},
		{`"service-provider":"github","oauth-token-string":"t","http-url":"vcs.test"`, 422, "Http url must be"},
		{urls + `"service-provider":"github"`, 422, "Oauth token string can't be blank"},
		{urls + `"service-provider":"ado_server","oauth-token-string":"t"`, 422, "Private key can't be blank"},
		{urls + `"service-provider":"bitbucket_data_center","key":""`, 422, "Consumer Key"},
		{urls + `"service-provider":"bitbucket_data_center","key":"k","secret":"s"`, 422, "Rsa public key can't be blank"},
		{urls + `"service-provider":"bitbucket_data_center","key":"k","secret":"s","rsa-public-key":"p"`, 201, `"oauth-tokens":{"data":[]`},
		{urls + `"service-provider":"bitbucket_hosted","key":"k","secret":"s"`, 201, `"oauth-tokens":{"data":[]`},
		{urls + `"service-provider":"gitlab_hosted","oauth-token-string":"t"`, 201, `"name":null`},
	} {
		f.expect("POST", path, document("oauth-clients", tc.attributes), tc.status, tc.text)
	}
	_, whole := f.send("GET", path, "")
	equal(t, "paged without being asked", strings.Contains(whole, "pagination"), false)
	f.expect("GET", path+"?page[size]=1", "", 200, `"total-count":4`)
}

func TestOAuthClientUpdates(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	pool := must(f.api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("private")}))
	options := gitLabClient()
	options.AgentPool, options.Projects = &tfe.AgentPool{ID: pool.ID}, []*tfe.Project{{ID: "prj-unknown"}}
	client := must(f.api.OAuthClients.Create(ctx, org, options))
	equal(t, "the pool is kept and an unknown project dropped", client.AgentPool.ID == pool.ID && len(client.Projects) == 0, true)

	_, err := f.api.OAuthClients.Update(ctx, client.ID, tfe.OAuthClientUpdateOptions{Name: new("new"), AgentPool: &tfe.AgentPool{ID: "x"}})
	refused(t, err, "agent pool does not exist")
	rotated := must(f.api.OAuthClients.Update(ctx, client.ID, tfe.OAuthClientUpdateOptions{OAuthToken: new("rotated-token")}))
	equal(t, "name and pool unchanged", rotated.Name == nil && rotated.AgentPool != nil, true)
	equal(t, "token", rotated.OAuthTokens[0].ID, client.OAuthTokens[0].ID)
	check(f.api.AgentPools.Delete(ctx, pool.ID))
	f.expect("GET", "oauth-clients/"+client.ID, "", 200, `"agent-pool":{"data":null}`)

	token := "oauth-tokens/" + client.OAuthTokens[0].ID
	f.expect("PATCH", token, document("oauth-tokens", `"ssh-key":"text"`), 422, "Ssh key is invalid")
	f.expect("PATCH", token, document("oauth-tokens", fmt.Sprintf(`"ssh-key":%q`, privateKeyText)), 200, `"has-ssh-key":true`)
	_, reply := f.send("GET", "oauth-clients/"+client.ID+"?include=oauth_tokens", "")
	equal(t, "a secret is shown", strings.Contains(reply, "rotated-token") || strings.Contains(reply, "PRIVATE KEY"), false)
}

func connectApp(name, connection, id string) string {
	return document("workspaces", fmt.Sprintf(`"name":%q,"vcs-repo":{"identifier":"acme/app",%q:%q}`, name, connection, id))
}

func TestAConnectionServesOnlyItsOrganizationAndProjects(t *testing.T) {
	f, ctx := start(t, sandbox.Options{Organizations: []string{org, "other"}}), t.Context()
	f.AddRepository("acme/app", nil)
	f.expect("POST", "organizations/other/workspaces", connectApp("app", "oauth-token-id", f.OAuthTokenID()), 422, "connection not found")
	own := must(f.api.OAuthTokens.List(ctx, "other", nil)).Items[0].ID
	f.expect("POST", "organizations/other/workspaces", connectApp("app", "oauth-token-id", own), 201, "")

	project := &tfe.Project{ID: must(f.api.Projects.Create(ctx, org, tfe.ProjectCreateOptions{Name: "scoped"})).ID}
	options := gitLabClient()
	options.OrganizationScoped, options.Projects = new(false), []*tfe.Project{project}
	client := must(f.api.OAuthClients.Create(ctx, org, options))
	token := client.OAuthTokens[0].ID
	f.expect("POST", "organizations/sandbox/workspaces", connectApp("app", "oauth-token-id", token), 422, "not available to this project")
	w := f.connected("app", tfe.WorkspaceCreateOptions{Project: project, VCSRepo: &tfe.VCSRepoOptions{OAuthTokenID: &token}})
	equal(t, "provider", w.VCSRepo.ServiceProvider+" "+string(f.fetched(w)[0].Source), "gitlab_enterprise_edition gitlab")
	_, err := f.api.Workspaces.UpdateByID(ctx, w.ID, tfe.WorkspaceUpdateOptions{Project: f.workspace("elsewhere").Project})
	refused(t, err, "not available to this project")

	check(f.api.Workspaces.DeleteByID(ctx, w.ID))
	check(f.api.Projects.Delete(ctx, project.ID))
	f.expect("GET", "oauth-clients/"+client.ID, "", 200, `"projects":{"data":[]}`)
	check(f.api.Organizations.Delete(ctx, "other"))
	f.expect("GET", "oauth-tokens/"+own, "", 404, "")
}

func TestDeletingAConnectionDisconnectsItsWorkspaces(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	f.AddRepository("acme/app", nil)
	client := must(f.api.OAuthClients.Create(ctx, org, gitLabClient()))
	first := f.connected("first", tfe.WorkspaceCreateOptions{})
	second := f.connected("second", tfe.WorkspaceCreateOptions{VCSRepo: &tfe.VCSRepoOptions{OAuthTokenID: &client.OAuthTokens[0].ID}})
	check(f.api.OAuthClients.Delete(ctx, client.ID))
	f.expect("GET", "workspaces/"+second.ID, "", 200, `"vcs-repo":null`)
	f.expect("GET", "workspaces/"+first.ID, "", 200, `"identifier":"acme/app"`)
	check(f.api.OAuthTokens.Delete(ctx, f.OAuthTokenID()))
	f.expect("GET", "workspaces/"+first.ID, "", 200, `"vcs-repo":null`)
}

func TestTheGitHubAppNeedsAPerson(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	f.AddRepository("acme/app", nil)
	f.expect("GET", "github-app/installations?filter[name]=sandbox&filter[installation_id]=1", "", 200, f.GitHubAppInstallationID())
	f.expect("GET", "github-app/installations?filter[name]=other", "", 200, `"data":[]`)
	f.expect("GET", "github-app/installation/ghain-unknown", "", 404, "")

	machine := f.client(f.NewToken(sandbox.OrganizationToken))
	_, err := machine.GHAInstallations.List(ctx, nil)
	refused(t, err, "not found")
	repo := &tfe.VCSRepoOptions{Identifier: new("acme/app"), GHAInstallationID: new(f.GitHubAppInstallationID())}
	_, err = machine.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{Name: new("app"), VCSRepo: repo})
	refused(t, err, "isn't accessible")
	must(f.api.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{Name: new("app"), VCSRepo: repo}))
	must(machine.Workspaces.Update(ctx, org, "app", tfe.WorkspaceUpdateOptions{Description: new("the same connection"), VCSRepo: repo}))
}

func TestAnyRepository(t *testing.T) {
	f := start(t, sandbox.Options{AnyRepository: true})
	for _, connection := range []string{"oauth-token-id", "github-app-installation-id"} {
		f.expect("POST", "organizations/sandbox/workspaces", connectApp(connection, connection, "real-id"), 201, "real-id")
		equal(t, "status", f.fetched(must(f.api.Workspaces.Read(t.Context(), org, connection)))[0].Status, tfe.ConfigurationUploaded)
	}
	f.expect("GET", "github-app/installation/real-id", "", 200, "real-id")
	f.expect("POST", "organizations/sandbox/workspaces", connectApp("app", "oauth-token-id", ""), 422, "exactly one")
}

func TestRightsOnConnectionsAndSSHKeys(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w, newKey := f.workspace("app"), tfe.SSHKeyCreateOptions{Name: new("deploy"), Value: new(privateKeyText)}
	key, client := must(f.api.SSHKeys.Create(ctx, org, newKey)), must(f.api.OAuthClients.Create(ctx, org, gitLabClient()))
	token := client.OAuthTokens[0].ID
	failure := func(_ any, err error) error { return err }
	for _, tc := range []struct {
		name                   string
		access                 tfe.AccessType
		manages, reads, writes bool
	}{
		{"writers", tfe.AccessWrite, false, false, false},
		{"admins", tfe.AccessAdmin, false, true, false},
		{"managers", tfe.AccessRead, true, true, true},
	} {
		team := must(f.api.Teams.Create(ctx, org, tfe.TeamCreateOptions{
			Name: &tc.name, OrganizationAccess: &tfe.OrganizationAccessOptions{ManageVCSSettings: &tc.manages},
		}))
		must(f.api.TeamAccess.Add(ctx, tfe.TeamAccessAddOptions{
			Access: &tc.access, Team: &tfe.Team{ID: team.ID}, Workspace: &tfe.Workspace{ID: w.ID},
		}))
		api := f.client(must(f.api.TeamTokens.Create(ctx, team.ID)).Token)
		expect := func(what string, allowed bool, errs ...error) {
			for i, err := range errs {
				if allowed && err != nil || !allowed && !errors.Is(err, tfe.ErrResourceNotFound) {
					t.Errorf("%s, %s %d: got %v", tc.name, what, i, err)
				}
			}
		}
		expect("read", tc.reads,
			failure(api.SSHKeys.List(ctx, org, nil)), failure(api.SSHKeys.Read(ctx, key.ID)),
			failure(api.OAuthClients.List(ctx, org, nil)), failure(api.OAuthClients.Read(ctx, client.ID)),
			failure(api.OAuthTokens.List(ctx, org, nil)), failure(api.OAuthTokens.Read(ctx, token)))
		expect("write", tc.writes,
			failure(api.SSHKeys.Create(ctx, org, newKey)), failure(api.OAuthClients.Create(ctx, org, gitLabClient())),
			failure(api.OAuthClients.Update(ctx, client.ID, tfe.OAuthClientUpdateOptions{})),
			failure(api.OAuthTokens.Update(ctx, token, tfe.OAuthTokenUpdateOptions{})),
			api.SSHKeys.Delete(ctx, key.ID), api.OAuthTokens.Delete(ctx, token), api.OAuthClients.Delete(ctx, client.ID))
	}
}

func TestAConfigurationVersionsLife(t *testing.T) {
	f, ctx := start(t, sandbox.Options{ProcessingDelay: 5 * time.Millisecond}), t.Context()
	f.ScriptAllRuns(sandbox.RunScript{})
	w := f.workspace("app")
	cv := must(f.api.ConfigurationVersions.Create(ctx, w.ID, tfe.ConfigurationVersionCreateOptions{}))
	equal(t, "current before its upload", must(f.api.Workspaces.ReadByID(ctx, w.ID)).CurrentConfigurationVersion.ID, cv.ID)
	discard := "configuration-versions/" + cv.ID + "/actions/archive"
	f.expect("POST", discard, "", 409, "because it is pending")

	for _, content := range []string{"# first", "# second"} {
		check(f.api.ConfigurationVersions.UploadTarGzip(ctx, cv.UploadURL, archive(map[string]string{"main.tf": content})))
		f.fetched(w)
	}
	equal(t, "content", must(engine.ReadArchive(must(f.api.ConfigurationVersions.Download(ctx, cv.ID))))["main.tf"], "# second")
	f.expect("POST", discard, "", 409, `"transition not allowed","detail":"The configuration could not be archived because it is current"`)
	f.upload(w, archive(nil))
	equal(t, "runs after two uploads to one version", len(f.runsOf(w)), 1)
}
