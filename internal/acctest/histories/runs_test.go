package histories

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// work is what a run was asked to do.
type work struct {
	record, revision, code string
	// variable is in the runs' triggers. setVariable is linked to them by depends_on alone.
	variable, setVariable string
}

// run is what the model has seen of one run.
type run struct {
	work
	id, status, versionID string
	destroy               bool
	// changedState is true once the run has begun to apply.
	changedState bool
}

func (r *run) built() bool { return r.status == "applied" && !r.destroy }

func (r *run) String() string {
	if r.destroy {
		return fmt.Sprintf("%s (destroy, %s)", r.id, r.status)
	}
	return fmt.Sprintf("%s (%s, %+v)", r.id, r.status, r.work)
}

var finalStatuses = []string{"applied", "planned_and_finished", "errored", "discarded", "canceled", "force_canceled"}

// restingRuns waits until the workspace has done all that it will do unattended, and lists its runs, oldest first.
func (w *world) restingRuns(workspaceID string) (runs []acctest.Object) {
	acctest.Eventually(w.t, "the workspace is at rest", func() bool {
		runs = w.env.API.Runs(workspaceID)
		head := slices.IndexFunc(runs, func(r acctest.Object) bool { return !slices.Contains(finalStatuses, r.Text("attributes.status")) })
		_, state := w.env.API.Try(http.MethodGet, "workspaces/"+workspaceID+"/current-state-version", "")
		return (head < 0 || runs[head].Text("attributes.actions.is-confirmable") == "true") &&
			state.Text("data.attributes.resources-processed") != "false"
	})
	return runs
}

// observeRuns brings the model up to date, and returns the runs that have changed the workspace's state since it last looked.
func (w *world) observeRuns(workspace string) (fresh []*run) {
	id := w.idOf(workspace)
	if id == "" {
		return nil
	}
	for _, listed := range w.restingRuns(id) {
		r := w.runs[listed.ID()]
		if r == nil {
			r = &run{id: listed.ID(), destroy: listed.Text("attributes.is-destroy") == "true"}
			_, _ = fmt.Sscan(listed.Text("attributes.message"), &r.record, &r.revision) // A destroy run's words are never used.
			r.versionID = listed.Text("relationships.configuration-version.data.id")
			r.code = w.codeOf(r.versionID)
			// Variables are written before the runs of an apply, so these are the ones that it was planned with.
			r.variable, r.setVariable = w.variablesOf(workspace)
			w.runs[r.id] = r
		}
		if status := listed.Text("attributes.status"); status != r.status {
			r.status = status
			w.t.Logf("    %s: %s", workspace, r)
		}
		if !r.changedState && listed.Text("attributes.status-timestamps.applying-at") != "" {
			r.changedState = true
			fresh = append(fresh, r)
		}
	}
	return fresh
}

func (w *world) variablesOf(workspace string) (variable, setVariable string) {
	if workspace != "app" {
		return "", ""
	}
	for _, item := range w.find("variable") {
		variable = item.Text("attributes.value")
	}
	if w.idOf("attachment") != "" {
		for _, item := range w.find("set_variable") {
			setVariable = item.Text("attributes.value")
		}
	}
	return variable, setVariable
}

var editionMark = regexp.MustCompile(`edition-\d+`)

// codeOf downloads a configuration version, and returns the edition that is written in it.
func (w *world) codeOf(versionID string) string {
	request, err := http.NewRequest(http.MethodGet, "https://"+w.env.Hostname+"/api/v2/configuration-versions/"+versionID+"/download", nil)
	w.must(err)
	request.Header.Set("Authorization", "Bearer "+w.env.Token)
	reply, err := w.env.Sandbox.HTTPClient().Do(request)
	w.must(err)
	defer reply.Body.Close()
	archive, err := gzip.NewReader(reply.Body)
	w.must(err)
	content, err := io.ReadAll(archive)
	w.must(err)
	return string(editionMark.Find(content))
}

// destroyOutside empties a workspace as a person would, discarding whatever waits ahead.
func (w *world) destroyOutside(workspace string) {
	id := w.idOf(workspace)
	if len(w.applied[id]) == 0 {
		return
	}
	for _, listed := range slices.Backward(w.env.API.Runs(id)) {
		if listed.Text("attributes.actions.is-discardable") == "true" {
			w.env.API.Do(http.MethodPost, "runs/"+listed.ID()+"/actions/discard", "")
		}
	}
	w.env.API.QueueRun(id, `{"is-destroy":true,"auto-apply":true}`)
	w.applied[id] = append(w.applied[id], w.observeRuns(workspace)...)
}

// allowRepeat lets each record that is, or refers to, the block run once more with nothing new to apply.
func (w *world) allowRepeat(name string) {
	for _, b := range blocks {
		if b.name == name || b.refersTo(name) {
			w.mayRepeat[b.name] = true
		}
	}
}

// checkRuns fails if an apply ran anything that it had no reason to.
func (w *world) checkRuns(s step) {
	for _, workspace := range workspaces {
		id := w.idOf(workspace)
		variable, setVariable := w.variablesOf(workspace)
		for _, r := range w.observeRuns(workspace) {
			switch earlier := lastOfRecord(w.applied[id], r.record); {
			// No provider is told of create_before_destroy, so a workspace under -replace counts as going away.
			case r.destroy && !w.asksToDelete(s, destroyers[workspace]) && s.Replace != workspace:
				w.t.Errorf("the workspace %s was emptied unasked, by %s", workspace, r)
			case r.destroy:
			case (r.variable != variable || r.setVariable != setVariable) && w.config.has("set_variable") && w.config.has("attachment"):
				w.t.Errorf("a plan was confirmed after its variables had changed: %s, but they are %q and %q", r, variable, setVariable)
			case earlier != nil && earlier.work == r.work && !w.mayRepeat[r.record]:
				w.t.Errorf("a revision was applied twice for no reason: %s repeats %s", r, earlier.id)
			}
			if r.built() {
				w.mayRepeat[r.record] = false
			}
			w.applied[id] = append(w.applied[id], r)
		}
	}
}

// lastOfRecord returns a record's latest run, unless a destroy or a failed attempt has undone it since.
func lastOfRecord(applied []*run, record string) *run {
	for _, r := range slices.Backward(applied) {
		if !r.built() {
			return nil
		}
		if r.record == record {
			return r
		}
	}
	return nil
}

// runDifferences lists where a workspace does not hold what its records are configured to run.
func (w *world) runDifferences() (differences []string) {
	for _, workspace := range workspaces {
		applied := w.applied[w.idOf(workspace)]
		for _, record := range records[workspace] {
			if w.config.has(record) {
				if difference := w.recordDifference(record, applied); difference != "" {
					differences = append(differences, record+" "+difference)
				}
			}
		}
	}
	return differences
}

func (w *world) recordDifference(record string, applied []*run) string {
	forms := w.config.forms
	want := work{record: record, revision: fmt.Sprint(forms[record].edition), code: edition(forms[record].edition)}
	if record != "module" {
		want.code, want.variable = edition(forms["code"].edition), edition(forms["variable"].edition)
	}
	var own *run
	for _, r := range applied {
		if r.destroy && r.status == "applied" {
			own = nil
		} else if r.built() && r.record == record {
			own = r
		}
	}
	if own == nil {
		return "has no run whose resources still stand"
	}
	// A change that reaches a run by depends_on alone starts none.
	want.setVariable = own.setVariable
	if own.work != want {
		return fmt.Sprintf("last ran %s, want %+v", own, want)
	}
	if last := applied[len(applied)-1]; !last.built() || last.code != want.code || last.variable != want.variable {
		return "is overtaken by " + last.String()
	}
	return ""
}
