package provider_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest/property"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func fleetConfiguration(size int) string {
	return fmt.Sprintf(`
		variable "bulk" { default = true }
		resource "hcptf_project" "main" {
		  name = "main"
		  tags = { inherited = "yes" }
		}
		resource "hcptf_workspace" "fleet" {
		  count      = %[1]d
		  name       = "fleet${count.index}"
		  project_id = hcptf_project.main.id
		  tags       = count.index %% 2 == 0 ? { own = "yes" } : null
		}
		resource "hcptf_variable" "fleet" {
		  count        = %[1]d * 2
		  workspace_id = hcptf_workspace.fleet[count.index %% %[1]d].id
		  category     = "env"
		  key          = "key${count.index}"
		  value        = "value"
		  sensitive    = count.index %% 3 == 0
		}
		resource "hcptf_run_trigger" "fleet" {
		  count         = 3
		  workspace_id  = hcptf_workspace.fleet[0].id
		  sourceable_id = hcptf_workspace.fleet[count.index + 1].id
		}`, size)
}

const driftingFleetSize = 12

// drift is one change outside Terraform, to the Nth object of its kind.
type drift struct {
	Kind string
	N    int
}

// driftRound is drift, and then plans against a server that treats included variables in one way.
type driftRound struct {
	Drifts  []drift
	Include sandbox.IncludeMode
}

func (r driftRound) String() string {
	return fmt.Sprintf("drift %v, then plan with include mode %v", r.Drifts, r.Include)
}

func (r driftRound) simpler() (simpler []driftRound) {
	for _, fewer := range property.Shorter(r.Drifts) {
		simpler = append(simpler, driftRound{fewer, r.Include})
	}
	return simpler
}

// request is the call that makes a drift. One whose object an earlier drift deleted does nothing.
func (d drift) request(state acctest.State) (method, path, body string) {
	id := func(resource string, count int) string {
		return state[fmt.Sprintf("%s.fleet[%d]", resource, d.N%count)].ID()
	}
	patch := func(kind, attributes string) string {
		return fmt.Sprintf(`{"data":{"type":%q,"attributes":%s}}`, kind, attributes)
	}
	workspace := "workspaces/" + id("hcptf_workspace", driftingFleetSize)
	variable := workspace + "/vars/" + id("hcptf_variable", 2*driftingFleetSize)
	tag := fmt.Sprintf(`{"data":[{"type":"tag-bindings","attributes":{"key":"k%d","value":"v"}}]}`, d.N%3)
	switch d.Kind {
	case "rename workspace":
		return "PATCH", workspace, patch("workspaces", fmt.Sprintf(`{"name":"renamed%d","auto-apply":true}`, d.N))
	case "run locally":
		return "PATCH", workspace, patch("workspaces", `{"execution-mode":"local"}`)
	case "tag workspace":
		return "PATCH", workspace + "/tag-bindings", tag
	case "tag project":
		return "PATCH", "projects/" + state["hcptf_project.main"].ID() + "/tag-bindings", tag
	case "delete workspace":
		return "DELETE", workspace, ""
	case "edit variable":
		return "PATCH", variable, patch("vars", `{"value":"outside"}`)
	case "delete variable":
		return "DELETE", variable, ""
	case "add variable":
		return "POST", workspace + "/vars", patch("vars", fmt.Sprintf(`{"key":"extra%d","category":"env"}`, d.N))
	case "delete trigger":
		return "DELETE", "run-triggers/" + id("hcptf_run_trigger", 3), ""
	default:
		panic("there is no drift " + d.Kind)
	}
}

var anyDriftRounds = rapid.Custom(func(t *rapid.T) (rounds []driftRound) {
	for _, mode := range []sandbox.IncludeMode{sandbox.IncludeHonored, sandbox.IncludeTruncated, sandbox.IncludeRefused} {
		round := driftRound{Include: mode}
		for _, kind := range []string{
			"rename workspace", "run locally", "tag workspace", "tag project", "delete workspace",
			"edit variable", "delete variable", "add variable", "delete trigger",
		} {
			round.Drifts = append(round.Drifts, drift{kind, rapid.IntRange(0, 2*driftingFleetSize-1).Draw(t, kind)})
		}
		rounds = append(rounds, round)
	}
	return rounds
})

// TestBulkRefreshPlansTheSame drifts the server at random, in other ways on each run.
func TestBulkRefreshPlansTheSame(t *testing.T) {
	t.Parallel()
	property.Test[driftRound]{
		Seed: property.RandomSeed, Cases: property.Count(t, "HCPTF_CASES", 1),
		Steps: anyDriftRounds, Simpler: driftRound.simpler, Check: comparePlansAfterDrift,
	}.Run(t)
}

func comparePlansAfterDrift(t acctest.T, rounds []driftRound) {
	env := acctest.NewSandbox(t)
	env.ProviderArguments = "bulk_refresh = var.bulk"
	cli := env.CLI()
	cli.Apply(fleetConfiguration(driftingFleetSize))
	state := cli.State()

	plan := func(bulk bool) (changes string, requests int) {
		env.Sandbox.ResetRequests()
		cli.Plan("-out=plan", fmt.Sprint("-var=bulk=", bulk)).OK()
		var shown acctest.Object
		if err := json.Unmarshal([]byte(cli.Run("show", "-json", "plan").OK().Raw), &shown); err != nil {
			t.Fatal(err)
		}
		return shown.Text("resource_changes") + shown.Text("prior_state"), len(env.Requests())
	}

	for i, round := range rounds {
		for _, d := range round.Drifts {
			env.API.Try(d.request(state))
		}
		env.Sandbox.SetQuirks(sandbox.Quirks{IncludeVars: round.Include})
		bulk, bulkRequests := plan(true)
		single, singleRequests := plan(false)
		if bulk != single {
			t.Fatalf("round %d: the plans differ:\n%s\n%s", i+1, bulk, single)
		}
		if !strings.Contains(bulk, `"actions":["update"]`) && !strings.Contains(bulk, `"actions":["create"]`) {
			t.Fatalf("round %d: the plans show no drift:\n%s", i+1, bulk)
		}
		if round.Include == sandbox.IncludeHonored && bulkRequests >= singleRequests {
			t.Errorf("bulk refresh took %d requests, and single reads %d", bulkRequests, singleRequests)
		}
	}
}

func TestOneRequestForEachCreatedObject(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Timing.Minute = 0
	env.CLI().Write(`
		resource "hcptf_workspace" "fleet" {
		  count = 10
		  name  = "fleet${count.index}"
		}
		resource "hcptf_variable" "fleet" {
		  count        = 20
		  workspace_id = hcptf_workspace.fleet[count.index % 10].id
		  category     = "env"
		  key          = "key${count.index}"
		  value        = "value"
		}`).TryApply().OK()
	acctest.Equal(t, "the number of writes", len(env.Writes()), 30)
	acctest.Equal(t, "the number of reads besides discovery and the project's tags", env.Count("GET", "^/api/v2/[^p]"), 0)
}
