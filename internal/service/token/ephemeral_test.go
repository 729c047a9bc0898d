package token_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// usingBoth gets the secrets out of Terraform in the one way that leaves no trace in state.
func usingBoth(team string) string {
	return fmt.Sprintf(`
		ephemeral "hcptf_team_token" "test" {
		  count       = 2
		  team_id     = %q
		  description = "deploy"
		}
		ephemeral "hcptf_organization_token" "test" {}
		locals {
		  secrets = concat(ephemeral.hcptf_team_token.test[*].token, [ephemeral.hcptf_organization_token.test.token])
		}
		resource "terraform_data" "user" {
		  provisioner "local-exec" {
		    command     = "echo $SECRETS > secrets"
		    environment = { SECRETS = join(" ", local.secrets) }
		  }
		}`, team)
}

func TestEphemeralTokensLeaveNothingAndEndNothing(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	theirs := tr.makeOutside()
	tr.cli.Write(usingBoth(tr.team)).Plan().Fails("already exists as "+theirs[2].ID(), "ephemeral hcptf_team_token")
	for _, token := range theirs {
		acctest.Equal(t, "the working of theirs", tr.env.API.AcceptsSecret(token.Text("attributes.token")), true)
	}

	// What a crash left behind stands in the way only until it expires.
	tr.env.API.Create(tr.env.API.In("authentication-token"), "authentication-tokens", `{"expired-at":"2020-01-01T00:00:00Z"}`)
	others := len(tr.env.API.List(tr.env.API.In("team-tokens"))) // A CLI may not close what a failed plan opened.
	output := tr.cli.TryApply().OK().Raw + tr.cli.ReadFile("terraform.tfstate")
	secrets := strings.Fields(tr.cli.ReadFile("secrets"))
	acctest.Equal(t, "the number of secrets", len(secrets), 3)
	for _, secret := range secrets {
		acctest.Equal(t, "a secret's showing or working", strings.Contains(output, secret) || tr.env.API.AcceptsSecret(secret), false)
	}
	acctest.Equal(t, "the number left", tr.onServer(), others)
	for _, write := range tr.env.Writes() {
		if strings.HasPrefix(write, "POST") && !strings.Contains(write, "expired-at") {
			t.Errorf("a crash would leave this token for years: %s", write)
		}
	}
}

func TestAPITokensPlanWhileProviderSettingsAreUnknown(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	tr.cli.Write(usingBoth(tr.team) + fmt.Sprintf(`
		resource "hcptf_team_token" "test" { team_id = %q }
		resource "terraform_data" "host" { input = %q }
		provider "hcptf" {
		  hostname     = terraform_data.host.output
		  token        = %q
		  organization = "sandbox"
		  ca_cert_file = %q
		}
		`, tr.team, tr.env.Hostname, tr.env.Token, tr.env.CACertFile)).Plan().OK()
	acctest.Equal(t, "the number of requests", len(tr.env.Requests()), 0)
}
