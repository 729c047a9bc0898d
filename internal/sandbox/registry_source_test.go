package sandbox_test

import (
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func (c checkout) commitOutput(name, file string) string {
	return c.commit("Add an output\noutput \""+name+"\" { value = 1 }\n", file)
}

func (f *fixture) firstOutput(id tfe.RegistryModuleID, version string) string {
	return must(f.api.RegistryModules.ReadTerraformRegistryModule(f.t.Context(), id, version)).Root.Outputs[0].Name
}

func TestTagsPublishVersions(t *testing.T) {
	t.Parallel()
	f, repo := start(t, sandbox.Options{}), newCheckout(t)
	repo.commitOutput("root", "main.tf")
	repo.commitOutput("nested", "dns/main.tf")
	repo.git("tag", "v1.0.0")
	repo.git("tag", "nightly")
	check(f.AddGitRepository("acme/terraform-aws-net", string(repo)))
	must(f.connectModule("acme/terraform-aws-net", tfe.RegistryModuleVCSRepoOptions{}))
	f.expect("POST", modulesPath+"/vcs", document("registry-modules", `"name":"dns","provider":"aws","vcs-repo":{"identifier":
		"acme/terraform-aws-net","oauth-token-id":"`+f.OAuthTokenID()+`","source-directory":"dns","tag-prefix":"dns-"}`), 201, "git_tag")
	dns := tfe.NewPrivateRegistryModuleID(org, "dns", "aws")
	f.moduleVersions(netID, "setup_complete 1.0.0:ok")
	f.moduleVersions(dns, "no_version_tags")

	repo.git("tag", "1.1.0")
	repo.git("tag", "dns-v3.0.0")
	f.NoticePushes()
	f.moduleVersions(netID, "setup_complete 1.1.0:ok 1.0.0:ok")
	f.moduleVersions(dns, "setup_complete 3.0.0:ok")
	equal(t, "code", f.firstOutput(netID, "1.1.0")+" "+f.firstOutput(dns, "3.0.0"), "root nested")
	f.expect("POST", netPath+"/versions", document("registry-module-versions", `"version":"2.0.0"`), 422, "new tag")

	check(f.api.OAuthTokens.Delete(t.Context(), f.OAuthTokenID()))
	_, module := f.send("GET", netPath, "")
	equal(t, "still connected", strings.Contains(module, "vcs-repo"), false)
	f.moduleVersions(netID, "setup_complete 1.1.0:ok 1.0.0:ok")
}

func TestABranchPublishesOnRequest(t *testing.T) {
	t.Parallel()
	f, repo, ctx := start(t, sandbox.Options{}), newCheckout(t), t.Context()
	first := repo.commitOutput("first", "main.tf")
	check(f.AddGitRepository("acme/terraform-aws-net", string(repo)))
	check(f.AddGitRepository("acme/net", string(repo)))
	on := func(branch string) tfe.RegistryModuleVCSRepoOptions {
		return tfe.RegistryModuleVCSRepoOptions{Branch: &branch, OrganizationName: new(org)}
	}
	_, err := f.connectModule("acme/net", on("trunk"))
	refused(t, err, "Name and provider are required")
	_, err = f.connectModule("acme/terraform-aws-net", on("absent"))
	refused(t, err, "no such branch")
	must(f.connectModule("acme/terraform-aws-net", on("trunk")))
	f.moduleVersions(netID, "setup_complete 0.0.0:ok")

	repo.commitOutput("second", "main.tf")
	repo.git("tag", "v4.0.0")
	f.NoticePushes()
	for version, commit := range map[string]string{"1.0.0": first, "2.0.0": "", "3.0.0": strings.Repeat("0", 40)} {
		must(f.api.RegistryModules.CreateVersion(ctx, netID, tfe.RegistryModuleCreateVersionOptions{Version: &version, CommitSHA: &commit}))
	}
	f.moduleVersions(netID, "setup_complete 3.0.0:clone_failed 2.0.0:ok 1.0.0:ok 0.0.0:ok")
	equal(t, "code", f.firstOutput(netID, "1.0.0")+" "+f.firstOutput(netID, "2.0.0"), "first second")

	pool := must(f.api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("testers")}))
	onAgents := `"test-config":{"tests-enabled":true,"agent-execution-mode":"agent"`
	f.expect("PATCH", netPath, document("registry-modules", onAgents+`}`), 422, "Agent pool")
	f.expect("PATCH", netPath, document("registry-modules", onAgents+`,"agent-pool-id":"`+pool.ID+`"}`), 200, pool.ID)
	check(f.api.AgentPools.Delete(ctx, pool.ID))
	f.expect("GET", netPath, "", 200, `"agent-pool-id":null`)
	_, err = f.api.TestVariables.Create(ctx, netID, tfe.VariableCreateOptions{Key: new("size"), Category: new(tfe.CategoryTerraform)})
	refused(t, err, "Category")

	f.expect("PATCH", netPath, document("registry-modules", `"vcs-repo":{"tags":true}`), 200, `"tests-enabled":false`)
	f.moduleVersions(netID, "setup_complete 4.0.0:ok 3.0.0:clone_failed 2.0.0:ok 1.0.0:ok 0.0.0:ok")
}
