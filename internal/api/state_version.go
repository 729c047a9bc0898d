package api

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// StateVersion is one state of a workspace.
type StateVersion struct {
	ID string `json:"-"`
	// RunID is blank for state that no run wrote, and on servers that do not say.
	RunID       string    `json:"-"`
	Serial      int64     `json:"serial"`
	CreatedAt   time.Time `json:"created-at"`
	Status      string    `json:"status"`
	Processed   *bool     `json:"resources-processed"`
	DownloadURL string    `json:"hosted-state-download-url"`

	// outputs is nil unless the reply held all of them, with their types.
	outputs []Output
}

func newStateVersion(data object[StateVersion]) StateVersion {
	version := data.Attributes
	version.ID, version.RunID = data.ID, data.Relationships["run"].one().ID
	return version
}

// StateVersions holds the calls for state versions.
// They use our own documents: go-tfe gives a missing resources-processed as false.
type StateVersions struct{ client *Client }

// StateVersions returns those calls.
func (c *Client) StateVersions() StateVersions { return StateVersions{c} }

func (ns StateVersions) read(ctx context.Context, path string) (StateVersion, error) {
	got, err := getObject[StateVersion](ctx, ns.client, path, nil)
	return newStateVersion(got.Data), err
}

// Current reads a workspace's newest state. The error is an ErrNotFound if there is
// none, or if the token may not read it.
func (ns StateVersions) Current(ctx context.Context, w Workspace) (StateVersion, error) {
	if err := ns.client.CheckRight(w, ReadState); err != nil {
		return StateVersion{}, err
	}
	return ns.read(ctx, route("workspaces", w.ID, "current-state-version"))
}

// CurrentWithOutputs is Current for a caller who goes on to Outputs.OfState, which then needs no request on most servers.
func (ns StateVersions) CurrentWithOutputs(ctx context.Context, w Workspace) (StateVersion, error) {
	if err := ns.client.CheckRight(w, ReadState); err != nil {
		return StateVersion{}, err
	}
	got, err := getObject[StateVersion](ctx, ns.client, route("workspaces", w.ID, "current-state-version"), url.Values{"include": {"outputs"}})
	if StatusOf(err) == http.StatusBadRequest {
		return ns.Current(ctx, w)
	}
	version := newStateVersion(got.Data)
	if version.Processed != nil && *version.Processed {
		version.outputs = indexIncluded(got.Included).outputs(got.Data.Relationships["outputs"])
	}
	return version, err
}

// List streams a workspace's states, newest first.
func (ns StateVersions) List(ctx context.Context, w Workspace) iter.Seq2[StateVersion, error] {
	query := url.Values{"filter[organization][name]": {w.Organization}, "filter[workspace][name]": {w.Name}}
	return where(objects(ctx, ns.client, "state-versions", query, newStateVersion),
		func(v StateVersion) bool { return v.Status != "pending" && v.Status != "discarded" })
}

// AppliedIDs names the states that an apply has written so far. It is nil if the server does not say.
func (ns StateVersions) AppliedIDs(ctx context.Context, apply Phase) ([]string, error) {
	got, err := getObject[struct{}](ctx, ns.client, route("applies", apply.ID), nil)
	if states := got.Data.Relationships["state-versions"]; states.many() != nil {
		return states.ids(), err
	}
	return nil, err
}

// Applied reads the last state that an apply wrote. Its ID is blank if the server names none.
func (ns StateVersions) Applied(ctx context.Context, apply Phase) (last StateVersion, err error) {
	ids, err := ns.AppliedIDs(ctx, apply)
	for _, id := range ids {
		version, err := ns.read(ctx, route("state-versions", id))
		if err != nil {
			return StateVersion{}, err
		}
		if version.Status != "discarded" && version.Serial >= last.Serial {
			last = version
		}
	}
	return last, err
}

// awaitProcessed waits until the server has extracted a state's outputs.
func (ns StateVersions) awaitProcessed(ctx context.Context, version StateVersion) (err error) {
	deadline := time.Now().Add(ns.client.config.Timing.Settle)
	// Most states take only a moment, so the first pauses are short.
	poll := ns.client.config.Timing.Poll
	for pause := poll / 4; err == nil && version.Processed != nil && !*version.Processed; pause = min(2*pause, poll) {
		if time.Now().After(deadline) {
			return errors.New("the server is still processing state version " + version.ID)
		}
		if err = Sleep(ctx, pause); err == nil {
			version, err = ns.read(Polling(ctx), route("state-versions", version.ID))
		}
	}
	return err
}
