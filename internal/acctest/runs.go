package acctest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
)

// UploadCode gives a workspace a main.tf, and returns the configuration version's ID.
func (e *Env) UploadCode(workspaceID, mainTF string) string {
	e.T.Helper()
	uploaded, err := runner.Upload(e.T.Context(), e.Client(), workspaceID, runner.Files(map[string]string{"main.tf": mainTF}), false)
	must(e.T, err)
	return uploaded.ID
}

// RunnableWorkspace makes a workspace whose code manages one resource, and returns its ID.
func (e *Env) RunnableWorkspace(name string) string {
	e.T.Helper()
	id := e.API.CreateWorkspace(name)
	e.UploadCode(id, `resource "terraform_data" "one" {}`)
	return id
}

// Runs lists the runs of a workspace, plan-only ones too, oldest first.
func (a *API) Runs(workspaceID string) []Object {
	a.env.T.Helper()
	runs := a.List("workspaces/" + workspaceID + "/runs?filter%5Boperation%5D=plan_only,plan_and_apply,refresh_only,destroy,empty_apply")
	// OTF takes that filter to mean plan-only runs alone, and lists every run without it.
	if !slices.ContainsFunc(runs, func(run Object) bool { return run.Text("attributes.plan-only") != "true" }) {
		if unfiltered := a.List("workspaces/" + workspaceID + "/runs"); len(unfiltered) > len(runs) {
			runs = unfiltered
		}
	}
	slices.Reverse(runs)
	return runs
}

// ExpectRuns fails the test unless the workspace's runs have these statuses, oldest first.
func (a *API) ExpectRuns(workspaceID string, statuses ...string) {
	a.env.T.Helper()
	var got []string
	for _, run := range a.Runs(workspaceID) {
		got = append(got, run.Text("attributes.status"))
	}
	Equal(a.env.T, "the list of runs", strings.Join(got, ", "), strings.Join(statuses, ", "))
}

// QueueRun starts a run as someone else would, with attributes given as JSON, and returns its ID.
func (a *API) QueueRun(workspaceID, attributes string) string {
	a.env.T.Helper()
	return a.Do(http.MethodPost, "runs", fmt.Sprintf(
		`{"data":{"type":"runs","attributes":%s,"relationships":{"workspace":{"data":{"type":"workspaces","id":%q}}}}}`, attributes,
		workspaceID)).ID()
}

// AwaitRun waits until the workspace's newest run has the status, and returns its ID.
func (a *API) AwaitRun(workspaceID, status string) (id string) {
	a.env.T.Helper()
	Eventually(a.env.T, "the newest run is "+status, func() bool {
		runs := a.Runs(workspaceID)
		if len(runs) == 0 {
			return false
		}
		id = runs[len(runs)-1].ID()
		return runs[len(runs)-1].Text("attributes.status") == status
	})
	return id
}
