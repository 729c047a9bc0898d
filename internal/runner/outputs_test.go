package runner_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func (f fixture) outputsOf(got outcome, reveal runner.Reveal) runner.Outputs {
	f.T.Helper()
	outputs, err := runner.RunOutputs(f.T.Context(), f.Client(), got.Result, reveal)
	if err != nil {
		f.T.Fatal(err)
	}
	return outputs
}

func TestOutputsKeepTheirTypesAndSecretsStayBehind(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks, sandbox.RunScript{Outputs: map[string]sandbox.Output{
			"zones":  {Value: `["a","b"]`, Type: `["set","string"]`},
			"none":   {Value: `{}`, Type: `["map","bool"]`},
			"big":    {Value: `12345678901234567890123`},
			"secret": {Value: `["hunter2"]`, Type: `["list","string"]`, Sensitive: true},
		}})
		got := f.run(runner.Request{}).ends("applied")
		// A server that includes no outputs with a state leaves them to the list, which shows secrets.
		f.Sandbox.Inject(sandbox.Fault{Path: "/current-state-version$", Status: http.StatusBadRequest, Times: 1})
		outputs := f.outputsOf(got, nil)
		want := cty.ObjectVal(map[string]cty.Value{
			"zones": cty.SetVal([]cty.Value{cty.StringVal("a"), cty.StringVal("b")}),
			"none":  cty.MapValEmpty(cty.Bool),
			"big":   cty.MustParseNumberVal("12345678901234567890123"),
		})
		if plain := cty.ObjectVal(outputs.Plain); !plain.RawEquals(want) || len(outputs.Sensitive) > 0 {
			t.Errorf("the outputs are %#v and %#v", plain, outputs.Sensitive)
		}
		acctest.Equal(t, "reads of sensitive outputs", f.Count(http.MethodGet, "/state-version-outputs/"), 0)
		acctest.Equal(t, "the secret's having come with the list", slices.ContainsFunc(f.Requests(), func(r sandbox.Request) bool {
			return strings.HasSuffix(r.Path, "/outputs") && strings.Contains(string(r.Response), "hunter2")
		}), true)
		secret := f.outputsOf(got, runner.RevealAll).Sensitive["secret"]
		acctest.Equal(t, "the secret's being right", secret.RawEquals(cty.ListVal([]cty.Value{cty.StringVal("hunter2")})), true)
	})
}

func TestOutputsAreThoseOfTheRunNotOfALaterOne(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		writes := func(value string) sandbox.RunScript {
			return sandbox.RunScript{Outputs: map[string]sandbox.Output{"n": {Value: value}}}
		}
		unchanged := sandbox.RunScript{Changes: &sandbox.Changes{}}
		f := newFixture(t, quirks, unchanged, writes("1"), unchanged, writes("2"))
		var runs []outcome
		for _, status := range []string{"planned_and_finished", "applied", "planned_and_finished", "applied"} {
			runs = append(runs, f.run(runner.Request{}).ends(status))
			if quirks.OTF {
				// It does not say which run wrote a state, and runs are timed to the second.
				time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
			}
		}
		var got []string
		for _, run := range runs {
			got = append(got, runner.Literal(cty.ObjectVal(f.outputsOf(run, nil).Plain)))
		}
		acctest.Equal(t, "the outputs", strings.Join(got, " "), `{} {"n" = 1} {"n" = 1} {"n" = 2}`)
	})
}

func TestOutputsWaitForProcessingAndReadEveryPage(t *testing.T) {
	env := acctest.NewSandbox(t, func(o *sandbox.Options) { o.ProcessingDelay = 300 * time.Millisecond })
	script := sandbox.RunScript{Outputs: map[string]sandbox.Output{}}
	for i := range 101 {
		script.Outputs[fmt.Sprint("o", i)] = sandbox.Output{Value: "true"}
	}
	env.Sandbox.ScriptAllRuns(script)
	f := fixture{env, env.RunnableWorkspace("app")}
	acctest.Equal(t, "the run's outputs", len(f.outputsOf(f.run(runner.Request{}).ends("applied"), nil).Plain), 101)

	current, err := runner.CurrentOutputs(t.Context(), f.Client(), f.run(runner.Request{}).ends("applied").Workspace, nil)
	if err != nil || len(current.Plain) != 101 {
		t.Errorf("got %d current outputs and the error %v", len(current.Plain), err)
	}
}

func TestOutputsNeedNoAccessToState(t *testing.T) {
	f := newFixture(t, onHCP, sandbox.RunScript{Outputs: map[string]sandbox.Output{"n": {Value: "1"}}})
	f.Sandbox.Inject(sandbox.Fault{Path: "state-version$", Status: http.StatusNotFound})
	acctest.Equal(t, "outputs", len(f.outputsOf(f.run(runner.Request{}).ends("applied"), nil).Plain), 1)
}
