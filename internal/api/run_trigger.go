package api

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// RunTrigger queues a run in a workspace after each apply in its source. Some servers omit the names.
type RunTrigger struct {
	ID            string    `json:"-"`
	WorkspaceID   string    `json:"-"`
	SourceID      string    `json:"-"`
	WorkspaceName string    `json:"workspace-name"`
	SourceName    string    `json:"sourceable-name"`
	CreatedAt     time.Time `json:"created-at"`
}

// TriggerDirection selects the triggers that lead into a workspace, or out of it.
type TriggerDirection string

// The two directions.
const (
	Inbound  TriggerDirection = "inbound"
	Outbound TriggerDirection = "outbound"
)

func newRunTrigger(data object[RunTrigger]) RunTrigger {
	trigger := data.Attributes
	trigger.ID = data.ID
	trigger.WorkspaceID = data.Relationships["workspace"].one().ID
	trigger.SourceID = data.Relationships["sourceable"].one().ID
	return trigger
}

// RunTriggers holds the calls for run triggers.
type RunTriggers struct{ client *Client }

// RunTriggers returns those calls.
func (c *Client) RunTriggers() RunTriggers { return RunTriggers{c} }

// Get reads a trigger afresh.
func (ns RunTriggers) Get(ctx context.Context, id string) (RunTrigger, error) {
	got, err := getObject[RunTrigger](ctx, ns.client, route("run-triggers", id), nil)
	return newRunTrigger(got.Data), err
}

// List streams the triggers of a workspace.
func (ns RunTriggers) List(ctx context.Context, workspaceID string, direction TriggerDirection) iter.Seq2[RunTrigger, error] {
	return pages(ns.pages(ctx, workspaceID, direction))
}

func (ns RunTriggers) pages(ctx context.Context, workspaceID string, direction TriggerDirection) func(int) ([]RunTrigger, int, error) {
	query := url.Values{"filter[run-trigger][type]": {string(direction)}}
	return objectPages(ctx, ns.client, route("workspaces", workspaceID, "run-triggers"), query, newRunTrigger)
}

// InOrganization streams the inbound triggers of the matching workspaces. The API has no
// list of them and no include, so this costs a request for each workspace.
func (ns RunTriggers) InOrganization(ctx context.Context, organization string, filter WorkspaceFilter) iter.Seq2[RunTrigger, error] {
	return flatten(ns.client.Workspaces().List(ctx, organization, filter), func(w Workspace) ([]RunTrigger, error) {
		return Collect(ns.List(ctx, w.ID, Inbound))
	})
}

// Refresh reads a managed trigger. The error is a *GoneError if it is deleted.
func (ns RunTriggers) Refresh(ctx context.Context, workspaceID, id string) (RunTrigger, error) {
	return refreshSibling(ctx, ns.client, sibling[RunTrigger]{
		id: id, parent: InWorkspace(workspaceID), kind: "triggers",
		page: ns.pages(ctx, workspaceID, Inbound),
		idOf: func(t RunTrigger) string { return t.ID },
		read: func() (RunTrigger, error) { return ns.Get(ctx, id) },
	}.restricted(ctx, ns.client))
}

// Create makes a trigger once. Servers may accept duplicates and cycles, so both are
// checked here: the error is an *ExistsError or a *CycleError.
func (ns RunTriggers) Create(ctx context.Context, workspaceID, sourceID string) (RunTrigger, error) {
	return createOnce(ctx, ns.client, creation[RunTrigger]{
		// One at a time: the server locks creation, and two at once could close a cycle unseen.
		key:       "trigger",
		lookFirst: true,
		create: func(graceful context.Context) (trigger RunTrigger, err error) {
			if err := ns.refuseCycle(ctx, []string{workspaceID}, sourceID, map[string]bool{}); err != nil {
				return RunTrigger{}, err
			}
			err = ns.client.retryWhile(ctx, func(err error) bool { return Mentions(err, "creation locked") }, func() error {
				made, err := ns.client.tfe.RunTriggers.Create(graceful, workspaceID, tfe.RunTriggerCreateOptions{Sourceable: &tfe.Workspace{ID: sourceID}})
				if err == nil {
					trigger = RunTrigger{ID: made.ID, WorkspaceID: workspaceID, SourceID: sourceID}
				}
				return cause(err)
			})
			return trigger, err
		},
		find: func(ctx context.Context) ([]RunTrigger, error) {
			return Collect(where(ns.List(ctx, workspaceID, Inbound), func(t RunTrigger) bool { return t.SourceID == sourceID }))
		},
		identify: func(t RunTrigger) (string, time.Time) { return t.ID, t.CreatedAt },
	})
}

// CycleError reports a trigger with which workspaces would set each other off without end.
type CycleError struct{ WorkspaceIDs []string }

func (e *CycleError) Error() string {
	return fmt.Sprintf("the triggers would form a cycle, %s -> %s, in which every apply queues another. Remove one of them",
		strings.Join(e.WorkspaceIDs, " -> "), e.WorkspaceIDs[0])
}

// refuseCycle follows triggers downstream from the end of path, looking for sourceID.
func (ns RunTriggers) refuseCycle(ctx context.Context, path []string, sourceID string, seen map[string]bool) error {
	current := path[len(path)-1]
	if current == sourceID {
		return &CycleError{path}
	}
	if seen[current] {
		return nil
	}
	seen[current] = true
	triggers, err := Collect(ns.List(ctx, current, Outbound))
	if err != nil && !errors.Is(err, ErrNotFound) { // The token need not see every workspace downstream.
		return err
	}
	for _, trigger := range triggers {
		if err := ns.refuseCycle(ctx, append(path, trigger.WorkspaceID), sourceID, seen); err != nil {
			return err
		}
	}
	return nil
}

// Delete deletes a trigger.
func (ns RunTriggers) Delete(ctx context.Context, workspaceID, id string) error {
	return ns.client.deleted(ctx, cause(ns.client.tfe.RunTriggers.Delete(ctx, id)), id, InWorkspace(workspaceID),
		func() error { return errorOf(ns.Get(ctx, id)) })
}
