package api

import (
	"context"
	"errors"
	"iter"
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
}

func newStateVersion(data object[StateVersion]) StateVersion {
	version := data.Attributes
	version.ID, version.RunID = data.ID, data.Relationships["run"].one().ID
	return version
}

func (c *Client) readStateVersion(ctx context.Context, path string) (StateVersion, error) {
	got, err := getObject[StateVersion](ctx, c, path, nil)
	return newStateVersion(got.Data), err
}

// CurrentStateVersion reads a workspace's newest state. The error is an ErrNotFound if there is
// none, or if the token may not read it.
func (c *Client) CurrentStateVersion(ctx context.Context, workspaceID string) (StateVersion, error) {
	return c.readStateVersion(ctx, route("workspaces", workspaceID, "current-state-version"))
}

// StateVersions streams a workspace's states, newest first.
func (c *Client) StateVersions(ctx context.Context, w Workspace) iter.Seq2[StateVersion, error] {
	query := url.Values{"filter[organization][name]": {w.Organization}, "filter[workspace][name]": {w.Name}}
	return where(objects(ctx, c, "state-versions", query, newStateVersion),
		func(v StateVersion) bool { return v.Status != "pending" && v.Status != "discarded" })
}

// AppliedStateIDs names the states that an apply has written so far. It is nil if the server does not say.
func (c *Client) AppliedStateIDs(ctx context.Context, apply Phase) ([]string, error) {
	got, err := getObject[struct{}](ctx, c, route("applies", apply.ID), nil)
	if states := got.Data.Relationships["state-versions"]; states.many() != nil {
		return states.ids(), err
	}
	return nil, err
}

// AppliedStateVersion reads the last state that an apply wrote. Its ID is blank if the server names none.
func (c *Client) AppliedStateVersion(ctx context.Context, apply Phase) (last StateVersion, err error) {
	ids, err := c.AppliedStateIDs(ctx, apply)
	for _, id := range ids {
		version, err := c.readStateVersion(ctx, route("state-versions", id))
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
func (c *Client) awaitProcessed(ctx context.Context, version StateVersion) (err error) {
	deadline := time.Now().Add(c.config.Timing.Settle)
	for err == nil && version.Processed != nil && !*version.Processed {
		if time.Now().After(deadline) {
			return errors.New("the server is still processing state version " + version.ID)
		}
		if err = Sleep(ctx, c.config.Timing.Poll); err == nil {
			version, err = c.readStateVersion(Polling(ctx), route("state-versions", version.ID))
		}
	}
	return err
}
