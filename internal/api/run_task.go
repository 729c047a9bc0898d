package api

import (
	"context"

	tfe "github.com/hashicorp/go-tfe"
)

// RunTask is an organization's run task.
type RunTask struct {
	ID, Organization                 string
	Name, Description, URL, Category string
	Enabled                          bool
}

func newRunTask(reply *tfe.RunTask) RunTask {
	task := RunTask{
		ID: reply.ID, Name: reply.Name, Description: reply.Description, URL: reply.URL, Category: reply.Category, Enabled: reply.Enabled,
	}
	if reply.Organization != nil {
		task.Organization = reply.Organization.Name
	}
	return task
}

// RunTasks holds the calls for run tasks.
type RunTasks struct{ client *Client }

// RunTasks returns those calls.
func (c *Client) RunTasks() RunTasks { return RunTasks{c} }

// Get reads a task afresh.
func (ns RunTasks) Get(ctx context.Context, id string) (RunTask, error) {
	reply, err := ns.client.tfe.RunTasks.Read(ctx, id)
	return typed(reply, err, newRunTask)
}

// ByName finds the task of exactly that name. The list has no filter.
func (ns RunTasks) ByName(ctx context.Context, organization, name string) (RunTask, error) {
	tasks := typedPages(
		func(ctx context.Context, page tfe.ListOptions) (*tfe.RunTaskList, error) {
			return ns.client.tfe.RunTasks.List(ctx, organization, &tfe.RunTaskListOptions{ListOptions: page})
		},
		func(list *tfe.RunTaskList) ([]*tfe.RunTask, *tfe.Pagination) { return list.Items, list.Pagination },
		newRunTask)
	return findNamed(ctx, ns.client, nameSearch[RunTask]{
		noun: "run task", organization: organization, name: name, candidates: tasks.all(ctx),
		identify: func(t RunTask) (string, string) { return t.ID, t.Name },
	})
}
