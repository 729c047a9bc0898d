package token_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestEveryRotationEndsWithWorkingSecrets(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	var replaceAll []string
	for address := range each("") {
		replaceAll = append(replaceAll, "-replace="+address)
	}
	var state acctest.State
	for _, step := range []struct {
		name, suffix, arguments string
		flags                   []string
	}{
		{"create", "", "revision = 1", nil},
		{"a revision", "", "revision = 2", nil},
		{"a revision, creating first", "", "revision = 3" + createFirst, nil},
		{"-replace, creating first", "", "revision = 3" + createFirst, replaceAll},
		{"a label, with one worker", "_b", "", []string{"-parallelism=1"}},
		{"a key", "_b", `for_each = toset(["a"])`, nil},
	} {
		result := tr.cli.Write(tr.config(step.suffix, step.arguments)).TryApply(step.flags...).OK()
		if step.suffix != "" {
			result.Says("looks like a move of the legacy token", "new secret", "moved {")
		} else {
			expectSilence(t, result, "looks like a move")
		}
		state = tr.expectHeld(step.name, state)
	}
	tr.cli.Destroy().OK()
	acctest.Equal(t, "the number left", tr.onServer(), 0)
}

func TestRotationIntoATeamThatIsNotKnownYet(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	config := func(revision int) string {
		return fmt.Sprintf(`
			resource "terraform_data" "team" {
			  input            = %q
			  triggers_replace = %d
			}
			resource "hcptf_team_token" "test" {
			  team_id = terraform_data.team.output %s
			}`, tr.team, revision, createFirst)
	}
	tr.cli.Write(config(1)).TryApply().OK()
	tr.cli.Write(config(2)).TryApply().OK()
	acctest.Equal(t, "the secret's working", tr.env.API.AcceptsSecret(tr.cli.Attribute("hcptf_team_token.test", "token")), true)
}

func TestCreatingFirstWithoutThePlansNotesKeepsTheOldTokens(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	tr.cli.Write(tr.config("", "revision = 1"+createFirst)).TryApply().OK()
	tr.cli.Write(tr.config("", "revision = 2"+createFirst)).Plan("-out=saved").OK()
	tr.dropNotes()
	tr.cli.TryApply("saved").Fails("lacks the .terraform folder")
	tr.expectHeld("after the refusal", nil)
}

func TestChangingDescriptionRotatesWithNoGap(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	config := func(revision int) string {
		return described(tr.team, fmt.Sprint("ci ", revision), createFirst)
	}
	tr.cli.Write(config(1)).TryApply().OK()
	tr.env.Sandbox.ResetRequests()
	tr.cli.Write(config(2)).TryApply().OK()
	if writes := tr.env.Writes(); len(writes) != 2 || !strings.HasPrefix(writes[0], "POST") || tr.onServer() != 1 {
		t.Errorf("want a create and then a delete, got %q", writes)
	}

	theirs := tr.env.API.CreateTeamToken(tr.team, "theirs")
	tr.cli.Write(described(tr.team, "theirs", "force_regenerate = true")).Plan().OK().Says("This plan revokes " + theirs.ID())
}

func TestTokenInTheWayIsEndedOnlyByForce(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	theirs := tr.makeOutside()
	refused := tr.cli.Write(tr.config("", "")).TryApply().Fails("force_regenerate = true", `import it with the ID "sandbox"`)
	forced := tr.cli.Write(tr.config("", "force_regenerate = true")).Plan("-out=saved").OK()
	for _, token := range theirs {
		refused.Says("already exists as " + token.ID())
		forced.Says("This plan revokes " + token.ID())
		acctest.Equal(t, "the working of theirs", tr.env.API.AcceptsSecret(token.Text("attributes.token")), true)
	}
	tr.cli.TryApply("saved").OK()
	tr.expectHeld("forced", nil)

	tr.env.ExpectNoWrites(func() { tr.cli.Write(tr.config("", "")).TryApply().OK().Planned(each("update")) })
	tr.cli.Write(tr.config("", "") + tr.config("_rival", "force_regenerate = true")).Plan().Fails("Two resources manage the legacy token")
}

func TestTwoNewResourcesDoNotEndEachOthersToken(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	tr.cli.Write(tr.config("", "count = 2\nforce_regenerate = true")).TryApply().Fails("has just made")
	tr.expectHeld("after the refusal", nil)
}

func TestTokenRegeneratedOutsideIsNeitherTrustedNorDeleted(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	tr.cli.Write(tr.config("", "")).TryApply().OK()
	tr.env.API.Delete("authentication-tokens/" + tr.cli.ID("hcptf_team_token.described"))
	tr.makeOutside()
	expectSilence(t, tr.cli.Plan().OK().Planned(each("create")), "without proof")
	tr.cli.Destroy("-refresh=false").OK()
	acctest.Equal(t, "the number of theirs", tr.onServer(), 3)
}

func TestPlanWarnsOfTheProvidersOwnToken(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	config := func(revision int) string {
		return fmt.Sprintf(`resource "hcptf_organization_token" "own" { revision = %d }`, revision)
	}
	secret := func() string { return tr.cli.Attribute("hcptf_organization_token.own", "token") }
	tr.cli.Write(config(1)).TryApply().OK()
	expectSilence(t, tr.cli.Write(config(2)).Plan().OK(), "own token")

	tr.env.Token = secret()
	tr.cli.Write("").Plan().OK().Says("revokes the provider's own token")
	tr.env.CLI().Write(`resource "hcptf_organization_token" "new" { force_regenerate = true }`).Plan().OK().
		Says("may revoke the provider's own token")
	rotated := tr.cli.Write(config(2)).TryApply().OK().Says("revokes the provider's own token")
	acctest.Equal(t, "the secret's showing", strings.Contains(rotated.Raw, tr.env.Token), false)
	acctest.Equal(t, "the old secret's working", tr.env.API.AcceptsSecret(tr.env.Token), false)
	acctest.Equal(t, "the new secret's working", tr.env.API.AcceptsSecret(secret()), true)
}

func TestAccTeamToken(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("team-tokens")
	cli := env.CLI()
	cli.Apply(described(env.API.CreateNamed("teams", "ci"), "deploy", ""))
	secret := cli.Attribute("hcptf_team_token.test", "token")
	acctest.Equal(t, "the secret's working", env.API.AcceptsSecret(secret), true)
	cli.Destroy().OK()
	acctest.Equal(t, "its working afterwards", env.API.AcceptsSecret(secret), false)
}

func TestInvalidTeamToken(t *testing.T) {
	const team = "team_id = \"team-1\"\n"
	acctest.NewSandbox(t).ExpectInvalid("hcptf_team_token", map[string]string{
		`team_id = "owners"`:               "not a name",
		team + `description = " "`:         "Invalid description",
		team + `expired_at = "2090-01-01"`: "RFC 3339",
	})
}
