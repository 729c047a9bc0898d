package sandbox_test

import (
	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var _ = registerTour((*fixture).tourQueries)

func (f *fixture) query(w *tfe.Workspace) *tfe.QueryRun {
	options := tfe.QueryRunCreateOptions{Source: tfe.QueryRunSourceAPI, Workspace: &tfe.Workspace{ID: w.ID}}
	return must(f.api.QueryRuns.Create(f.t.Context(), options))
}

func (f *fixture) endOfQuery(q *tfe.QueryRun) tfe.QueryRunStatus {
	f.eventually("the query's end", func() bool {
		q = must(f.api.QueryRuns.Read(f.t.Context(), q.ID))
		return q.Status != tfe.QueryRunPending && q.Status != tfe.QueryRunRunning
	})
	return q.Status
}

func (f *fixture) tourQueries() {
	api, ctx := f.api, f.t.Context()
	hold, _ := sandbox.HoldAt("running")
	w := f.scripted("queried", sandbox.RunScript{Hold: hold, IgnoreCancel: true}, sandbox.RunScript{Hold: hold})
	q := f.query(w)
	f.expect("POST", "queries/"+q.ID+"/actions/force-cancel", "", 409, "transition not allowed")
	check(api.QueryRuns.Cancel(ctx, q.ID))
	check(api.QueryRuns.ForceCancel(ctx, q.ID))
	equal(f.t, "forced", f.endOfQuery(q), tfe.QueryRunCanceled)
	q = f.query(w)
	check(api.QueryRuns.Cancel(ctx, q.ID))
	equal(f.t, "canceled", f.endOfQuery(q), tfe.QueryRunCanceled)
	equal(f.t, "left alone", f.endOfQuery(f.query(w)), tfe.QueryRunFinished)
	f.expect("GET", "workspaces/"+w.ID+"/queries?include=created-by", "", 200, `"username"`)
	f.expect("GET", "workspaces/"+w.ID+"/runs?filter[operation]=plan_only", "", 200, `"data":[]`)
}
