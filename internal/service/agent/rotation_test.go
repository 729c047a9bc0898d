package agent_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func ownToken(pool acctest.Pool, revision int) string {
	return fmt.Sprintf(`
		resource "hcptf_agent_token" "own" {
		  agent_pool_id = %q
		  description   = "agents"
		  revision      = %d
		  lifecycle { create_before_destroy = true }
		}`, pool.ID, revision)
}

func TestRotationLeavesAValidTokenThroughout(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]func(acctest.Pool, int) string{"alone": ownToken, "beside the exclusive resource": keepingOwn} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			pool := env.NewPool("pool")
			cli := env.CLI()
			cli.Apply(config(pool, 1))

			var checks atomic.Int64
			env.Sandbox.Inject(sandbox.Fault{Path: "^/api/", AfterCommit: true, Hook: func(r *http.Request) {
				if strings.HasPrefix(r.UserAgent(), "terraform-provider-hcptf") {
					if checks.Add(1); len(pool.TokenIDs()) == 0 {
						t.Errorf("the pool has no token after %s %s", r.Method, r.URL.Path)
					}
				}
			}})
			env.Sandbox.ResetRequests()
			for _, revision := range []int{2, 3} {
				old := cli.State()["hcptf_agent_token.own"]
				cli.Apply(config(pool, revision))
				rotated := cli.State()["hcptf_agent_token.own"]
				if rotated.ID() == old.ID() || rotated.Text("token") == old.Text("token") || rotated.Text("token") == "" {
					t.Errorf("revision %d did not give a new token", revision)
				}
				pool.ExpectTokens(rotated.ID())
			}
			acctest.Equal(t, "the number of tokens made", env.Count(http.MethodPost, "authentication-tokens"), 2)
			acctest.Equal(t, "the number of requests checked", int(checks.Load()), env.Count(http.MethodGet, "^/api/")+len(env.Writes()))
		})
	}
}

func TestFailedRotationKeepsTheOldToken(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("pool")
	cli := env.CLI()
	cli.Apply(keepingOwn(pool, 1))
	old := cli.ID("hcptf_agent_token.own")

	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "authentication-tokens", Status: http.StatusUnprocessableEntity})
	cli.Write(keepingOwn(pool, 2)).TryApply().Fails("Cannot create agent token")
	pool.ExpectTokens(old)
}
