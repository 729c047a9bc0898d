package token_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestExpiredTokenIsMadeAnew(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	// Waiting for an expiry would make the test depend on time, so dead tokens take the place of those in state.
	tr.cli.Write(tr.config("", "")).TryApply().OK()
	stored, before := tr.cli.ReadFile("terraform.tfstate"), tr.cli.State()
	for address, path := range map[string]string{
		"hcptf_team_token.described":    "teams/" + tr.team + "/authentication-tokens",
		"hcptf_team_token.legacy":       "teams/" + tr.team + "/authentication-token",
		"hcptf_organization_token.sole": tr.env.API.In("authentication-token"),
	} {
		tr.env.API.Delete("authentication-tokens/" + before[address].ID())
		dead := tr.env.API.Create(path, "authentication-tokens", `{"description":"deploy","expired-at":"2020-01-01T00:00:00Z"}`)
		stored = strings.ReplaceAll(stored, before[address].ID(), dead.ID())
	}
	tr.cli.WriteFile("terraform.tfstate", stored)
	tr.cli.Write(tr.config("", `expired_at = "2020-01-01T00:00:00Z"`)).Plan().Fails("has expired", "Set a later time")
	tr.cli.Write(tr.config("", "")).TryApply().OK().Planned(each("create")).Says("stopped working at 2020-01-01T00:00:00Z")
	tr.expectHeld("made anew", before)
}

func TestExpiryKeepsItsSpellingAndOnlyAnotherTimeRotates(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	tr.cli.Apply(tr.config("", `expired_at = "2090-01-01T02:00:00.5+02:00"`))
	tr.env.API.Expect(tr.env.API.In("authentication-token"), map[string]string{"attributes.expired-at": "2090-01-01T00:00:00.000Z"})
	tr.env.ExpectNoWrites(func() {
		tr.cli.Write(tr.config("", `expired_at = "2090-01-01T00:00:00Z"`)).TryApply().OK().Planned(each("update"))
		tr.cli.Apply(tr.config("", `expired_at = ""`))
	})
}

func TestServerThatKeepsNoExpiry(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	token := `{"data":{"id":"at-1","type":"authentication-tokens","attributes":{"description":"ci","token":"secret","expired-at":null}}}`
	tr.env.Sandbox.Inject(sandbox.Fault{Path: "authentication-tokens", Status: http.StatusOK, Body: token})
	tr.cli.Write(described(tr.team, "ci", "")).TryApply().OK()
	tr.cli.Write(described(tr.team, "ci", "force_regenerate = true")).Plan().OK().Planned(map[string]string{"hcptf_team_token.test": "update"})
	tr.env.CLI().Write(described(tr.team, "ci", `expired_at = "2090-01-01T00:00:00Z"`)).TryApply().Fails("did not keep expired_at")
}
