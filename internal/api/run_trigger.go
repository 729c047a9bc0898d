package api

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// RunTrigger queues a run in a workspace after each apply in its source. Some servers omit the names.
type RunTrigger struct {
	ID            string
	WorkspaceID   string
	SourceID      string
	WorkspaceName string
	SourceName    string
	CreatedAt     time.Time
}

// TriggerDirection selects the triggers that lead into a workspace, or out of it.
type TriggerDirection string

// The two directions.
const (
	Inbound  TriggerDirection = "inbound"
	Outbound TriggerDirection = "outbound"
)

func newRunTrigger(reply *tfe.RunTrigger) RunTrigger {
	trigger := RunTrigger{ID: reply.ID, WorkspaceName: reply.WorkspaceName, SourceName: reply.SourceableName, CreatedAt: reply.CreatedAt}
	if reply.Workspace != nil {
		trigger.WorkspaceID = reply.Workspace.ID
	}
	if choice := reply.SourceableChoice; choice != nil && choice.Workspace != nil {
		trigger.SourceID = choice.Workspace.ID
	}
	return trigger
}

// RunTriggers holds the calls for run triggers.
type RunTriggers struct{ client *Client }

// RunTriggers returns those calls.
func (c *Client) RunTriggers() RunTriggers { return RunTriggers{c} }

// Get reads a trigger afresh.
func (ns RunTriggers) Get(ctx context.Context, id string) (RunTrigger, error) {
	reply, err := ns.client.tfe.RunTriggers.Read(ctx, id)
	return typed(reply, err, newRunTrigger)
}

// List streams the triggers of a workspace.
func (ns RunTriggers) List(ctx context.Context, workspaceID string, direction TriggerDirection) iter.Seq2[RunTrigger, error] {
	return triggersIn(ns, workspaceID, direction).list(ctx)
}

func triggersIn(ns RunTriggers, workspaceID string, direction TriggerDirection) collection[RunTrigger] {
	calls := ns.client.tfe.RunTriggers
	return collection[RunTrigger]{
		client: ns.client, kind: "run-triggers", plural: "triggers", parent: InWorkspace(workspaceID), needsOwnPermission: true,
		get: ns.Get, remove: calls.Delete,
		page: typedPages(
			func(ctx context.Context, page tfe.ListOptions) (*tfe.RunTriggerList, error) {
				return calls.List(ctx, workspaceID, &tfe.RunTriggerListOptions{ListOptions: page, RunTriggerType: tfe.RunTriggerFilterOp(direction)})
			},
			func(list *tfe.RunTriggerList) ([]*tfe.RunTrigger, *tfe.Pagination) {
				return list.Items, list.Pagination
			},
			newRunTrigger),
		idOf: func(t RunTrigger) string { return t.ID },
	}
}

// InOrganization streams the inbound triggers of the matching workspaces. The API has no
// list of them and no include, so this costs a request for each workspace.
func (ns RunTriggers) InOrganization(ctx context.Context, organization string, filter WorkspaceFilter) iter.Seq2[RunTrigger, error] {
	return flatten(ns.client.Workspaces().List(ctx, organization, filter), func(w Workspace) ([]RunTrigger, error) {
		return Collect(ns.List(ctx, w.ID, Inbound))
	})
}

// Refresh reads a managed trigger. Both workspaces' IDs may be blank. The error is a *GoneError if it is deleted.
func (ns RunTriggers) Refresh(ctx context.Context, workspaceID, sourceID, id string) (RunTrigger, error) {
	source := otherEnd[RunTrigger]{sourceID, triggersIn(ns, sourceID, Outbound).page}
	return triggersIn(ns, workspaceID, Inbound).refreshFromEitherEnd(ctx, id, source)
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
				made, err := ns.client.tfe.RunTriggers.Create(graceful, workspaceID, tfe.RunTriggerCreateOptions{
					Sourceable: &tfe.Workspace{ID: sourceID},
				})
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
	return triggersIn(ns, workspaceID, Inbound).delete(ctx, id)
}
