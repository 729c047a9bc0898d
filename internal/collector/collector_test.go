package collector_test

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/collector"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	runList      = `/organizations/[^/]+/runs$`
	errorsMetric = "hcp_tf_collector_errors_total"
	lastSuccess  = "hcp_tf_collector_last_success_timestamp_seconds"
)

// endpoint is a collector that is running, and the log from which its address is learnt.
type endpoint struct {
	t   testing.TB
	mu  sync.Mutex
	log strings.Builder
}

func (e *endpoint) Write(line []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.log.Write(line)
}

// logged waits for the log to match a pattern, and returns the match.
func (e *endpoint) logged(pattern string) (match string) {
	e.t.Helper()
	acctest.Eventually(e.t, "the log matches "+pattern, func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		match = regexp.MustCompile(pattern).FindString(e.log.String())
		return match != ""
	})
	return match
}

func (e *endpoint) get(path string) (status int, body string) {
	e.t.Helper()
	resp, err := http.Get(e.logged(`http://127\.0\.0\.1:\d+`) + path)
	if err != nil {
		e.t.Fatal(err)
	}
	defer resp.Body.Close()
	content, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(content)
}

func (e *endpoint) health() int {
	status, _ := e.get("/healthz")
	return status
}

// value scrapes one series. It is blank if there is none.
func (e *endpoint) value(series string) string {
	e.t.Helper()
	status, body := e.get("/metrics")
	if status != http.StatusOK {
		e.t.Fatalf("the scrape failed: %s", body)
	}
	_, rest, _ := strings.Cut(body, "\n"+series+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func (e *endpoint) await(series, want string) {
	e.t.Helper()
	acctest.Eventually(e.t, series+" is "+want, func() bool { return e.value(series) == want })
}

func (e *endpoint) awaitFailure() {
	e.t.Helper()
	before := e.value(errorsMetric)
	acctest.Eventually(e.t, "a poll fails", func() bool { return e.value(errorsMetric) != before })
}

func start(env *acctest.Env, args ...string) *endpoint {
	e := &endpoint{t: env.T}
	client := env.Client()
	var running sync.WaitGroup
	env.T.Cleanup(running.Wait)
	running.Go(func() {
		if err := collector.Serve(env.T.Context(), client, e,
			append([]string{"--listen=127.0.0.1:0", "--interval=1ms"}, args...)...); err != nil {
			env.T.Errorf("the collector stopped: %v", err)
		}
	})
	return e
}

func ofPool(metric string, pool acctest.Pool) string {
	return fmt.Sprintf("%s{agent_pool_id=%q,agent_pool_name=%q}", metric, pool.ID, pool.Name)
}

func desired(pool acctest.Pool) string { return ofPool("hcp_tf_agents_desired", pool) }

func inStatus(pool acctest.Pool, status string) string {
	return strings.TrimSuffix(ofPool("hcp_tf_runs", pool), "}") + fmt.Sprintf(",run_status=%q}", status)
}

// poolWithOneQueuedRun has no agent, so the run stays.
func poolWithOneQueuedRun(env *acctest.Env, name string) acctest.Pool {
	env.Sandbox.PauseAgents(true)
	pool := env.NewPool(name)
	pool.QueueRun(pool.AddWorkspace(name), `{}`, "plan_queued")
	return pool
}

func TestOnlyTheTargetedWorkspacesCount(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := poolWithOneQueuedRun(env, "pool")
	for _, name := range []string{"prod-a", "prod-b"} {
		pool.QueueRun(pool.AddWorkspace(name), `{}`, "plan_queued")
	}
	start(env, "--agent-pool", pool.Name, "--workspace", "prod-*").await(desired(pool), "2")
}

func TestMetricsFollowTheRuns(t *testing.T) {
	env := acctest.NewSandbox(t)
	hold, release := sandbox.HoldAt("pondering")
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{AfterPlan: []string{"pondering"}, Hold: hold})
	busy, idle := poolWithOneQueuedRun(env, "busy"), env.NewPool("idle")
	poolWithOneQueuedRun(env, "busy-but-not-watched")
	workspace := busy.AddWorkspace("app")
	busy.QueueRun(workspace, `{}`, "plan_queued")
	busy.QueueRun(workspace, `{}`, "pending")
	busy.QueueRun(workspace, `{"plan-only":true}`, "plan_queued")

	e := start(env, "--agent-pool", busy.Name, idle.ID, busy.ID)
	e.await(desired(busy), "3")
	for series, want := range map[string]string{
		inStatus(busy, "plan_queued"): "3", inStatus(busy, "pending"): "1", inStatus(busy, "applying"): "0",
		ofPool("hcp_tf_runs_total", busy): "4", ofPool("hcp_tf_runs_total", idle): "0", desired(idle): "0", errorsMetric: "0",
	} {
		acctest.Equal(t, series, e.value(series), want)
	}
	acctest.Equal(t, "the health", e.health(), http.StatusOK)

	env.Sandbox.PauseAgents(false)
	e.await(inStatus(busy, "pondering"), "3")
	acctest.Equal(t, "the emptied status", e.value(inStatus(busy, "plan_queued")), "0")

	// Two runs now wait for a person, and one behind them.
	release()
	e.await(desired(busy), "0")
	e.await(ofPool("hcp_tf_runs_total", busy), "3")
	acctest.Equal(t, "the emptied status that is not documented", e.value(inStatus(busy, "pondering")), "0")
}

func TestScrapesNeverReachTheAPI(t *testing.T) {
	env := acctest.NewSandbox(t)
	busy, idle := poolWithOneQueuedRun(env, "busy"), env.NewPool("idle")
	e := start(env, "--agent-pool=busy,idle", "--interval=1h", "--min-agents=2")
	e.await(desired(busy), "2")
	acctest.Equal(t, "the number of run lists for two pools", env.Count(http.MethodGet, runList), 1)

	env.Sandbox.ResetRequests()
	for range 20 {
		acctest.Equal(t, "the minimum", e.value(desired(idle)), "2")
	}
	acctest.Equal(t, "the number of requests", env.Sandbox.RequestCount(), 0)
}

func TestOutageNeverReadsAsZero(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := poolWithOneQueuedRun(env, "pool")
	mend := env.Sandbox.Inject(sandbox.Fault{Path: runList, Status: http.StatusServiceUnavailable})
	e := start(env, "--agent-pool=pool")
	e.awaitFailure()
	acctest.Equal(t, "the demand before any success", e.value(desired(pool)), "")
	acctest.Equal(t, "the time of last success", e.value(lastSuccess), "0")
	mend()

	for name, fault := range map[string]sandbox.Fault{
		"server error":  {Path: runList, Status: http.StatusBadGateway},
		"lost access":   {Path: "^/api/", Status: http.StatusNotFound},
		"revoked token": {Path: "^/api/", Status: http.StatusUnauthorized},
		"no data":       {Path: runList, Status: http.StatusOK, Body: "{}"},
		"no reply":      {Path: "^/api/", Drop: true},
	} {
		acctest.Eventually(t, "a poll succeeds", func() bool { return e.health() == http.StatusOK })
		mend := env.Sandbox.Inject(fault)
		e.awaitFailure()
		acctest.Equal(t, name+": the demand", e.value(desired(pool)), "1")
		acctest.Equal(t, name+": the health", e.health(), http.StatusServiceUnavailable)
		mend()
	}
	if e.value(lastSuccess) == "0" {
		t.Error("the time of last success was not recorded")
	}
}

func TestRenamedPoolKeepsItsValuesAndStopsNoOther(t *testing.T) {
	env := acctest.NewSandbox(t)
	renamed, other := poolWithOneQueuedRun(env, "old"), env.NewPool("other")
	e := start(env, "--agent-pool=old,other")
	e.await(desired(renamed), "1")

	// The worst moment is after the pool was looked up, and before its runs are listed.
	env.Sandbox.Inject(sandbox.Fault{Path: runList, Times: 1, Hook: func(*http.Request) {
		env.API.Patch("agent-pools/"+renamed.ID, "agent-pools", `{"name":"new"}`)
	}})
	e.logged(`agent pool \\"old\\" was not found`)
	other.QueueRun(other.AddWorkspace("app"), `{}`, "plan_queued")
	e.await(desired(other), "1")
	acctest.Equal(t, "the demand of the renamed pool", e.value(desired(renamed)), "1")
}

func TestMistakesStopItAtTheStart(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.NewPool("pool")
	expect := func(pool, want string) {
		t.Helper()
		if err := collector.Serve(t.Context(), env.Client(), io.Discard, "--listen=127.0.0.1:0", "--agent-pool", pool); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
	expect("poo", `agent pool "poo" was not found`)
	env.Sandbox.SetQuirks(sandbox.Quirks{OTF: true})
	expect("pool", "which this server lacks")
	env.Token = "wrong"
	expect("pool", "401")
	env.Organization = ""
	expect("pool", "set TFE_ORGANIZATION")
}
