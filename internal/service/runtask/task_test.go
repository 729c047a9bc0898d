package runtask_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const globalSettings = `
	resource "hcptf_organization_run_task_global_settings" "test" {
	  task_id           = hcptf_organization_run_task.test.id
	  enforcement_level = "mandatory"
	  stages            = ["pre_plan", "post_plan"]
	}`

func task(address, arguments string) string {
	return fmt.Sprintf("resource \"hcptf_organization_run_task\" \"test\" {\n name = \"scanner\"\n url = %q\n%s\n}\n", address, arguments)
}

func TestTaskAndItsGlobalSettingsShareNoField(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli, service := env.CLI(), env.Receiver(nil)
	cli.Write(task(service, `hmac_key = "first"`) + globalSettings).TryApply().OK()
	path := "tasks/" + cli.ID("hcptf_organization_run_task.test")
	env.API.Patch(path, "tasks", `{"global-configuration":{"stages":["post_plan","pre_plan"]}}`)

	for _, step := range []struct{ arguments, sent string }{{"hmac_key_wo = \"second\"\n hmac_key_wo_version = 1", "second"}, {"", ""}} {
		env.Sandbox.ResetRequests()
		cli.Write(task(service, step.arguments) + globalSettings).TryApply().OK().
			Planned(map[string]string{"hcptf_organization_run_task.test": "update"})
		acctest.Equal(t, "the key alone was sent", strings.Contains(env.Writes()[0], fmt.Sprintf(`{"hmac-key":%q}`, step.sent)), true)
	}
	env.API.Expect(path, map[string]string{"attributes.global-configuration.enabled": "true"})

	cli.Write(task(service, "")).TryApply().OK()
	env.API.Expect(path, map[string]string{"attributes.global-configuration.enabled": "false", "attributes.enabled": "true"})
}

func TestTaskRefusalsSayWhatToDo(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli, service := env.CLI(), env.Receiver(nil)
	broken := env.Receiver(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	cli.Write(task(broken, "")).TryApply().Fails("sends a test request to url", "accepts hmac_key")

	pool := env.NewPool("agents").ID
	env.Sandbox.SetPlan(env.Organization, "Standard")
	cli.Write(task(service, fmt.Sprintf("agent_pool_id = %q", pool))).TryApply().Fails("does not include run tasks that are called through")
	cli.Write(task(service, "")+globalSettings).TryApply().Fails("does not include global run tasks", "hcptf_workspace_run_task")

	workspace := "workspaces/" + env.API.CreateWorkspace("app")
	env.API.Do(http.MethodPost, workspace+"/tasks", fmt.Sprintf(`{"data":{"type":"workspace-tasks",
		"attributes":{"enforcement-level":"advisory"},"relationships":{"task":{"data":{"type":"tasks","id":%q}}}}}`,
		cli.ID("hcptf_organization_run_task.test")))
	cli.Destroy().Fails("still attached to these workspaces: app. Detach it first")
}

func TestGlobalSettingsGoWithTheirTask(t *testing.T) {
	env := acctest.NewSandbox(t)
	id := env.API.CreateRunTask("scanner")
	env.API.Delete("tasks/" + id)
	_, err := env.Client().GlobalTasks().Refresh(t.Context(), id)
	acctest.Equal(t, "gone", api.IsGone(err), true)
	acctest.Equal(t, "switching off", env.Client().GlobalTasks().Disable(t.Context(), id), nil)
}

func TestServerThatKeepsGlobalSettingsInTaskConfigs(t *testing.T) {
	env := acctest.NewSandbox(t)
	ctx, id, calls := t.Context(), env.API.CreateRunTask("scanner"), env.Client().GlobalTasks()
	config := func(global bool) string {
		return fmt.Sprintf(`{"data":{"id":"config-1","type":"task-configs",
			"attributes":{"global":%t,"allowed-stages":["pre_plan"],"enforcement-level":"mandatory"}}}`, global)
	}
	set := func(wanted api.GlobalTaskSettings) {
		t.Helper()
		current, err := calls.Get(ctx, id)
		acctest.Must(t, err)
		got, err := calls.Set(ctx, current, wanted)
		acctest.Must(t, err)
		acctest.Equal(t, "the settings", acctest.JSON(got), acctest.JSON(wanted))
	}

	// With the feature switched off, the task itself holds them.
	restore := env.Sandbox.Inject(sandbox.Fault{Path: "/task-configs", Status: http.StatusNotFound})
	set(api.GlobalTaskSettings{Stages: []string{"pre_apply"}, EnforcementLevel: "advisory"})
	env.API.Expect("tasks/"+id, map[string]string{"attributes.global-configuration.stages": `["pre_apply"]`})
	restore()

	env.Sandbox.ResetRequests()
	restore = env.Sandbox.Inject(sandbox.Fault{Path: "/for-owner$", Status: http.StatusOK, Body: `{"data":null}`})
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/task-configs$", Status: http.StatusCreated, Body: config(true)})
	set(api.GlobalTaskSettings{Enabled: true, Stages: []string{"pre_plan"}, EnforcementLevel: "mandatory"})
	restore()

	env.Sandbox.Inject(sandbox.Fault{Path: "/for-owner$", Status: http.StatusOK, Body: config(true)})
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPatch, Path: "/task-configs/config-1$", Status: http.StatusOK, Body: config(false)})
	acctest.Must(t, calls.Disable(ctx, id))
	acctest.Equal(t, "the writes to the config", env.Count(http.MethodPatch, "/config-1$"), 1)
	acctest.Equal(t, "the writes to the task", env.Count(http.MethodPatch, id), 0)
}

func TestInvalidTask(t *testing.T) {
	const base = "name = \"a\"\n url = \"https://tasks.invalid\"\n"
	acctest.NewSandbox(t).ExpectInvalid("hcptf_organization_run_task", map[string]string{
		"name = \"a b\"\n url = \"https://tasks.invalid\"":               "Invalid name",
		"name = \"a\"\n url = \"tasks.invalid\"":                         "Invalid url",
		base + `category = "other"`:                                      "must be one of",
		base + `hmac_key_wo_version = 1`:                                 "needs hmac_key_wo",
		base + fmt.Sprintf("description = %q", strings.Repeat("é", 301)): "at most 300",
	})
}
