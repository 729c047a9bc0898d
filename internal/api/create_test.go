package api_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// creator makes one object of a kind, always under the same name.
type creator struct {
	list   string
	create func(context.Context, *api.Client) (string, error)
}

func creators(env *acctest.Env) map[string]creator {
	target, source := env.API.CreateWorkspace("target"), env.API.CreateWorkspace("source")
	return map[string]creator{
		"workspaces": {env.API.In("workspaces?search%5Bname%5D=made"), func(ctx context.Context, c *api.Client) (string, error) {
			made, err := c.Workspaces().Create(ctx, env.Organization, api.WorkspaceChange{Name: new("made")})
			return made.ID, err
		}},
		"projects": {env.API.In("projects?q=made"), func(ctx context.Context, c *api.Client) (string, error) {
			made, err := c.Projects().Create(ctx, env.Organization, api.ProjectChange{Name: new("made")})
			return made.ID, err
		}},
		"agent-pools": {env.API.In("agent-pools"), func(ctx context.Context, c *api.Client) (string, error) {
			made, err := c.AgentPools().Create(ctx, env.Organization, api.AgentPoolChange{Name: new("made")})
			return made.ID, err
		}},
		"vars": {"workspaces/" + target + "/vars", func(ctx context.Context, c *api.Client) (string, error) {
			made, err := c.Variables().Create(ctx, api.InWorkspace(target), api.VariableChange{Key: new("made"), Category: new("env")})
			return made.ID, err
		}},
		"run-triggers": {"workspaces/" + target + "/run-triggers?filter%5Brun-trigger%5D%5Btype%5D=inbound",
			func(ctx context.Context, c *api.Client) (string, error) {
				made, err := c.RunTriggers().Create(ctx, target, source)
				return made.ID, err
			}},
	}
}

var lostReplies = map[string]sandbox.Fault{
	"dropped":           {AfterCommit: true, Drop: true},
	"500":               {AfterCommit: true, Status: 500},
	"502":               {AfterCommit: true, Status: 502},
	"garbled":           {AfterCommit: true, Status: 201, Body: `{"data":`},
	"empty":             {AfterCommit: true, Status: 201, Body: `{}`},
	"never carried out": {Status: 502},
}

func TestLostReplyMakesOneObjectAndNeverTakesAnOlderOne(t *testing.T) {
	for name, fault := range lostReplies {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{AcceptDuplicateRunTriggers: true}))
			for collection, c := range creators(env) {
				fault.Method, fault.Path, fault.Times = "POST", "/"+collection+"$", 1
				env.Sandbox.Inject(fault)
				id, err := c.create(t.Context(), env.Client())
				if all := env.API.List(c.list); err != nil || len(all) != 1 || all[0].ID() != id {
					t.Fatalf("%s: got %q, %v, and the server has %d", collection, id, err, len(all))
				}

				time.Sleep(2 * time.Millisecond) // The server's timestamps are no finer.
				remove := env.Sandbox.Inject(fault)
				_, err = c.create(t.Context(), env.Client())
				if exists, ok := errors.AsType[*api.ExistsError](err); !ok || exists.ID != id || len(env.API.List(c.list)) != 1 {
					t.Errorf("%s: a second create gave %v", collection, err)
				}
				remove()
			}
		})
	}
}

func TestTokenWithALostSecretIsRevoked(t *testing.T) {
	for name, fault := range lostReplies {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			pool := env.API.Create(env.API.In("agent-pools"), "agent-pools", `{"name":"pool"}`).ID()
			tokens := "agent-pools/" + pool + "/authentication-tokens"
			older := env.API.Create(tokens, "authentication-tokens", `{"description":"same"}`).ID()
			fault.Method, fault.Path, fault.Times = "POST", "tokens$", 1
			env.Sandbox.Inject(fault)

			token, err := env.Client().AgentTokens().Create(t.Context(), pool, "same")
			if err != nil || token.Token == "" {
				t.Fatalf("got no secret: %v", err)
			}
			if live := env.API.List(tokens); len(live) != 2 || !env.API.Exists("authentication-tokens/"+older) ||
				!env.API.Exists("authentication-tokens/"+token.ID) {
				t.Errorf("the pool has %s, want only %s and %s", acctest.JSON(live), older, token.ID)
			}
		})
	}
}

func TestCreateIsNotRepeatedWhileItsOutcomeIsUnknown(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Timing.Retry = 50 * time.Millisecond
	c := creators(env)["workspaces"]
	env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: "/workspaces$", AfterCommit: true, Status: 502})
	env.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: "/workspaces/made$", Status: 503})
	if _, err := c.create(t.Context(), env.Client()); err == nil || !strings.Contains(err.Error(), "may have been created") {
		t.Errorf("got %v", err)
	}
	acctest.Equal(t, "the number of creates", env.Count("POST", "/workspaces$"), 1)
}

func TestInterruptedCreateStillReturnsItsObject(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Timing.Grace = time.Minute
	for collection, c := range creators(env) {
		ctx, interrupt := context.WithCancel(t.Context())
		env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: "/" + collection + "$", Times: 1, Hook: func(*http.Request) { interrupt() }})
		if id, err := c.create(ctx, env.Client()); err != nil || env.API.List(c.list)[0].ID() != id {
			t.Errorf("%s: got %q, %v", collection, id, err)
		}
	}
}

func TestDeleteOutcomes(t *testing.T) {
	env := acctest.NewSandbox(t)
	for i, c := range []struct {
		name  string
		fault sandbox.Fault
		gone  bool
	}{
		{"reply lost", sandbox.Fault{AfterCommit: true, Drop: true, Times: 1}, true},
		{"500 after the fact", sandbox.Fault{AfterCommit: true, Status: 500, Times: 1}, true},
		{"not permitted", sandbox.Fault{Status: 404}, false},
	} {
		id := env.API.CreateWorkspace(fmt.Sprint("doomed", i))
		c.fault.Method, c.fault.Path = "POST", id+"/actions/safe-delete"
		env.Sandbox.Inject(c.fault)
		err := env.Client().Workspaces().SafeDelete(t.Context(), env.Organization, id)
		if (err == nil) != c.gone || env.API.Exists("workspaces/"+id) == c.gone {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestTheAccountVouchesForAnOrganization(t *testing.T) {
	env := acctest.NewSandbox(t)
	missing := &api.Error{Kind: api.ErrNotFound}
	isGone := func() bool {
		return api.IsGone(env.Client().ConfirmGone(t.Context(), missing, api.InOrganization("former"), api.InAccount()))
	}
	acctest.Equal(t, "gone while the token works", isGone(), true)
	env.Sandbox.Inject(sandbox.Fault{Path: "/account/details$", Status: http.StatusNotFound})
	acctest.Equal(t, "gone while the account is hidden too", isGone(), false)
}
