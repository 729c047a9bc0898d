package runner_test

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
)

// enforce puts a mandatory OPA policy into an overridable, global set of the same name.
func (f fixture) enforce(name, rules string) {
	if _, err := exec.LookPath("opa"); err != nil {
		f.T.Skip("needs opa")
	}
	policy := f.API.Create(f.API.In("policies"), "policies", acctest.JSON(acctest.Object{
		"name": name, "kind": "opa", "query": "data." + name + ".deny", "enforcement-level": "mandatory",
	})).ID()
	f.API.Do(http.MethodPut, "policies/"+policy+"/upload", "package "+name+"\n"+rules)
	set := f.API.Create(f.API.In("policy-sets"), "policy-sets", `{"name":"`+name+`","kind":"opa","global":true,"overridable":true}`).ID()
	f.API.Relate(http.MethodPost, "policy-sets/"+set+"/relationships/policies", "policies", policy)
}

// attachFailingTask attaches a task that reports a failure with the message.
func (f fixture) attachFailingTask(name, level, stage, message string) {
	url := f.Receiver(func(_ http.ResponseWriter, r *http.Request) {
		var task struct {
			Token    string `json:"access_token"`
			Callback string `json:"task_result_callback_url"`
		}
		if json.NewDecoder(r.Body).Decode(&task) != nil || task.Callback == "" {
			return
		}
		callback, _ := http.NewRequestWithContext(r.Context(), http.MethodPatch, task.Callback,
			strings.NewReader(`{"data":{"type":"task-results","attributes":{"status":"failed","message":"`+message+`"}}}`))
		callback.Header = http.Header{"Authorization": {"Bearer " + task.Token}, "Content-Type": {"application/vnd.api+json"}}
		if response, err := f.Sandbox.HTTPClient().Do(callback); err == nil {
			_ = response.Body.Close()
		}
	})
	task := f.API.Create(f.API.In("tasks"), "tasks", acctest.JSON(acctest.Object{"name": name, "category": "task", "url": url})).ID()
	f.API.Do(http.MethodPost, "workspaces/"+f.workspace+"/tasks", `{"data":{"type":"workspace-tasks",
		"attributes":{"enforcement-level":"`+level+`","stages":["`+stage+`"]},
		"relationships":{"task":{"data":{"type":"tasks","id":"`+task+`"}}}}}`)
}

func TestOPAFailureNamesThePolicyAndCanBeOverridden(t *testing.T) {
	f := newFixture(t, onHCP)
	f.Timing.Grace = 100 * time.Millisecond
	f.enforce("frozen", `deny contains r.address if { some r in input.plan.resource_changes }`)
	const named = `policy "frozen" of the set "frozen" failed`
	f.run(runner.Request{Mode: runner.ModePlan}).fails("ended as errored", named)
	id := f.run(runner.Request{}).fails("needs a person to override", named).ID
	f.API.Do(http.MethodPost, "task-stages/"+f.API.List("runs/" + id + "/task-stages")[0].ID()+"/actions/override", "")
	acctest.Equal(t, "the run that is applied", f.run(runner.Request{}).ends("applied").ID, id)
}

func TestBrokenPolicyIsExplained(t *testing.T) {
	f := newFixture(t, onHCP)
	f.enforce("broken", `deny := [`)
	f.run(runner.Request{}).fails(`policy set "broken": broken.rego:2`)
}

func TestFailedMandatoryTaskIsNamed(t *testing.T) {
	t.Parallel()
	for _, stage := range []string{"pre_plan", "post_plan", "pre_apply"} {
		t.Run(stage, func(t *testing.T) {
			f := newFixture(t, onHCP)
			f.attachFailingTask("lint", "advisory", stage, "untidy")
			f.attachFailingTask("scan", "mandatory", stage, "2 findings")
			f.run(runner.Request{}).fails(`ended as errored, stopped by the ` + stage + ` task stage ts-\S+ \(task "scan": 2 findings\)`)
		})
	}
}

func TestFailedAdvisoryTaskStopsNothing(t *testing.T) {
	f := newFixture(t, onHCP)
	f.attachFailingTask("lint", "advisory", "post_plan", "untidy")
	f.attachFailingTask("audit", "mandatory", "post_apply", "too late")
	f.run(runner.Request{}).ends("applied")
}
