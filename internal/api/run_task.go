package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// RunTask is an organization's run task.
type RunTask struct {
	ID           string `json:"-"`
	Organization string `json:"-"`
	Name         string `json:"name"`
	Description  string `json:"description"`
	URL          string `json:"url"`
	Category     string `json:"category"`
	Enabled      bool   `json:"enabled"`
	AgentPoolID  string `json:"-"`
	// Global is nil where the feature is lacking, and may be stale elsewhere. Ask GlobalTasks.
	Global *GlobalTaskSettings `json:"global-configuration"`
}

// RunTaskChange is the body of a create or an update.
type RunTaskChange struct {
	Name        *string `json:"name,omitzero"`
	Description *string `json:"description,omitzero"`
	URL         *string `json:"url,omitzero"`
	Category    *string `json:"category,omitzero"`
	HMACKey     *string `json:"hmac-key,omitzero"`
	Enabled     *bool   `json:"enabled,omitzero"`
	// AgentPoolID is blank to use no pool.
	AgentPoolID *string `json:"-"`
}

func newRunTask(data object[RunTask]) RunTask {
	task := data.Attributes
	task.ID, task.Organization = data.ID, data.Relationships["organization"].one().ID
	task.AgentPoolID = data.Relationships["agent-pool"].one().ID
	return task
}

var (
	runTasksFeature = PaidFeature{Entitlement: "run-tasks", Name: "run tasks"}
	privateRunTasks = PaidFeature{Entitlement: "private-run-tasks", Name: "run tasks that are called through agents"}
)

// RunTasks holds the calls for run tasks.
// They use our own documents: go-tfe cannot take a task's agent pool away.
type RunTasks struct{ client *Client }

// RunTasks returns those calls.
func (c *Client) RunTasks() RunTasks { return RunTasks{c} }

func runTasksIn(ns RunTasks, organization string) collection[RunTask] {
	return collection[RunTask]{
		client: ns.client, kind: "tasks", plural: "run tasks", parent: InOrganization(organization), needsOwnPermission: true,
		get: ns.Get, remove: ns.client.tfe.RunTasks.Delete,
		page: objectPages(ns.client, route("organizations", organization, "tasks"), nil, newRunTask),
		idOf: func(t RunTask) string { return t.ID },
	}
}

// Get reads a task afresh.
func (ns RunTasks) Get(ctx context.Context, id string) (RunTask, error) {
	got, err := getObject[RunTask](ctx, ns.client, route("tasks", id), nil)
	return newRunTask(got.Data), err
}

// Refresh reads a managed task. The error is a *GoneError if it is deleted.
func (ns RunTasks) Refresh(ctx context.Context, organization, id string) (RunTask, error) {
	return runTasksIn(ns, organization).refresh(ctx, id)
}

// ByName finds the task of exactly that name. The list has no filter.
func (ns RunTasks) ByName(ctx context.Context, organization, name string) (RunTask, error) {
	return findNamed(ctx, ns.client, nameSearch[RunTask]{
		noun: "run task", organization: organization, name: name, candidates: runTasksIn(ns, organization).list(ctx),
		identify: func(t RunTask) (string, string) { return t.ID, t.Name },
	})
}

func (ns RunTasks) write(ctx context.Context, method, path string, change RunTaskChange) (RunTask, error) {
	if change.HMACKey != nil {
		ctx = WithSecrets(ctx, *change.HMACKey)
	}
	body := newObject("tasks", &change)
	body.Relationships = agentPoolRelationship(change.AgentPoolID)
	got, err := writeObject[RunTask](ctx, ns.client, method, path, body)
	return newRunTask(got.Data), err
}

func (ns RunTasks) explain(ctx context.Context, err error, organization string, change RunTaskChange) error {
	if errors.Is(err, ErrInvalid) && (Mentions(err, "url") || Mentions(err, "verif")) {
		return fmt.Errorf("%w.\n\nThe server sends a test request to url, and saves nothing unless it is answered with 200. "+
			"Check that the service is running, that the server can reach it, and that it accepts hmac_key. "+
			"If this apply deploys the service, make the task depend on it. A private address needs agent_pool_id", err)
	}
	if change.AgentPoolID != nil && *change.AgentPoolID != "" {
		err = ns.client.ExplainPlan(ctx, err, organization, privateRunTasks)
	}
	return ns.client.ExplainPlan(ctx, err, organization, runTasksFeature)
}

// Create makes a task once. The error is an *ExistsError if its name is taken.
func (ns RunTasks) Create(ctx context.Context, organization string, change RunTaskChange) (RunTask, error) {
	task, err := createOnce(ctx, ns.client, creation[RunTask]{
		// Not every server tells a task's age.
		key: strings.ToLower("run task " + organization + "/" + *change.Name), lookFirst: true,
		create: func(ctx context.Context) (RunTask, error) {
			return ns.write(ctx, http.MethodPost, route("organizations", organization, "tasks"), change)
		},
		find: func(ctx context.Context) ([]RunTask, error) {
			return runTasksIn(ns, organization).matching(ctx, func(t RunTask) bool { return t.Name == *change.Name })
		},
		identify: func(t RunTask) (string, time.Time) { return t.ID, time.Time{} },
	})
	return task, ns.explain(ctx, err, organization, change)
}

// Update sends change and returns the result.
func (ns RunTasks) Update(ctx context.Context, organization, id string, change RunTaskChange) (RunTask, error) {
	task, err := ns.write(ctx, http.MethodPatch, route("tasks", id), change)
	return task, ns.explain(ctx, err, organization, change)
}

// Delete deletes a task. The server refuses while it is attached to a workspace.
func (ns RunTasks) Delete(ctx context.Context, organization, id string) error {
	err := runTasksIn(ns, organization).delete(ctx, id)
	if StatusOf(err) == 0 || errors.Is(err, ErrUnauthorized) {
		return err
	}
	// The documentation does not word this refusal, so the task itself is asked.
	if attached := ns.attachedTo(WithoutRetry(ctx), id); attached != "" {
		return fmt.Errorf("%w.\n\nThe task is still attached to %s. Detach it first: remove each hcptf_workspace_run_task, "+
			"or the task from each workspace's settings. To only stop it from running, set enabled = false", err, attached)
	}
	return err
}

// attachedTo is blank if the task is attached nowhere, or that cannot be read.
func (ns RunTasks) attachedTo(ctx context.Context, id string) string {
	got, _ := getObject[struct{}](ctx, ns.client, route("tasks", id), url.Values{"include": {"workspace_tasks,workspace_tasks.workspace"}})
	var names, parts []string
	for _, included := range got.Included {
		var workspace dependent
		if included.Type == "workspaces" && json.Unmarshal(included.Attributes, &workspace) == nil {
			names = append(names, workspace.Name)
		}
	}
	if len(names) > 0 {
		parts = append(parts, "these workspaces: "+abridgeNames(names))
	}
	if len(got.Data.Relationships["workspace-tasks"].ids()) > len(names) {
		parts = append(parts, "workspaces that this token cannot see")
	}
	return strings.Join(parts, "; and to ")
}
