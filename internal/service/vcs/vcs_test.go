package vcs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	typeName = "hcptf_oauth_client"
	address  = typeName + ".test"
	github   = `
		service_provider = "github"
		http_url         = "https://github.com"
		api_url          = "https://api.github.com"
	`
)

func connection(label, arguments string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n%s\n}\n", typeName, label, github, arguments)
}

func connect(env *acctest.Env, name, tokenID string) (path string) {
	env.Sandbox.AddRepository("acme/app", map[string]string{"main.tf": ""})
	return "workspaces/" + env.API.Create(env.API.In("workspaces"), "workspaces",
		fmt.Sprintf(`{"name":%q,"vcs-repo":{"identifier":"acme/app","oauth-token-id":%q}}`, name, tokenID)).ID()
}

func TestRotationAndANewLabelDisconnectNothing(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(connection("test", `oauth_token = "first-token"`)).TryApply().OK()
	id, tokenID := cli.ID(address), cli.Attribute(address, "oauth_token_id")
	workspace := connect(env, "app", tokenID)

	rotated := fmt.Sprintf("oauth_token_wo = \"second-token\"\n oauth_token_wo_version = 1\n key = \"id\"\n secret = \"shh\"\n"+
		"private_key = %q", acctest.ExamplePrivateKey("submodules"))
	env.Sandbox.ResetRequests()
	cli.Write(connection("test", rotated)).TryApply().OK().Planned(map[string]string{address: "update"})
	acctest.Equal(t, "the token was sent", strings.Contains(strings.Join(env.Writes(), ""), `"oauth-token-string":"second-token"`), true)
	acctest.Equal(t, "the token is in state", strings.Contains(cli.ReadFile("terraform.tfstate"), "second-token"), false)
	env.API.Expect("oauth-tokens/"+tokenID, map[string]string{"attributes.has-ssh-key": "true"})

	moved := cli.Write(connection("other", rotated)).TryApply().OK().Says("looks like a move")
	acctest.Equal(t, "a warning of disconnection", strings.Contains(moved.Output, "isconnect"), false)
	acctest.Equal(t, "the ID", cli.ID(typeName+".other"), id)
	env.ExpectNoWrites(func() {
		cli.Write(strings.Replace(connection("other", ""), "api.github.com", "api.github.com/", 1)).TryApply().OK()
	})
	env.API.Expect(workspace, map[string]string{"attributes.vcs-repo.oauth-token-id": tokenID})
	env.ExpectConformance()
}

func TestPlanNamesWhatLosesItsRepository(t *testing.T) {
	env := acctest.NewSandbox(t)
	connect(env, "bystander", env.Sandbox.OAuthTokenID())
	cli, config := env.CLI(), connection("test", `oauth_token = "example"`)+`
		resource "hcptf_workspace" "managed" {
		  name     = "managed"
		  vcs_repo = { identifier = "acme/app", branch = "next", oauth_token_id = hcptf_oauth_client.test.oauth_token_id }
		}`
	cli.Write(config).TryApply().OK()
	tokenID := cli.Attribute(address, "oauth_token_id")
	connect(env, "outside", tokenID)
	env.Sandbox.AddRepository("acme/terraform-aws-vpc", map[string]string{"main.tf": ""})
	repository := fmt.Sprintf(`"vcs-repo":{"identifier":"acme/terraform-aws-vpc","display-identifier":"acme/terraform-aws-vpc",
		"oauth-token-id":%q}`, tokenID)
	env.API.Create(env.API.In("policy-sets"), "policy-sets", `{"name":"rules",`+repository+"}")
	env.API.Create(env.API.In("registry-modules/vcs"), "registry-modules", "{"+repository+"}")

	cli.Plan("-destroy").OK().Says("Deleting VCS connection .* workspaces: managed, outside policy sets: rules registry modules: vpc/aws")

	env.Sandbox.Inject(sandbox.Fault{Path: "/policy-sets$", Status: http.StatusNotFound})
	cli.Apply(strings.Replace(config, "api.github.com", "api.example.com", 1)).
		Says("Replacing VCS connection .* managed, outside .* any policy sets that use it", "Disconnected what used")
	env.API.Expect("workspaces/"+cli.ID("hcptf_workspace.managed"),
		map[string]string{"attributes.vcs-repo.oauth-token-id": cli.Attribute(address, "oauth_token_id")})
}

func TestFirstApplyAfterAnImportReplacesNothing(t *testing.T) {
	env := acctest.NewSandbox(t)
	id, tokenID := env.API.CreateOAuthClient("main")
	cli := env.CLI()
	cli.Apply(connection("test", fmt.Sprintf("name = \"main\"\n oauth_token = \"new\"\n key = \"id\"\n secret = \"shh\"\n private_key = %q",
		acctest.ExamplePrivateKey("key"))) + "import {\n to = hcptf_oauth_client.test\n id = \"sandbox/main\"\n}")
	acctest.Equal(t, "the IDs", cli.ID(address)+cli.Attribute(address, "oauth_token_id"), id+tokenID)
	acctest.Equal(t, "the number of updates", env.Count(http.MethodPatch, id), 1)
}

func TestAdoptionNeverGuesses(t *testing.T) {
	env := acctest.NewSandbox(t)
	for _, name := range []string{"", "twin", "twin"} {
		env.API.CreateOAuthClient(name)
	}
	env.ProviderArguments = "adopt_existing = true"
	env.ExpectNoWrites(func() {
		env.CLI().Write(connection("unnamed", `oauth_token = "a"`)+connection("twin", "name = \"twin\"\n oauth_token = \"b\"")).
			TryApply().Fails("without a name nothing shows", `oc-\w+ and oc-\w+ have the same name`)
	})
}

func TestApplicationHasNoTokenUntilItIsAuthorized(t *testing.T) {
	env := acctest.NewSandbox(t)
	const application = "key = \"id\"\n secret = \"shh\"\n"
	const output = `output "token" { value = hcptf_oauth_client.test.oauth_token_id }`
	cli := env.CLI()
	cli.Write(connection("test", application) + output).TryApply().OK()
	acctest.Equal(t, "the token's ID", cli.Output("token"), "")
	cli.Write(connection("test", application+`oauth_token = "example"`) + output).TryApply().OK()
	acctest.Equal(t, "the token's ID", cli.Output("token"), env.API.List("oauth-clients/" + cli.ID(address) + "/oauth-tokens")[0].ID())

	// Revoking and authorizing again gives the token another ID, which a server may also do when it is rotated.
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPatch, Times: 1, Hook: func(*http.Request) {
		env.API.Delete("oauth-tokens/" + cli.Output("token"))
	}})
	cli.Write(connection("test", application+`oauth_token = "rotated"`)+output).TryApply().OK().Says("has another ID", "Apply again")
	acctest.Equal(t, "the next plan's exit code", cli.Plan("-detailed-exitcode").ExitCode, 2)
}

func TestRefusalsAreExplainedAndHoldNoSecret(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.SetPlan(env.Organization, "Free")
	env.Sandbox.Inject(sandbox.Fault{
		Method: http.MethodPost, Status: http.StatusUnprocessableEntity, Body: `{"errors":["secret-token was refused"]}`,
	})
	env.CLI().Write(connection("test", "oauth_token = \"secret-token\"\n agent_pool_id = \"apool-1\"")).TryApply().
		Fails("does not include VCS connections through agents", `\(sensitive\) was refused`)
}

func TestInvalidConnection(t *testing.T) {
	env := acctest.NewSandbox(t)
	of := func(provider string) string { return strings.Replace(github, `"github"`, provider, 1) }
	env.ExpectInvalid(typeName, map[string]string{
		of(`"gitea"`): "must be one of",
		strings.Replace(github, "https://api", "api", 1): "Invalid api_url",
		github + `oauth_token_wo = "a"`:                  "needs oauth_token_wo_version",
		github + `rsa_public_key = "a"`:                  "no use for rsa_public_key",
		github + `agent_pool_id = "agents"`:              "not a name",
	})
	env.ExpectInvalid(typeName, map[string]string{
		github + `key = "a"`: "Missing oauth_token",
		github + "key = \"a\"\n secret = \"b\"\n private_key = \"c\"": "together with private_key",
		of(`"ado_server"`) + `oauth_token = "a"`:                      "Missing private_key",
		of(`"bitbucket_data_center"`) + `secret = "a"`:                "Missing rsa_public_key",
	})
}

func TestLookups(t *testing.T) {
	env := acctest.NewSandbox(t)
	id, tokenID := env.API.CreateOAuthClient("second")
	project := env.API.CreateNamed("projects", "payments")
	env.API.Relate(http.MethodPost, "oauth-clients/"+id+"/relationships/projects", "projects", project)
	cli := env.CLI().Write(fmt.Sprintf(`
		data "hcptf_oauth_client" "named" { name = "second" }
		data "hcptf_oauth_client" "first" { name = "sandbox" }
		data "hcptf_oauth_client" "identified" { oauth_client_id = %q }
		data "hcptf_github_app_installation" "named" { name = "SandBox" }
		data "hcptf_github_app_installation" "numbered" { installation_id = 1 }`, id))
	cli.TryApply().OK()
	acctest.Equal(t, "the token", cli.Attribute("data.hcptf_oauth_client.named", "oauth_token_id"), tokenID)
	acctest.Equal(t, "the project", cli.Attribute("data.hcptf_oauth_client.identified", "project_ids.0"), project)
	acctest.Equal(t, "the installation", cli.ID("data.hcptf_github_app_installation.named"), env.Sandbox.GitHubAppInstallationID())
	acctest.Equal(t, "its name", cli.Attribute("data.hcptf_github_app_installation.numbered", "name"), "sandbox")
	acctest.Equal(t, "the number of lists", env.Count(http.MethodGet, "/(oauth-clients|installations)$"), 2)

	cli.Write(fmt.Sprintf(`
		data "hcptf_oauth_client" "several" { service_provider = "github" }
		data "hcptf_oauth_client" "none" { service_provider = "gitlab_hosted" }
		data "hcptf_oauth_client" "contradictory" {
		  oauth_client_id = %q
		  name            = "third"
		}
		data "hcptf_github_app_installation" "none" { name = "acme" }`, id)).Plan().
		Fails(`More than one VCS connection matches: .*`+id+` \(github, name "second"\)`, "No VCS connection .* It has oc-",
			`Its name is "second"`, `can see "sandbox" \(1\)`)

	env.Token = env.API.NewRole("vcs", `{"manage-vcs-settings":true}`).Token
	_, err := env.Client().FindGitHubAppInstallation(t.Context(), "sandbox", 0)
	acctest.Equal(t, "the advice to a team", strings.Contains(fmt.Sprint(err), "Only a user's token"), true)
}
