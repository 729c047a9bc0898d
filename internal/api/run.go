package api

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// Run is a run as the server reports it.
type Run struct {
	RunAttributes

	ID                     string
	WorkspaceID            string
	ConfigurationVersionID string
	// Plan and Apply hold only their IDs unless the server included them.
	Plan, Apply Phase
}

// RunAttributes are the plain fields of a Run.
type RunAttributes struct {
	RunOptions

	Status     string     `json:"status"`
	Source     string     `json:"source"`
	HasChanges bool       `json:"has-changes"`
	CreatedAt  time.Time  `json:"created-at"`
	CanceledAt time.Time  `json:"canceled-at"`
	Timestamps Timestamps `json:"status-timestamps"`
	Actions    struct {
		Cancelable  bool `json:"is-cancelable"`
		Confirmable bool `json:"is-confirmable"`
		Discardable bool `json:"is-discardable"`
	} `json:"actions"`
}

// RunOptions are what a run is asked to do.
type RunOptions struct {
	Message string `json:"message"`
	// AutoApply is always sent, since the workspace's setting would apply otherwise.
	AutoApply        bool          `json:"auto-apply"`
	PlanOnly         bool          `json:"plan-only,omitempty"`
	RefreshOnly      bool          `json:"refresh-only,omitempty"`
	Destroy          bool          `json:"is-destroy,omitempty"`
	AllowEmptyApply  bool          `json:"allow-empty-apply,omitempty"`
	TerraformVersion string        `json:"terraform-version,omitempty"`
	TargetAddrs      []string      `json:"target-addrs,omitempty"`
	ReplaceAddrs     []string      `json:"replace-addrs,omitempty"`
	Variables        []RunVariable `json:"variables,omitempty"`
}

// RunVariable is a variable of one run. Its value is an HCL literal.
type RunVariable struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Timestamps says when an object entered each status.
type Timestamps map[string]string

// Latest is the time of the last change, or zero if the server gave none.
func (t Timestamps) Latest() (latest time.Time) {
	for _, text := range t {
		if moment, err := time.Parse(time.RFC3339, text); err == nil && moment.After(latest) {
			latest = moment
		}
	}
	return latest
}

// RunSucceeded reports whether a run with that status has ended well.
func RunSucceeded(status string) bool { return status == "applied" || status == "planned_and_finished" }

// RunFailed reports whether a run with that status has ended in any other way.
func RunFailed(status string) bool {
	return slices.Contains([]string{"errored", "discarded", "canceled", "force_canceled", "policy_soft_failed"}, status)
}

// Finished is false for any status that is not known to be final.
func (r Run) Finished() bool { return RunSucceeded(r.Status) || RunFailed(r.Status) }

// BeganToApply reports whether the run may have changed anything.
func (r Run) BeganToApply() bool {
	return r.Timestamps["applying-at"] != "" || r.Status == "applying" || r.Status == "applied" || strings.HasPrefix(r.Status, "post_apply_")
}

// Confirmed reports whether the run has passed the point at which it waits for confirmation.
func (r Run) Confirmed() bool {
	return r.BeganToApply() || r.Timestamps["confirmed-at"] != "" ||
		r.Status == "confirmed" || r.Status == "queuing_apply" || r.Status == "apply_queued" || strings.HasPrefix(r.Status, "pre_apply_")
}

// AwaitsOverride reports whether a failed policy or task holds the run until a person decides.
func (r Run) AwaitsOverride() bool {
	return r.Status == "policy_override" || r.Status == "tf_policy_override" || strings.HasSuffix(r.Status, "_awaiting_decision")
}

func newRun(data object[RunAttributes]) Run {
	related := data.Relationships
	return Run{
		RunAttributes:          data.Attributes,
		ID:                     data.ID,
		WorkspaceID:            related["workspace"].one().ID,
		ConfigurationVersionID: related["configuration-version"].one().ID,
		Plan:                   Phase{ID: related["plan"].one().ID, collection: "plans"},
		Apply:                  Phase{ID: related["apply"].one().ID, collection: "applies"},
	}
}

// Runs holds the calls for runs.
// They use our own documents: go-tfe gives missing counts as zero, and keeps only the timestamps that it knows.
type Runs struct{ client *Client }

// Runs returns those calls.
func (c *Client) Runs() Runs { return Runs{c} }

// Get reads a run afresh in exactly one request.
func (ns Runs) Get(ctx context.Context, id string) (Run, error) {
	got, err := getObject[RunAttributes](ctx, ns.client, route("runs", id), url.Values{"include": {"plan,apply"}})
	run := newRun(got.Data)
	for _, included := range got.Included {
		for _, phase := range []*Phase{&run.Plan, &run.Apply} {
			if included.Type == phase.collection && included.ID == phase.ID {
				_ = json.Unmarshal(included.Attributes, phase) // What is missing is read when it is needed.
			}
		}
	}
	return run, err
}

// URL is the run's page in a browser.
func (ns Runs) URL(w Workspace, runID string) string {
	if w.onOTF {
		return ns.client.page("runs", runID)
	}
	return ns.client.Workspaces().URL(w) + "/" + route("runs", runID)
}

// Create queues a run once. After a lost reply it knows the run by its message.
// A blank configurationVersionID leaves the choice of code to the server.
func (ns Runs) Create(ctx context.Context, workspaceID, configurationVersionID string, options RunOptions) (Run, error) {
	body := newObject("runs", options)
	body.Relationships = map[string]relationship{"workspace": toOne("workspaces", workspaceID)}
	if configurationVersionID != "" {
		body.Relationships["configuration-version"] = toOne("configuration-versions", configurationVersionID)
	}
	inDoubt := false
	return createOnce(ctx, ns.client, creation[Run]{
		key:              "run " + workspaceID,
		allowsDuplicates: true,
		create: func(ctx context.Context) (Run, error) {
			got, err := writeObject[RunAttributes](ctx, ns.client, http.MethodPost, "runs", body)
			inDoubt = inDoubt || IsUncertain(err)
			return newRun(got.Data), err
		},
		find: func(ctx context.Context) ([]Run, error) {
			if !inDoubt {
				return nil, nil // A plain refusal is not worth a request to the run list.
			}
			return ns.madeWith(ctx, workspaceID, configurationVersionID, options)
		},
		identify: func(r Run) (string, time.Time) { return r.ID, r.CreatedAt },
	})
}

// Confirm lets a planned run apply. Like the other actions, it takes effect later.
func (ns Runs) Confirm(ctx context.Context, id, comment string) error {
	return cause(ns.client.tfe.Runs.Apply(ctx, id, tfe.RunApplyOptions{Comment: &comment}))
}

// Discard ends a run that is pending, or that waits for a person.
func (ns Runs) Discard(ctx context.Context, id, comment string) error {
	return cause(ns.client.tfe.Runs.Discard(ctx, id, tfe.RunDiscardOptions{Comment: &comment}))
}

// Cancel interrupts a run. Check Actions.Cancelable first: some servers rewrite a finished run.
func (ns Runs) Cancel(ctx context.Context, id, comment string) error {
	return cause(ns.client.tfe.Runs.Cancel(ctx, id, tfe.RunCancelOptions{Comment: &comment}))
}
