package api_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

type member struct {
	id        string
	variables []string
}

func makeFleet(env *acctest.Env, size, variablesEach int) []member {
	fleet := make([]member, size)
	for i := range fleet {
		fleet[i].id = env.API.CreateWorkspace(fmt.Sprint("fleet", i))
		for v := range variablesEach {
			attributes := fmt.Sprintf(`{"key":"key%d","category":"env","value":%q}`, v, fleet[i].id)
			fleet[i].variables = append(fleet[i].variables, env.API.Create("workspaces/"+fleet[i].id+"/vars", "vars", attributes).ID())
		}
	}
	return fleet
}

// refresh reads as a plan does, ten at a time, and returns the number of requests and of full list pages.
func refresh(env *acctest.Env, managed []member, workspacesToo bool) (requests, pages int) {
	env.T.Helper()
	env.Sandbox.ResetRequests()
	client, ctx := env.Client(), env.T.Context()
	var group errgroup.Group
	group.SetLimit(10)
	for _, m := range managed {
		group.Go(func() error {
			if workspacesToo {
				if w, err := client.Workspaces().Refresh(ctx, env.Organization, m.id); err != nil || w.ID != m.id {
					return fmt.Errorf("%s read as %s: %w", m.id, w.ID, err)
				}
			}
			for _, id := range m.variables {
				if v, err := client.Variables().Refresh(ctx, api.InWorkspace(m.id), id); err != nil || v.Value != m.id {
					return fmt.Errorf("%s read as %+v: %w", id, v, err)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		env.T.Fatal(err)
	}
	for _, r := range env.Requests() {
		if query, _ := url.ParseQuery(r.Query); strings.HasSuffix(r.Path, "/workspaces") && query.Get("page[size]") == "100" {
			pages++
		}
	}
	return len(env.Requests()), pages
}

func TestLaterPagesDoNotWaitForTheFirst(t *testing.T) {
	env := acctest.NewSandbox(t)
	fleet := makeFleet(env, 201, 0)
	// Demand piles up during discovery.
	env.Sandbox.Inject(sandbox.Fault{Path: "terraform.json$", Hook: func(*http.Request) { time.Sleep(200 * time.Millisecond) }})
	lastAsked := make(chan struct{})
	env.Sandbox.Inject(sandbox.Fault{Path: "/workspaces$", Hook: func(r *http.Request) {
		switch query := r.URL.Query(); query.Get("page[number]") + " of size " + query.Get("page[size]") {
		case "3 of size 100":
			close(lastAsked)
		case "1 of size 100":
			select {
			case <-lastAsked:
			case <-r.Context().Done():
			}
		}
	}})
	requests, pages := refresh(env, fleet, true)
	acctest.Equal(t, "the number of pages", pages, 3)
	acctest.Equal(t, "the number of requests, with discovery and the count", requests, 5)
}

func TestRequestsToRefreshAFleet(t *testing.T) {
	env := acctest.NewSandbox(t)
	fleet := makeFleet(env, 300, 5)
	for name, c := range map[string]struct {
		quirks        sandbox.Quirks
		workspacesToo bool
		most          int
	}{
		"includes honoured":   {sandbox.Quirks{}, true, 25},
		"variables alone":     {sandbox.Quirks{}, false, 25},
		"variables ignored":   {sandbox.Quirks{IncludeVars: sandbox.IncludeIgnored}, true, 330},
		"variables refused":   {sandbox.Quirks{IncludeVars: sandbox.IncludeRefused}, true, 330},
		"variables truncated": {sandbox.Quirks{IncludeVars: sandbox.IncludeTruncated}, true, 330},
		"tags refused":        {sandbox.Quirks{RefuseTagInclude: true}, true, 350},
	} {
		env.Sandbox.SetQuirks(c.quirks)
		if requests, _ := refresh(env, fleet, c.workspacesToo); requests > c.most {
			t.Errorf("%s: %d requests, want at most %d", name, requests, c.most)
		}
	}
}

func TestRefreshNeverCostsMuchOverTwiceTheBetterWay(t *testing.T) {
	const size, pageCost = 2000, 4
	env := acctest.NewSandbox(t)
	fleet := makeFleet(env, size, 0)
	for _, managed := range []int{2, 5, 30, 90, size} {
		requests, pages := refresh(env, fleet[size-managed:], true)
		cost, better := requests-1+pages*(pageCost-1), min(managed, size/100*pageCost)
		if cost > 2*better+2 || managed == 2 && pages > 0 {
			t.Errorf("%d managed: %d requests, %d of them pages, cost %d against %d", managed, requests, pages, cost, better)
		}
	}
}

func TestSnapshotIsNeverWrong(t *testing.T) {
	env := acctest.NewSandbox(t)
	fleet := makeFleet(env, 8, 1)
	warm := func() *api.Client {
		client := env.Client()
		for _, m := range fleet {
			if _, err := client.Workspaces().Refresh(t.Context(), env.Organization, m.id); err != nil {
				t.Fatal(err)
			}
		}
		return client
	}
	description := func(client *api.Client, id string) string {
		w, err := client.Workspaces().Refresh(t.Context(), env.Organization, id)
		if err != nil {
			t.Fatal(err)
		}
		return w.Description
	}

	client := warm()
	late := env.API.CreateWorkspace("late")
	acctest.Equal(t, "a workspace that the list lacked", description(client, late), "")
	added := env.API.Create("workspaces/"+fleet[0].id+"/vars", "vars", `{"key":"late","category":"env"}`).ID()
	if v, err := client.Variables().Refresh(t.Context(), api.InWorkspace(fleet[0].id), added); err != nil || v.Key != "late" {
		t.Errorf("a variable that the list lacked read as %+v, %v", v, err)
	}

	if _, err := client.Workspaces().Update(t.Context(), fleet[7].id, api.WorkspaceChange{Description: new("written")}); err != nil {
		t.Fatal(err)
	}
	acctest.Equal(t, "a workspace after a write", description(client, fleet[7].id), "written")

	env.Timing.Snapshot = time.Nanosecond
	client = warm()
	env.API.Patch("workspaces/"+fleet[7].id, "workspaces", `{"description":"outside"}`)
	acctest.Equal(t, "a workspace once the snapshot is old", description(client, fleet[7].id), "outside")

	env.Timing.Snapshot = 0
	env.Sandbox.Inject(sandbox.Fault{Method: "GET", Path: "/workspaces$", Status: 500})
	acctest.Equal(t, "a workspace when lists fail", description(warm(), fleet[7].id), "outside")
}

func TestSiblingsShareTheirParentsList(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.API.Create(env.API.In("agent-pools"), "agent-pools", `{"name":"pool"}`).ID()
	var ids []string
	for range 101 {
		ids = append(ids, env.API.Create("agent-pools/"+pool+"/authentication-tokens", "authentication-tokens", `{"description":"d"}`).ID())
	}
	client := env.Client()
	for _, id := range ids {
		if token, err := client.AgentTokens().Refresh(t.Context(), pool, id); err != nil || token.ID != id {
			t.Fatalf("%s: %v", id, err)
		}
	}
	if requests := env.Count("GET", "authentication-tokens"); requests > 3 {
		t.Errorf("101 tokens took %d requests", requests)
	}
	if all, err := api.Collect(client.AgentTokens().List(t.Context(), pool)); err != nil || len(all) != 101 {
		t.Errorf("listed %d tokens: %v", len(all), err)
	}
}

func TestVariableIsNotGoneWhenOnlyVariablesAreHidden(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{IncludeVars: sandbox.IncludeIgnored}))
	id := env.API.CreateWorkspace("app")
	env.Sandbox.Inject(sandbox.Fault{Path: "/vars", Status: 404})
	_, err := env.Client().Variables().Refresh(t.Context(), api.InWorkspace(id), "var-1")
	if api.IsGone(err) || err == nil || !strings.Contains(err.Error(), "may not list its variables") {
		t.Errorf("got %v", err)
	}
}
