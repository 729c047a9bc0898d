package collector_test

import (
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestRunListOnServersThatDoLess(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	large := env.NewPool("large")
	workspace := large.AddWorkspace("app")
	large.QueueRun(workspace, `{}`, "planned")
	for range 100 {
		large.QueueRun(workspace, `{}`, "pending")
	}
	large.QueueRun(workspace, `{"plan-only":true}`, "planned_and_finished")
	small := poolWithOneQueuedRun(env, "small")
	poolWithOneQueuedRun(env, "not-asked-for")

	ignoring := func(parameters ...string) sandbox.Fault {
		return sandbox.Fault{Path: runList, Hook: func(r *http.Request) {
			query := r.URL.Query()
			for _, parameter := range parameters {
				query.Del(parameter)
			}
			r.URL.RawQuery = query.Encode()
		}}
	}
	for name, c := range map[string]struct {
		faults            []sandbox.Fault
		lists, workspaces int
	}{
		"all is honoured":        {nil, 2, 0},
		"filters are ignored":    {[]sandbox.Fault{ignoring("filter[agent_pool_names]", "filter[status_group]", "filter[status]")}, 3, 0},
		"the group is ignored":   {[]sandbox.Fault{ignoring("filter[status_group]")}, 3, 0},
		"the include is unused":  {[]sandbox.Fault{ignoring("include")}, 2, 2},
		"the include is refused": {[]sandbox.Fault{{Path: runList, Status: http.StatusBadRequest, Times: 1}}, 3, 2},
		"workspaces do not name their pool": {[]sandbox.Fault{ignoring("include"), {
			Path: "/workspaces/ws-", Status: http.StatusOK,
			Body: `{"data":{"id":"ws-1","type":"workspaces","attributes":{"execution-mode":"agent"}}}`,
		}}, 5, 3},
	} {
		var removals []func()
		for _, fault := range c.faults {
			removals = append(removals, env.Sandbox.Inject(fault))
		}
		env.Sandbox.ResetRequests()
		runs, err := env.Client().AgentPools().UnfinishedRuns(t.Context(), env.Organization,
			[]api.AgentPool{{ID: large.ID, Name: large.Name}, {ID: small.ID, Name: small.Name}})
		if err != nil || len(runs) != 2 || len(runs[large.ID]) != 101 || len(runs[small.ID]) != 1 {
			t.Errorf("%s: got %d and %d runs in %d pools, and the error %v; want 101 and 1 in 2", name,
				len(runs[large.ID]), len(runs[small.ID]), len(runs), err)
		}
		acctest.Equal(t, name+": the number of list requests", env.Count(http.MethodGet, runList), c.lists)
		acctest.Equal(t, name+": the number of workspaces read", env.Count(http.MethodGet, "/workspaces/ws-"), c.workspaces)
		for _, remove := range removals {
			remove()
		}
	}
}
