package agent_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	exclusiveType    = "hcptf_agent_tokens_exclusive"
	exclusiveAddress = exclusiveType + ".test"
)

// keeping is a configuration that keeps the tokens with the given IDs.
func keeping(pool acctest.Pool, ids ...string) string {
	return fmt.Sprintf(`
		resource "hcptf_agent_tokens_exclusive" "test" {
		  agent_pool_id = %q
		  token_ids     = %s
		}`, pool.ID, acctest.JSON(append([]string{}, ids...)))
}

// keepingOwn is a configuration that keeps one token of its own, whose ID is unknown whenever revision is new.
func keepingOwn(pool acctest.Pool, revision int) string {
	return ownToken(pool, revision) + `
		resource "hcptf_agent_tokens_exclusive" "test" {
		  agent_pool_id = hcptf_agent_token.own.agent_pool_id
		  token_ids     = [hcptf_agent_token.own.id]
		}`
}

func applySaved(cli *acctest.CLI) acctest.Result { return cli.Run("apply", "-json", "saved").OK() }

func TestAccAgentTokensExclusive(t *testing.T) {
	env := acctest.New(t)
	pool := env.NewPool("pool")
	first, second := pool.AddToken("first"), pool.AddToken("second")
	pool.AddToken("there before")
	remain := func(ids ...string) resource.TestCheckFunc {
		return func(*terraform.State) error {
			pool.ExpectTokens(ids...)
			return nil
		}
	}
	env.Test(
		resource.TestStep{Config: keeping(pool, first, second), Check: remain(first, second)},
		resource.TestStep{PreConfig: func() { pool.AddToken("made outside") }, Config: keeping(pool, first), Check: remain(first)},
	)
	// Destroying it has revoked nothing.
	pool.ExpectTokens(first)

	env.ExpectImport(exclusiveType, pool.ID, fmt.Sprintf(`{ id = %q }`, pool.ID))
	env.ExpectBadImport(exclusiveType, "pool", "apool-ID")
}

func TestExclusiveSparesTokensNewerThanTheSavedPlan(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	cli := env.ProcessCLI()
	stray := pool.AddToken("stray")

	// Each round leaves its late token as the stray of the next.
	for _, round := range []struct {
		revision int
		args     []string
		action   string
		warning  string
	}{
		{revision: 1, action: "create", warning: "may be revoked"},
		{revision: 1, action: "update", warning: "will be revoked"},
		{revision: 2, action: "update", warning: "may be revoked"},
		{revision: 2, action: "replace", warning: "will be revoked", args: []string{"-replace", exclusiveAddress}},
	} {
		plan := cli.Write(keepingOwn(pool, round.revision)).Plan(append(round.args, "-out=saved")...).OK().Says(round.warning, stray+` "stray"`)
		acctest.Equal(t, "the planned action", plan.Changes[exclusiveAddress], round.action)
		late := pool.AddToken("stray")
		// That another plan has seen the token does not make it part of the saved one.
		cli.Plan(round.args...).OK().Says(late)

		applySaved(cli).Says("were left alone.*" + late)
		pool.ExpectTokens(cli.ID("hcptf_agent_token.own"), late)
		stray = late
	}
	cli.Apply(keepingOwn(pool, 2))
	pool.ExpectTokens(cli.ID("hcptf_agent_token.own"))
}

func TestExclusiveRevokesNothingWithoutThePlansNote(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	stray := pool.AddToken("stray")
	cli := env.ProcessCLI().Write(keeping(pool))
	cli.Plan("-out=saved").OK()
	if err := os.Remove(filepath.Join(cli.Dir, ".terraform", "hcptf-tokens-of-"+pool.ID)); err != nil {
		t.Fatal(err)
	}
	late := pool.AddToken("late")

	applySaved(cli).Says("were left alone")
	pool.ExpectTokens(stray, late)
	cli.Apply(keeping(pool)).Says("will be revoked", stray, late)
	pool.ExpectTokens()
}

func TestExclusiveWithAnUnknownPool(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	hidden := func(gate int) string {
		return fmt.Sprintf(`
			resource "terraform_data" "pool" {
			  input            = %q
			  triggers_replace = %d
			}
			resource "hcptf_agent_tokens_exclusive" "test" {
			  agent_pool_id = terraform_data.pool.output
			  token_ids     = []
			}`, pool.ID, gate)
	}
	cli := env.ProcessCLI()
	unseen := pool.AddToken("no plan can see it")
	cli.Write(hidden(1)).TryApply().OK().Says("were left alone")
	pool.ExpectTokens(unseen)

	// Now state has it, and the pool turns out to be the same.
	cli.Apply(hidden(2)).Says("may be revoked.*" + unseen)
	pool.ExpectTokens()

	// What an abandoned plan noted is revoked only with a warning of this plan's own.
	noted := pool.AddToken("noted")
	fresh := env.ProcessCLI()
	fresh.Write(keeping(pool)).Plan().OK()
	fresh.Write(hidden(1)).Plan("-out=saved").OK().Says("may be revoked.*" + noted)
	applySaved(fresh)
	pool.ExpectTokens()
}

func TestExclusiveRefusesTokensThatThePoolLacks(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	inUse, foreign := pool.AddToken("in use"), env.NewPool("other").AddToken("foreign")
	env.CLI().Write(keeping(pool, foreign)).TryApply().Fails("has no token " + foreign + ", so nothing was revoked")
	pool.ExpectTokens(inUse)

	env.ExpectInvalid(exclusiveType, map[string]string{
		"agent_pool_id = \"pool\"\ntoken_ids = []":           `starts with "apool-"`,
		"agent_pool_id = \"apool-1\"\ntoken_ids = [\"one\"]": `starts with "at-"`,
		"agent_pool_id = \"apool-1\"\ntoken_ids = [null]":    "null",
	})
}

func TestExclusiveUnderFaults(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	cli := env.CLI()
	cli.Apply(keeping(pool))

	// More than a page, of which the server refuses to revoke one.
	var stubborn string
	for range 101 {
		stubborn = pool.AddToken("stray")
	}
	relent := env.Sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Path: stubborn, Status: http.StatusForbidden})
	cli.TryApply().Fails("Cannot revoke other tokens", stubborn)
	pool.ExpectTokens(stubborn)
	relent()

	unhide := env.Sandbox.Inject(sandbox.Fault{Path: "/authentication-tokens$", Status: http.StatusNotFound})
	cli.Plan().Fails("Cannot read the tokens of agent pool")
	unhide()

	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Path: stubborn, AfterCommit: true, Drop: true, Times: 1})
	cli.Apply(keeping(pool))
	pool.ExpectTokens()

	env.API.Delete("agent-pools/" + pool.ID)
	cli.TryApply().Fails(pool.ID+" does not exist", "Cannot list the tokens")
	cli.Destroy().OK()
}

func TestExclusiveIgnoresTheOperationsOwnEphemeralToken(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	// The dependency keeps the token open while the pool is read.
	config := ephemeralToken(pool, "") + strings.Replace(keeping(pool), "token_ids",
		"depends_on = [ephemeral.hcptf_agent_token.test]\ntoken_ids", 1)
	if output := env.CLI().Apply(config).Output; strings.Contains(output, "Warning") {
		t.Errorf("expected no warning, got:\n%s", output)
	}
	pool.ExpectTokens()
}
