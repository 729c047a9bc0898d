package agent_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func ephemeralToken(pool acctest.Pool, arguments string) string {
	return fmt.Sprintf(`
		ephemeral "hcptf_agent_token" "test" {
		  agent_pool_id = %q
		  description   = "one job"
		  %s
		}`, pool.ID, arguments)
}

// secretUser gets the secret out of Terraform in the one way that leaves no trace in state.
const secretUser = `
	resource "terraform_data" "user" {
	  provisioner "local-exec" {
	    command     = "echo $SECRET > secret"
	    environment = { SECRET = ephemeral.hcptf_agent_token.test.token }
	  }
	}`

func TestAccEphemeralAgentToken(t *testing.T) {
	env := acctest.New(t)
	pool := env.NewPool("pool")
	cli := env.CLI()
	output := cli.Write(ephemeralToken(pool, "") + secretUser).TryApply().OK().Raw
	pool.ExpectTokens()

	secret := strings.TrimSpace(cli.ReadFile("secret"))
	if secret == "" || strings.Contains(cli.ReadFile("terraform.tfstate")+output, secret) {
		t.Error("the secret is blank, or shows in state or output")
	}
}

func TestEphemeralTokenCanOutliveTheApply(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	cli := env.CLI()
	cli.Write(ephemeralToken(pool, "revoke_on_close = false") + secretUser).TryApply().OK()
	if id := expectIssued(env, cli); !env.API.Exists("authentication-tokens/" + id) {
		t.Error("the token was revoked")
	}
}

// expectIssued returns the ID of the token whose secret secretUser was given.
func expectIssued(env *acctest.Env, cli *acctest.CLI) string {
	env.T.Helper()
	secret := strings.TrimSpace(cli.ReadFile("secret"))
	for _, request := range env.Requests() {
		var reply acctest.Object
		if request.Method == http.MethodPost && json.Unmarshal(request.Response, &reply) == nil && reply.Text("data.attributes.token") == secret {
			return reply.Text("data.id")
		}
	}
	env.T.Fatalf("the server never issued the secret %q", secret)
	return ""
}

func TestEphemeralTokenUnderFaults(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	cli := env.CLI().Write(ephemeralToken(pool, "") + secretUser)

	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "authentication-tokens", AfterCommit: true, Drop: true, Times: 1})
	cli.Plan().OK()
	acctest.Equal(t, "the number of tokens made", env.Count(http.MethodPost, "authentication-tokens"), 2)
	pool.ExpectTokens()

	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Path: "authentication-tokens", Status: http.StatusForbidden})
	cli.Plan().Says("Cannot revoke ephemeral agent token " + pool.TokenIDs()[0])
}

func TestTokensPlanWhileProviderSettingsAreUnknown(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	unseen := pool.AddToken("no plan can see it")
	cli := env.CLI().Write(ephemeralToken(pool, "") + secretUser + keeping(pool) + fmt.Sprintf(`
		resource "terraform_data" "host" { input = %q }
		provider "hcptf" {
		  hostname     = terraform_data.host.output
		  token        = %q
		  ca_cert_file = %q
		}
		`, env.Hostname, env.Token, env.CACertFile))

	cli.Plan("-out=saved").OK()
	acctest.Equal(t, "the number of requests", len(env.Requests()), 0)
	applySaved(cli)
	pool.ExpectTokens(unseen)
	expectIssued(env, cli)
}
