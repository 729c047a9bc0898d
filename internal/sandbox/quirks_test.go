package sandbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// TestQuirksChangeTheAnswer sends the same requests with and without each quirk, and compares the last reply.
func TestQuirksChangeTheAnswer(t *testing.T) {
	const ws = "workspaces/WS"
	patch := func(attributes string) string { return "PATCH " + ws + " " + document("workspaces", attributes) }
	addVariable := func(attributes string) string {
		return "POST " + ws + "/vars " + document("vars", `"key":"k",`+attributes)
	}
	addRun := func(attributes string) string {
		return `POST runs {"data":{"type":"runs","attributes":{` + attributes +
			`},"relationships":{"workspace":{"data":{"type":"workspaces","id":"WS"}}}}}`
	}
	for _, test := range []struct {
		quirks        sandbox.Quirks
		requests      []string
		usual, quirky string
	}{
		{sandbox.Quirks{RefuseTagInclude: true}, []string{"GET " + ws + "?include=effective_tag_bindings"}, "200 ", "400 "},
		{sandbox.Quirks{RefuseOversizePage: true}, []string{"GET organizations?page[size]=101"}, `"page-size":100`, "400 "},
		{sandbox.Quirks{CaseSensitiveNames: true}, []string{"GET organizations/sandbox/workspaces/APP"}, "200 ", "404 "},
		{sandbox.Quirks{NoSafeDelete: true}, []string{"POST " + ws + "/actions/safe-delete"}, "204 ", "404 "},
		{sandbox.Quirks{EmptyOutputsWithoutState: true}, []string{"GET " + ws + "/current-state-version-outputs"}, "404 ", `"data":[]`},
		{sandbox.Quirks{TrimWorkingDirectory: true}, []string{patch(`"working-directory":"/a/"`)}, `"/a/"`, `"working-directory":"a"`},
		{sandbox.Quirks{ResolveVersionConstraints: true}, []string{patch(`"terraform-version":"~> 1.9"`)}, ` 1.9"`, `"1.15.5"`},
		{sandbox.Quirks{NoProjectRemoteState: true}, []string{patch(`"project-remote-state":true`)},
			`"project-remote-state":true`, `"project-remote-state":false`},
		{sandbox.Quirks{AutoDestroyKeepsInheritance: true}, []string{patch(`"auto-destroy-activity-duration":"1h"`)},
			`auto-destroy":false`, `auto-destroy":true`},
		{sandbox.Quirks{IndependentTriggerLists: true}, []string{patch(`"trigger-prefixes":["a"]`), patch(`"trigger-patterns":[]`)},
			`prefixes":[]`, `prefixes":["a"]`},
		{sandbox.Quirks{KeepPoolOnModeChange: true},
			[]string{patch(`"execution-mode":"agent","agent-pool-id":"POOL"`), patch(`"execution-mode":"local"`)}, "200 ", "422 "},
		{sandbox.Quirks{UniqueKeysAcrossCategories: true}, []string{addVariable(`"category":"env"`), addVariable(`"category":"terraform"`)},
			"201 ", "422 "},
		{sandbox.Quirks{FreezeSensitiveVariables: true}, []string{"PATCH " + ws + "/vars/SECRET " + document("vars", `"description":"new"`)},
			"200 ", "422 "},
		{sandbox.Quirks{AcceptLocalModeRuns: true}, []string{patch(`"execution-mode":"local"`), addRun("")}, "422 ", "201 "},
		{sandbox.Quirks{RefusePlanOnlyAutoApply: true}, []string{addRun(`"plan-only":true,"auto-apply":true`)}, "201 ", "422 "},
		{sandbox.Quirks{MirrorFlatTags: true}, []string{
			"POST " + ws + `/relationships/tags {"data":[{"type":"tags","attributes":{"name":"flat"}}]}`, "GET " + ws + "/tag-bindings",
		}, `"data":[]`, `"key":"flat"`},
		{sandbox.Quirks{LowercaseTagBindings: true}, []string{
			"PATCH " + ws + `/tag-bindings {"data":[{"type":"tag-bindings","attributes":{"key":"Env"}}]}`,
		}, `"Env"`, `"env"`},
	} {
		for quirks, want := range map[sandbox.Quirks]string{{}: test.usual, test.quirks: test.quirky} {
			f, ctx := start(t, sandbox.Options{Quirks: quirks}), t.Context()
			w := f.scripted("app")
			pool := must(f.api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("pool")}))
			secret := must(f.api.Variables.Create(ctx, w.ID, tfe.VariableCreateOptions{
				Key: new("s"), Category: new(tfe.CategoryEnv), Sensitive: new(true),
			}))
			got := ""
			for _, request := range test.requests {
				parts := strings.SplitN(strings.NewReplacer("WS", w.ID, "POOL", pool.ID, "SECRET", secret.ID).Replace(request)+" ", " ", 3)
				status, body := f.send(parts[0], parts[1], parts[2])
				got = fmt.Sprint(status, " ", body)
			}
			if !strings.Contains(got, want) {
				t.Errorf("%v: got %s, want %s", test.requests, got, want)
			}
		}
	}
}

func TestRunListsShareAnAllowanceUnlessSeparated(t *testing.T) {
	for separate, want := range map[bool]int{false: http.StatusTooManyRequests, true: http.StatusOK} {
		f := start(t, sandbox.Options{RunListRate: 1, Quirks: sandbox.Quirks{SeparateRunListLimits: separate}})
		ofWorkspace, _ := f.send(http.MethodGet, "workspaces/"+f.workspace("app").ID+"/runs", "")
		ofOrganization, _ := f.send(http.MethodGet, "organizations/"+org+"/runs", "")
		equal(t, "the workspace's list", ofWorkspace, http.StatusOK)
		equal(t, "the organization's list", ofOrganization, want)
	}
}
