package api

import (
	"context"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// WorkspaceTask is a run task's attachment to a workspace.
type WorkspaceTask struct {
	ID, TaskID string
	WorkspaceTaskSettings
}

// WorkspaceTaskSettings is also the body of a create or an update, where only what is set is sent.
type WorkspaceTaskSettings struct {
	EnforcementLevel string
	Stages           []string
}

// stages also gives the first one alone, which is all that Terraform Enterprise knows before v202404-1.
func (s WorkspaceTaskSettings) stages() (first *tfe.Stage, all *[]tfe.Stage) {
	if s.Stages == nil {
		return nil, nil
	}
	stages := make([]tfe.Stage, len(s.Stages))
	for i, stage := range s.Stages {
		stages[i] = tfe.Stage(stage)
	}
	if len(stages) > 0 {
		first = &stages[0]
	}
	return first, &stages
}

func newWorkspaceTask(reply *tfe.WorkspaceRunTask) WorkspaceTask {
	task := WorkspaceTask{ID: reply.ID}
	task.EnforcementLevel = string(reply.EnforcementLevel)
	if reply.RunTask != nil {
		task.TaskID = reply.RunTask.ID
	}
	for _, stage := range reply.Stages {
		task.Stages = append(task.Stages, string(stage))
	}
	if only := string(reply.Stage); len(task.Stages) == 0 && only != "" { //nolint:staticcheck // Older servers send nothing else.
		task.Stages = []string{only}
	}
	return task
}

// WorkspaceTasks holds the calls for the run tasks of workspaces.
type WorkspaceTasks struct{ client *Client }

// WorkspaceTasks returns those calls.
func (c *Client) WorkspaceTasks() WorkspaceTasks { return WorkspaceTasks{c} }

func workspaceTasksIn(ns WorkspaceTasks, workspaceID string) collection[WorkspaceTask] {
	calls := ns.client.tfe.WorkspaceRunTasks
	return collection[WorkspaceTask]{
		client: ns.client, kind: "workspace-tasks", plural: "run tasks", parent: InWorkspace(workspaceID), needsOwnPermission: true,
		get:    func(ctx context.Context, id string) (WorkspaceTask, error) { return ns.Get(ctx, workspaceID, id) },
		remove: func(ctx context.Context, id string) error { return calls.Delete(ctx, workspaceID, id) },
		page: typedPages(
			func(ctx context.Context, page tfe.ListOptions) (*tfe.WorkspaceRunTaskList, error) {
				return calls.List(ctx, workspaceID, &tfe.WorkspaceRunTaskListOptions{ListOptions: page})
			},
			func(list *tfe.WorkspaceRunTaskList) ([]*tfe.WorkspaceRunTask, *tfe.Pagination) {
				return list.Items, list.Pagination
			},
			newWorkspaceTask),
		idOf: func(t WorkspaceTask) string { return t.ID },
	}
}

// Get reads an attachment afresh.
func (ns WorkspaceTasks) Get(ctx context.Context, workspaceID, id string) (WorkspaceTask, error) {
	reply, err := ns.client.tfe.WorkspaceRunTasks.Read(ctx, workspaceID, id)
	return typed(reply, err, newWorkspaceTask)
}

// OfTask reads afresh how one task is attached to a workspace: once, or not at all.
func (ns WorkspaceTasks) OfTask(ctx context.Context, workspaceID, taskID string) ([]WorkspaceTask, error) {
	return workspaceTasksIn(ns, workspaceID).matching(ctx, func(t WorkspaceTask) bool { return t.TaskID == taskID })
}

// Refresh reads a managed attachment. taskID may be blank. The error is a *GoneError if it is removed.
func (ns WorkspaceTasks) Refresh(ctx context.Context, workspaceID, taskID, id string) (WorkspaceTask, error) {
	return workspaceTasksIn(ns, workspaceID).refreshFromEitherEnd(ctx, id, otherEnd[WorkspaceTask]{taskID, ns.includedWith(taskID)})
}

// includedWith reads all of a task's attachments as one page. It leaves out those that the reply does not show in full.
func (ns WorkspaceTasks) includedWith(taskID string) pageReader[WorkspaceTask] {
	return func(ctx context.Context, _ int) (attached []WorkspaceTask, next int, err error) {
		options := &tfe.RunTaskReadOptions{Include: []tfe.RunTaskIncludeOpt{tfe.RunTaskWorkspaceTasks}}
		task, err := ns.client.tfe.RunTasks.ReadWithOptions(ctx, taskID, options)
		if err != nil {
			return nil, 0, cause(err)
		}
		for _, included := range task.WorkspaceRunTasks {
			if included.EnforcementLevel != "" && len(included.Stages) > 0 {
				attachment := newWorkspaceTask(included)
				attachment.TaskID = taskID
				attached = append(attached, attachment)
			}
		}
		return attached, 0, nil
	}
}

// Create attaches a task once. The error is an *ExistsError if it is attached already.
func (ns WorkspaceTasks) Create(ctx context.Context, workspaceID, taskID string, settings WorkspaceTaskSettings) (WorkspaceTask, error) {
	options := tfe.WorkspaceRunTaskCreateOptions{
		EnforcementLevel: tfe.TaskEnforcementLevel(settings.EnforcementLevel), RunTask: &tfe.RunTask{ID: taskID},
	}
	options.Stage, options.Stages = settings.stages() //nolint:staticcheck // Older servers read nothing else.
	return createOnce(ctx, ns.client, creation[WorkspaceTask]{
		key:       "task " + workspaceID + "/" + taskID,
		lookFirst: !ns.client.CreatedHere(workspaceID),
		parentID:  workspaceID,
		create: func(ctx context.Context) (WorkspaceTask, error) {
			reply, err := ns.client.tfe.WorkspaceRunTasks.Create(ctx, workspaceID, options)
			return typed(reply, err, newWorkspaceTask)
		},
		find:     func(ctx context.Context) ([]WorkspaceTask, error) { return ns.OfTask(ctx, workspaceID, taskID) },
		identify: func(t WorkspaceTask) (string, time.Time) { return t.ID, time.Time{} },
	})
}

// Update sends change and returns the result.
func (ns WorkspaceTasks) Update(ctx context.Context, workspaceID, id string, change WorkspaceTaskSettings) (WorkspaceTask, error) {
	options := tfe.WorkspaceRunTaskUpdateOptions{EnforcementLevel: tfe.TaskEnforcementLevel(change.EnforcementLevel)}
	options.Stage, options.Stages = change.stages() //nolint:staticcheck // Older servers read nothing else.
	reply, err := ns.client.tfe.WorkspaceRunTasks.Update(ctx, workspaceID, id, options)
	return typed(reply, err, newWorkspaceTask)
}

// Delete detaches a task.
func (ns WorkspaceTasks) Delete(ctx context.Context, workspaceID, id string) error {
	return workspaceTasksIn(ns, workspaceID).delete(ctx, id)
}
