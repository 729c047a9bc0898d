package consistency

import (
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var moduleKeys = []string{
	"workspace_id", "source", "version", "name", "inputs", "workspace_variables",
	"output_names", "sensitive_output_names", "extra_files", "revision", "triggers",
}

// checkModuleRuns asserts that a changed key starts exactly one run, and that nothing else starts any.
func checkModuleRuns(env *acctest.Env, change transition) {
	meaning := func(state acctest.Object, key string) string {
		if key == "inputs" {
			key += ".value"
		}
		return canonical(state.At(key), false)
	}
	changed := slices.ContainsFunc(moduleKeys, func(key string) bool { return meaning(change.Before, key) != meaning(change.After, key) })
	where := change.Step + ", " + change.Instance + ": "
	acctest.Equal(env.T, where+"a new run", change.Before.Text("run_id") != change.After.Text("run_id"), changed)

	runs := env.API.List("workspaces/" + change.After.Text("workspace_id") + "/runs")
	acctest.Equal(env.T, where+"the newest run", runs[0].ID(), change.After.Text("run_id"))
	acctest.Equal(env.T, where+"its code", runs[0].Text("relationships.configuration-version.data.id"),
		change.After.Text("configuration_version_id"))
	if changed && change.Before.Text("workspace_id") == change.After.Text("workspace_id") {
		acctest.Equal(env.T, where+"the run before it", runs[1].ID(), change.Before.Text("run_id"))
	}
	acctest.Equal(env.T, where+"a destroy run", strings.Contains(acctest.JSON(runs), `"is-destroy":true`), false)
}

var _ = register(subject{
	Type: "hcptf_module",
	Setup: func(env *acctest.Env) string {
		env.Sandbox.ScriptAllRuns(sandbox.RunScript{
			Outputs: map[string]sandbox.Output{"a": {Value: `["x"]`}, "c": {Value: "1", Sensitive: true}},
		})
		return locals(env, "workspace", "workspaces") + approvals(env.API.CreateWorkspace("approved"))
	},
	Each:        `resource "hcptf_workspace" "$N" { name = "$N" }`,
	Base:        map[string]string{"workspace_id": "hcptf_workspace.$N.id", "source": `"acme/net/aws"`},
	Undeletable: "a module has no object of its own, and a purged run must start nothing",
	Observe:     func(*acctest.Env, acctest.Object) acctest.Object { return nil },
	Check:       checkModuleRuns,
	Args: map[string]argument{
		"workspace_id":           {A: "local.workspace_a", B: "local.workspace_b", Alone: true},
		"source":                 {A: `"acme/one/aws"`, B: `"acme/two/aws"`},
		"version":                {A: `"1.0.0"`, B: `"~> 2.0"`, Empty: `""`},
		"name":                   {A: `"one"`, B: `"two"`},
		"inputs":                 {A: `{ a = "x" }`, B: `{ a = [1, "y"], b = { c = toset([true]), d = null } }`, Empty: "{}"},
		"workspace_variables":    {A: `["v"]`, B: `["w", "v"]`, Empty: "[]"},
		"output_names":           {A: `["a"]`, B: `["b", "a"]`, Empty: "[]"},
		"sensitive_output_names": {A: `["c"]`, B: `["d", "c"]`, Empty: "[]"},
		"extra_files":            {A: `{ "a.tf" = "# a" }`, B: `{ "a.tf" = "# b", "b/c.tf" = "" }`, Empty: "{}"},
		"revision":               {A: `"1"`, B: `"2"`, Empty: `""`},
		"triggers":               {A: `{ a = "1" }`, B: `{ a = "2", b = "" }`, Empty: "{}"},

		"deletion_policy":           clientSide(`"destroy"`, `"retain"`),
		"message":                   {A: `"one"`, B: `"two"`, Empty: `""`},
		"wait":                      {A: "true", B: "false", Alone: true},
		"confirm":                   {A: `"auto"`, B: `"manual"`, Alone: true},
		"when_blocked":              clientSide(`"wait"`, `"discard"`),
		"max_resource_destructions": {A: "1", B: "2", Empty: "0"},
		"approved_plan":             approvedPlan,
		"retries":                   {A: "1", B: "2", Empty: "0"},
		"on_drift":                  clientSide(`"rerun"`, `"ignore"`),
		"rerun_after":               clientSide(`"24h"`, `"48h"`),
		"timeouts":                  {A: `{ create = "1h" }`, B: `{ create = "2h", update = "1h" }`, Empty: "{}"},
	},
})
