package token_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// trio is a token of each kind: a team's with a description, the team's legacy one, and the organization's.
type trio struct {
	env  *acctest.Env
	cli  *acctest.CLI
	team string
}

func newTrio(env *acctest.Env) trio { return trio{env, env.CLI(), env.API.CreateNamed("teams", "ci")} }

// config gives each token the same arguments, and a label that ends in suffix.
func (tr trio) config(suffix, arguments string) string {
	return fmt.Sprintf(`
		resource "hcptf_team_token" "described%[1]s" {
		  team_id     = %[3]q
		  description = "deploy"
		  %[2]s
		}
		resource "hcptf_team_token" "legacy%[1]s" {
		  team_id = %[3]q
		  %[2]s
		}
		resource "hcptf_organization_token" "sole%[1]s" {
		  %[2]s
		}`, suffix, arguments, tr.team)
}

func each(action string) map[string]string {
	return map[string]string{"hcptf_team_token.described": action, "hcptf_team_token.legacy": action, "hcptf_organization_token.sole": action}
}

// makeOutside fills the three places behind the provider's back.
func (tr trio) makeOutside() []acctest.Object {
	server := tr.env.API
	return []acctest.Object{server.CreateTeamToken(tr.team, "deploy"), server.CreateTeamToken(tr.team, ""), server.CreateOrganizationToken()}
}

// onServer counts the tokens of all teams and the organization.
func (tr trio) onServer() int {
	count := len(tr.env.API.List(tr.env.API.In("team-tokens")))
	if tr.env.API.Exists(tr.env.API.In("authentication-token")) {
		count++
	}
	return count
}

// expectHeld checks that the server has three tokens, that state holds their secrets, and that none of before still works.
func (tr trio) expectHeld(step string, before acctest.State) acctest.State {
	t, state := tr.env.T, tr.cli.State()
	t.Helper()
	acctest.Equal(t, step+": the number in state", len(state), 3)
	acctest.Equal(t, step+": the number on the server", tr.onServer(), 3)
	for address, token := range state {
		acctest.Equal(t, step+": the working of "+address, tr.env.API.AcceptsSecret(token.Text("token")), true)
	}
	for address, token := range before {
		acctest.Equal(t, step+": the working of the old "+address, tr.env.API.AcceptsSecret(token.Text("token")), false)
	}
	return state
}

func (tr trio) dropNotes() {
	notes, _ := filepath.Glob(filepath.Join(tr.cli.Dir, ".terraform", "hcptf*"))
	for _, note := range notes {
		acctest.Must(tr.env.T, os.Remove(note))
	}
}

func expectSilence(t *testing.T, result acctest.Result, text string) {
	t.Helper()
	if strings.Contains(result.Output, text) {
		t.Errorf("the output should not say %q:\n%s", text, result.Output)
	}
}

const createFirst = "\nlifecycle { create_before_destroy = true }"

func described(team, description, arguments string) string {
	return fmt.Sprintf(`
		resource "hcptf_team_token" "test" {
		  team_id     = %q
		  description = %q
		  %s
		}`, team, description, arguments)
}
