package provider_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// estate has one of each core resource.
const estate = `
resource "hcptf_project" "main" { name = "main" }
resource "hcptf_agent_pool" "main" { name = "main" }
resource "hcptf_agent_token" "main" {
  agent_pool_id = hcptf_agent_pool.main.id
  description   = "main"
}
resource "hcptf_workspace" "up" { name = "up" }
resource "hcptf_workspace" "down" {
  name       = "down"
  project_id = hcptf_project.main.id
}
resource "hcptf_variable" "main" {
  workspace_id = hcptf_workspace.down.id
  category     = "env"
  key          = "PASSWORD"
  value        = "sensitive-hush"
  sensitive    = true
}
resource "hcptf_run_trigger" "main" {
  workspace_id  = hcptf_workspace.down.id
  sourceable_id = hcptf_workspace.up.id
}
`

const estateSize = 7

func providerBlock(env *acctest.Env, overrides map[string]string) string {
	arguments := map[string]string{
		"hostname": acctest.JSON(env.Hostname), "token": acctest.JSON(env.Token),
		"organization": acctest.JSON(env.Organization), "ca_cert_file": acctest.JSON(env.CACertFile),
	}
	maps.Copy(arguments, overrides)
	block := "provider \"hcptf\" {\n"
	for name, value := range arguments {
		block += name + " = " + value + "\n"
	}
	return block + "}\n"
}

func TestOneApplyIsEnoughWhenEveryCreateLosesItsReply(t *testing.T) {
	env := acctest.NewSandbox(t)
	for _, collection := range []string{"projects", "agent-pools", "authentication-tokens", "workspaces", "vars", "run-triggers"} {
		env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: "/" + collection + "$", AfterCommit: true, Drop: true, Times: 1})
	}
	cli := env.CLI()
	cli.Apply(estate)

	down := "workspaces/" + cli.ID("hcptf_workspace.down")
	for list, want := range map[string]int{
		env.API.In("projects"): 2, env.API.In("agent-pools"): 1, env.API.In("workspaces"): 2, down + "/vars": 1,
		down + "/run-triggers?filter%5Brun-trigger%5D%5Btype%5D=inbound":            1,
		"agent-pools/" + cli.ID("hcptf_agent_pool.main") + "/authentication-tokens": 1,
	} {
		acctest.Equal(t, "the length of "+list, len(env.API.List(list)), want)
	}
}

func TestStateSurvivesATokenThatLostAccess(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Apply(estate)
	// Without references between them, a failed parent does not spare its children their refresh.
	apart := estate
	for address, attributes := range cli.State() {
		apart = strings.ReplaceAll(apart, address+".id", acctest.JSON(attributes.ID()))
	}
	expectKept := func(config string, pattern string) {
		t.Helper()
		result := cli.Write(config).TryApply("-refresh-only").Fails(pattern)
		acctest.Equal(t, "the number of errors", strings.Count(result.Output, "Error: Cannot read"), estateSize)
		acctest.Equal(t, "the number of resources in state", len(cli.State()), estateSize)
	}

	weak := providerBlock(env, map[string]string{"token": acctest.JSON(env.Sandbox.NewToken(sandbox.NoAccessToken))})
	expectKept(apart+weak, `not taken as deleted, because the token cannot see the organization "sandbox"`)
	expectKept(apart+providerBlock(env, map[string]string{"token": `"revoked"`}), "401 Unauthorized.*came from the provider's token argument")

	remove := env.Sandbox.Inject(sandbox.Fault{
		Path: "^/api/", Status: 404, Body: "404 page not found", Header: http.Header{"Content-Type": {"text/plain"}},
	})
	expectKept(apart, "does not offer that part of the API")
	remove()
	cli.Write(estate).ExpectEmptyPlan()
}

func TestHostedRunsOwnTokenIsRecognised(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.ProcessCLI()
	cli.Apply(estate)

	cli.WriteFile(".terraform.d/credentials.tfrc.json",
		fmt.Sprintf(`{"credentials":{%q:{"token":%q}}}`, env.Hostname, env.Sandbox.NewToken(sandbox.RunToken)))
	cli.Environment = append(cli.Environment, "HOME="+cli.Dir, "TFC_RUN_ID=run-1")
	cli.Write(estate+providerBlock(env, map[string]string{"token": "null"})).TryApply("-refresh-only").
		Fails("credentials.tfrc.json", "run's own token", "TFE_TOKEN")
	acctest.Equal(t, "the number of resources in state", len(cli.State()), estateSize)
}

func TestChildrenLeaveStateWithTheirDeletedParents(t *testing.T) {
	env := acctest.NewSandbox(t)
	// The provider has no organization here, so only the parents can vouch for their children.
	config := strings.NewReplacer("{ name =", "{\n organization = \"sandbox\"\n name =", `" }`, "\"\n}", `name       = "down"`,
		"name = \"down\"\n organization = \"sandbox\"").
		Replace(estate) + providerBlock(env, map[string]string{"organization": "null"})
	cli := env.CLI()
	cli.Apply(config)
	env.API.Delete("workspaces/" + cli.ID("hcptf_workspace.down"))
	env.API.Delete("agent-pools/" + cli.ID("hcptf_agent_pool.main"))

	cli.Apply(config).Planned(map[string]string{
		"hcptf_workspace.down": "create", "hcptf_variable.main": "create", "hcptf_run_trigger.main": "create",
		"hcptf_agent_pool.main": "create", "hcptf_agent_token.main": "create",
	})
}

func TestInterruptEndsAReadThatHangs(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.ProcessCLI()
	cli.Write(`resource "hcptf_workspace" "up" { name = "up" }`).TryApply().OK()
	hanging := make(chan struct{}, 100)
	env.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: "/workspaces/", Hang: true, Hook: func(*http.Request) { hanging <- struct{}{} }})

	plan := cli.Start("plan", "-json")
	<-hanging
	plan.Interrupt()
	plan.Wait().Fails("Interrupted before it was done")

	apply := cli.StartApply()
	<-hanging
	apply.InterruptAll()
	apply.Wait().Fails("Interrupted before it was done")
	acctest.Equal(t, "the number of reads that were tried again", len(hanging), 0)
	acctest.Equal(t, "the number of resources in state", len(cli.State()), 1)
}

func TestUnknownProviderSettings(t *testing.T) {
	env, fallback := acctest.NewSandbox(t), startSandbox(t)
	cli := env.ProcessCLI()
	cli.Environment = append(cli.Environment, "TFE_HOSTNAME="+fallback.Hostname(), "TFE_TOKEN="+fallback.Token(),
		"TFE_CA_CERT_FILE="+fallback.CACertFile(), "TFE_ORGANIZATION=wrong")
	config := func(round int, unknown ...string) string {
		values := map[string]any{
			"hostname": env.Hostname, "token": env.Token, "organization": env.Organization, "ca_cert_file": env.CACertFile,
			"ssl_skip_verify": false, "bulk_refresh": true, "max_requests_per_second": 500,
		}
		overrides := map[string]string{}
		for _, name := range unknown {
			overrides[name] = fmt.Sprintf(`terraform_data.gate.id != "" ? %s : null`, acctest.JSON(values[name]))
		}
		return estate + providerBlock(env, overrides) + fmt.Sprintf("resource \"terraform_data\" \"gate\" { triggers_replace = %d }\n", round)
	}
	all := []string{"hostname", "token", "organization", "ca_cert_file", "ssl_skip_verify", "bulk_refresh", "max_requests_per_second"}

	cli.Apply(config(0, all...))
	cli.Apply(config(1, all...)).Planned(map[string]string{"terraform_data.gate": "replace"}).Says("Not refreshed")
	for _, name := range all[:3] {
		env.Sandbox.ResetRequests()
		cli.Write(config(2, name)).Plan().OK().Planned(map[string]string{"terraform_data.gate": "replace"})
		acctest.Equal(t, "whether the server was asked with an unknown "+name, len(env.Requests()) > 0, name == "organization")
	}
	acctest.Equal(t, "the number of requests to the fallback host", fallback.RequestCount(), 0)
	acctest.Equal(t, "the number of resources in state", len(cli.State()), estateSize+1)
}

func startSandbox(t *testing.T) *sandbox.Server {
	server, err := sandbox.Start(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func TestAnObjectNeverChangesOrganizationBySurprise(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.CreateOrganization("other")
	workspace := func(organization string) string {
		return "resource \"terraform_data\" \"gate\" {}\nresource \"hcptf_workspace\" \"up\" {\n name = \"up\"\n organization = " +
			organization + "\n}\n"
	}
	cli := env.CLI()
	cli.Write(workspace("null")+providerBlock(env, map[string]string{"organization": "null"})).Plan().
		Fails("No organization", "TFE_ORGANIZATION")
	cli.Apply(workspace("null"))

	cli.Write(workspace("null") + providerBlock(env, map[string]string{"organization": `"other"`})).Plan().
		Fails(`exists in "sandbox", but the provider's organization is "other"`)
	cli.Write(workspace("terraform_data.gate.id")).Plan("-replace=terraform_data.gate").Fails("organization is not known yet")
	env.ExpectNoWrites(func() { cli.Apply(workspace(`"SANDBOX"`)) })
}

func TestSettingsFromTheEnvironmentAndNoSecretInTraceLogs(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.ProcessCLI()
	log := filepath.Join(t.TempDir(), "trace.log")
	cli.Environment = append(cli.Environment, "TF_LOG=trace", "TF_LOG_PATH="+log,
		"TFE_HOSTNAME=HTTPS://"+env.Hostname+"/", "TFE_TOKEN= "+env.Token+"\n", "TFE_ORGANIZATION=sandbox", "TFE_SSL_SKIP_VERIFY=true")
	config := estate + `
		provider "hcptf" {}
		resource "hcptf_variable" "write_only" {
		  workspace_id     = hcptf_workspace.up.id
		  category         = "env"
		  key              = "KEY"
		  value_wo         = "write-only-hush"
		  value_wo_version = 1
		}`
	output := cli.Write(config).TryApply().OK().Raw
	secrets := []string{env.Token, cli.Attribute("hcptf_agent_token.main", "token"), "-hush"}

	env.Sandbox.Inject(sandbox.Fault{
		Method: "PATCH", Status: 422, Body: `{"errors":[{"detail":"rotated-hush is too weak for ` + env.Token + `"}]}`,
	})
	cli.Write(strings.Replace(config, "sensitive-hush", "rotated-hush", 1))
	output += cli.TryApply().Fails(`\(sensitive\) is too weak`).Raw

	trace, err := os.ReadFile(log)
	if err != nil || !strings.Contains(string(trace), "POST /api/v2/organizations/sandbox/workspaces: status 201") {
		t.Fatalf("the log does not show the provider's requests: %v", err)
	}
	for line := range strings.Lines(output + string(trace)) {
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(line, secret) }) {
			t.Errorf("a secret is in: %s", line)
		}
	}
	if strings.Contains(cli.ReadFile("terraform.tfstate"), "write-only-hush") {
		t.Error("the write-only value is in state")
	}
}

func TestUnusableSettingsAreNamed(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	for setting, c := range map[string][2]string{
		"hostname":                {`"http://` + env.Hostname + `"`, "Invalid hostname.*plain HTTP"},
		"ca_cert_file":            {`"main.tf.missing"`, "ca_cert_file: open main.tf.missing"},
		"max_requests_per_second": {"0", "must be at least 0.1"},
	} {
		cli.Write(`data "hcptf_workspaces" "all" {}` + "\n" + providerBlock(env, map[string]string{setting: c[0]})).Plan().Fails(c[1])
	}
}
