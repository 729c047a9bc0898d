package runner_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestVariablesAreRedactedAtAnyDepth(t *testing.T) {
	const quoted, lines = `hush<"one">`, "hush-first-line\nhush-second-line"
	log := fmt.Sprintf("Error: bad login %q for db\n│ %s\n%s hush-in-a-set\nat port 5432",
		quoted, strings.ReplaceAll(lines, "\n", "\n│ "), strings.Repeat("x", 993))
	f := newFixture(t, onHCP, sandbox.RunScript{FailPlan: true, PlanLog: log})
	var shown []string
	got := f.run(runner.Request{
		Progress: func(line string) { shown = append(shown, line) },
		Variables: map[string]string{"login": runner.Literal(cty.ObjectVal(map[string]cty.Value{
			"name": cty.StringVal("db"), "port": cty.NumberIntVal(5432), "org": cty.StringVal(f.Organization),
			"keys": cty.TupleVal([]cty.Value{cty.StringVal(quoted), cty.StringVal(lines), cty.StringVal("hush-in-a-set")}),
		}))},
	}).fails(`bad login "\(sensitive\)" for db`, "at port 5432", "/app/sandbox/workspaces/app/runs/")

	// A refresh explains a run that it did not start.
	shown = append(shown, got.err.Error(), runner.Explain(t.Context(), f.Client(), got.Run))
	if all := strings.Join(shown, "\n"); strings.Contains(all, "hush") {
		t.Errorf("a secret is in:\n%s", all)
	}
}

func TestVariableThatIsAWordOfTheServersChangesNoDecision(t *testing.T) {
	f := newFixture(t, onHCP)
	f.Sandbox.Inject(sandbox.Fault{
		Method: http.MethodPost, Path: "/runs$", Times: 1, Status: http.StatusUnprocessableEntity,
		Body: `{"errors":[{"detail":"Configuration version is still being processed"}]}`,
	})
	f.run(runner.Request{Variables: map[string]string{"stage": `"processed"`}}).ends("applied")
}

// This test is not parallel, since it measures the heap.
func TestCauseIsFoundAtTheEndOfAHugeLog(t *testing.T) {
	const chunks, allowedGrowth = 70, 16 << 20
	liveBytes := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for name, filler := range map[string]string{"many lines": strings.Repeat("x", 127) + "\n", "one line": "x"} {
		chunk := []byte(strings.Repeat(filler, 1<<20/len(filler)))
		var served, peak atomic.Int64
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path != "/log":
				fmt.Fprint(w, `{"tfe.v2":"/api/v2/"}`)
			case served.Add(1) <= chunks:
				_, _ = w.Write(chunk)
			default:
				fmt.Fprint(w, "\nError: the cause\n\x03")
			}
			if served.Load()%20 == 0 {
				peak.Store(max(peak.Load(), liveBytes()))
			}
		}))
		defer server.Close()
		client, err := api.New(api.Config{Hostname: server.URL, Token: "token", SkipVerify: new(true)})
		acctest.Must(t, err)
		run := api.Run{RunAttributes: api.RunAttributes{Status: "errored"}, Plan: api.Phase{Status: "errored", LogURL: "/log"}}

		before := liveBytes()
		if text := runner.Explain(t.Context(), client, run); !strings.HasSuffix(text, "Error: the cause") {
			t.Errorf("%s: the explanation is %.200q", name, text)
		}
		t.Logf("%s: the heap grew by %d KiB", name, (peak.Load()-before)>>10)
		if peak.Load()-before > allowedGrowth {
			t.Errorf("%s: the log was held in memory", name)
		}
	}
}
