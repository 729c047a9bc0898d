package api

import (
	"context"
	"net/http"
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
}

func newRunTask(data object[RunTask]) RunTask {
	task := data.Attributes
	task.ID, task.Organization = data.ID, data.Relationships["organization"].one().ID
	return task
}

// RunTasks holds the calls for run tasks.
type RunTasks struct{ client *Client }

// RunTasks returns those calls.
func (c *Client) RunTasks() RunTasks { return RunTasks{c} }

// Get reads a task afresh.
func (ns RunTasks) Get(ctx context.Context, id string) (RunTask, error) {
	got, err := getObject[RunTask](ctx, ns.client, route("tasks", id), nil)
	return newRunTask(got.Data), err
}

// ByName finds the task of exactly that name. The list has no filter.
func (ns RunTasks) ByName(ctx context.Context, organization, name string) (RunTask, error) {
	return findNamed(ctx, ns.client, nameSearch[RunTask]{
		noun: "run task", organization: organization, name: name,
		candidates: objects(ctx, ns.client, route("organizations", organization, "tasks"), nil, newRunTask),
		identify:   func(t RunTask) (string, string) { return t.ID, t.Name },
	})
}

// WorkspaceTask is a run task's attachment to a workspace.
type WorkspaceTask struct {
	ID, TaskID string
	WorkspaceTaskSettings
}

// WorkspaceTaskSettings is also the body of a create or an update, where only what is set is sent.
type WorkspaceTaskSettings struct {
	EnforcementLevel string   `json:"enforcement-level,omitzero"`
	Stages           []string `json:"stages,omitzero"`
}

type workspaceTaskAttributes struct {
	WorkspaceTaskSettings
	// Stage is all that Terraform Enterprise knows before v202404-1.
	Stage string `json:"stage,omitzero"`
}

func (s WorkspaceTaskSettings) body() object[workspaceTaskAttributes] {
	attributes := workspaceTaskAttributes{WorkspaceTaskSettings: s}
	if len(s.Stages) > 0 {
		attributes.Stage = s.Stages[0]
	}
	return newObject("workspace-tasks", attributes)
}

func newWorkspaceTask(data object[workspaceTaskAttributes]) WorkspaceTask {
	task := WorkspaceTask{data.ID, data.Relationships["task"].one().ID, data.Attributes.WorkspaceTaskSettings}
	if len(task.Stages) == 0 && data.Attributes.Stage != "" {
		task.Stages = []string{data.Attributes.Stage}
	}
	return task
}

// WorkspaceTasks holds the calls for the run tasks of workspaces.
type WorkspaceTasks struct{ client *Client }

// WorkspaceTasks returns those calls.
func (c *Client) WorkspaceTasks() WorkspaceTasks { return WorkspaceTasks{c} }

func (ns WorkspaceTasks) sibling(ctx context.Context, workspaceID, id string) sibling[WorkspaceTask] {
	return sibling[WorkspaceTask]{
		id: id, parent: InWorkspace(workspaceID), kind: "run tasks",
		page: objectPages(ctx, ns.client, route("workspaces", workspaceID, "tasks"), nil, newWorkspaceTask),
		idOf: func(t WorkspaceTask) string { return t.ID },
		read: func() (WorkspaceTask, error) { return ns.Get(ctx, workspaceID, id) },
	}.restricted(ctx, ns.client)
}

// Get reads an attachment afresh.
func (ns WorkspaceTasks) Get(ctx context.Context, workspaceID, id string) (WorkspaceTask, error) {
	got, err := getObject[workspaceTaskAttributes](ctx, ns.client, route("workspaces", workspaceID, "tasks", id), nil)
	return newWorkspaceTask(got.Data), err
}

// OfTask reads afresh how one task is attached to a workspace: once, or not at all.
func (ns WorkspaceTasks) OfTask(ctx context.Context, workspaceID, taskID string) ([]WorkspaceTask, error) {
	return Collect(where(pages(ns.sibling(ctx, workspaceID, "").page), func(t WorkspaceTask) bool { return t.TaskID == taskID }))
}

// Refresh reads a managed attachment. The error is a *GoneError if it is removed.
func (ns WorkspaceTasks) Refresh(ctx context.Context, workspaceID, id string) (WorkspaceTask, error) {
	return refreshSibling(ctx, ns.client, ns.sibling(ctx, workspaceID, id))
}

// Create attaches a task once. The error is an *ExistsError if it is attached already.
func (ns WorkspaceTasks) Create(ctx context.Context, workspaceID, taskID string, settings WorkspaceTaskSettings) (WorkspaceTask, error) {
	body := settings.body()
	body.Relationships = map[string]relationship{"task": toOne("tasks", taskID)}
	return createOnce(ctx, ns.client, creation[WorkspaceTask]{
		key:       "task " + workspaceID + "/" + taskID,
		lookFirst: !ns.client.CreatedHere(workspaceID),
		parentID:  workspaceID,
		create: func(ctx context.Context) (WorkspaceTask, error) {
			got, err := writeObject[workspaceTaskAttributes](ctx, ns.client, http.MethodPost, route("workspaces", workspaceID, "tasks"), body)
			return newWorkspaceTask(got.Data), err
		},
		find: func(ctx context.Context) ([]WorkspaceTask, error) {
			return ns.OfTask(ctx, workspaceID, taskID)
		},
		identify: func(t WorkspaceTask) (string, time.Time) { return t.ID, time.Time{} },
	})
}

// Update sends change and returns the result.
func (ns WorkspaceTasks) Update(ctx context.Context, workspaceID, id string, change WorkspaceTaskSettings) (WorkspaceTask, error) {
	got, err := writeObject[workspaceTaskAttributes](ctx, ns.client, http.MethodPatch, route("workspaces", workspaceID, "tasks", id), change.body())
	return newWorkspaceTask(got.Data), err
}

// Delete detaches a task.
func (ns WorkspaceTasks) Delete(ctx context.Context, workspaceID, id string) error {
	return deleteSibling(ctx, ns.client, route("workspaces", workspaceID, "tasks", id), ns.sibling(ctx, workspaceID, id))
}
