package provider_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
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

// TestBulkRefreshPlansTheSame drifts the server at random. HCPTF_SEED chooses other drift.
func TestBulkRefreshPlansTheSame(t *testing.T) {
	const size = 12
	env := acctest.NewSandbox(t)
	env.ProviderArguments = "bulk_refresh = var.bulk"
	cli := env.CLI()
	cli.Apply(fleetConfiguration(size))
	state := cli.State()

	workspace := func(n int) string {
		return "workspaces/" + state[fmt.Sprintf("hcptf_workspace.fleet[%d]", n%size)].ID()
	}
	variable := func(n int) string {
		return workspace(n) + "/vars/" + state[fmt.Sprintf("hcptf_variable.fleet[%d]", n)].ID()
	}
	patch := func(kind, attributes string) string {
		return fmt.Sprintf(`{"data":{"type":%q,"attributes":%s}}`, kind, attributes)
	}
	tag := func(n int) string {
		return fmt.Sprintf(`{"data":[{"type":"tag-bindings","attributes":{"key":"k%d","value":"v"}}]}`, n%3)
	}
	// A drift whose object an earlier one deleted does nothing.
	drifts := []func(n int){
		func(n int) {
			env.API.Try("PATCH", workspace(n), patch("workspaces", fmt.Sprintf(`{"name":"renamed%d","auto-apply":true}`, n)))
		},
		func(n int) { env.API.Try("PATCH", workspace(n), patch("workspaces", `{"execution-mode":"local"}`)) },
		func(n int) { env.API.Try("PATCH", workspace(n)+"/tag-bindings", tag(n)) },
		func(n int) {
			env.API.Try("PATCH", "projects/"+state["hcptf_project.main"].ID()+"/tag-bindings", tag(n))
		},
		func(n int) { env.API.Try("DELETE", workspace(n), "") },
		func(n int) { env.API.Try("PATCH", variable(n), patch("vars", `{"value":"outside"}`)) },
		func(n int) { env.API.Try("DELETE", variable(n), "") },
		func(n int) {
			env.API.Try("POST", workspace(n)+"/vars", patch("vars", fmt.Sprintf(`{"key":"extra%d","category":"env"}`, n)))
		},
		func(n int) {
			env.API.Try("DELETE", "run-triggers/"+state[fmt.Sprintf("hcptf_run_trigger.fleet[%d]", n%3)].ID(), "")
		},
	}
	plan := func(bulk bool) (changes string, requests int) {
		env.Sandbox.ResetRequests()
		cli.Plan("-out=plan", fmt.Sprint("-var=bulk=", bulk)).OK()
		var shown acctest.Object
		if err := json.Unmarshal([]byte(cli.Run("show", "-json", "plan").OK().Raw), &shown); err != nil {
			t.Fatal(err)
		}
		return shown.Text("resource_changes") + shown.Text("prior_state"), len(env.Requests())
	}

	seed, _ := strconv.Atoi(os.Getenv("HCPTF_SEED"))
	for round, mode := range []sandbox.IncludeMode{sandbox.IncludeHonored, sandbox.IncludeTruncated, sandbox.IncludeRefused} {
		for kind, n := range rapid.SliceOfN(rapid.IntRange(0, 2*size-1), len(drifts), len(drifts)).Example(seed*3 + round) {
			drifts[kind](n)
		}
		env.Sandbox.SetQuirks(sandbox.Quirks{IncludeVars: mode})
		bulk, bulkRequests := plan(true)
		single, singleRequests := plan(false)
		if bulk != single || !strings.Contains(bulk, `"actions":["update"]`) {
			t.Fatalf("seed %d, round %d: the plans differ, or show no drift:\n%s\n%s", seed, round, bulk, single)
		}
		if round == 0 && bulkRequests >= singleRequests {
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
