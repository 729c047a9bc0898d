package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// GlobalTaskSettings say how a run task applies to every workspace.
type GlobalTaskSettings struct {
	Enabled          bool     `json:"enabled"`
	Stages           []string `json:"stages"`
	EnforcementLevel string   `json:"enforcement-level"`
}

// taskConfig is the object in which newer servers keep those settings. The task's own copy is then not kept up to date.
type taskConfig struct {
	Enabled          bool     `json:"global"`
	Stages           []string `json:"allowed-stages"`
	EnforcementLevel string   `json:"enforcement-level"`
}

// GlobalTask is a task's global settings, wherever the server keeps them.
type GlobalTask struct {
	GlobalTaskSettings
	task RunTask
	// configID is blank if there is no task config, and noConfigs true if the server has shown that it knows none.
	configID  string
	noConfigs bool
}

var globalRunTasks = PaidFeature{Entitlement: "global-run-tasks", Name: "global run tasks"}

// GlobalTasks holds the calls for the global settings of run tasks.
// They use our own documents: go-tfe knows no task configs.
type GlobalTasks struct{ client *Client }

// GlobalTasks returns those calls.
func (c *Client) GlobalTasks() GlobalTasks { return GlobalTasks{c} }

// Get reads the settings afresh. Where the feature is lacking they are off.
func (ns GlobalTasks) Get(ctx context.Context, taskID string) (GlobalTask, error) {
	task, err := ns.client.RunTasks().Get(ctx, taskID)
	if err != nil {
		return GlobalTask{}, err
	}
	return ns.of(ctx, task)
}

// Refresh reads managed settings. The error is a *GoneError if their task is deleted.
func (ns GlobalTasks) Refresh(ctx context.Context, taskID string) (GlobalTask, error) {
	task, err := ns.client.RunTasks().Refresh(ctx, ns.client.config.Organization, taskID)
	if err != nil {
		return GlobalTask{}, err
	}
	return ns.of(ctx, task)
}

func (ns GlobalTasks) of(ctx context.Context, task RunTask) (GlobalTask, error) {
	global := GlobalTask{task: task}
	if task.Global == nil {
		return global, nil
	}
	global.GlobalTaskSettings = *task.Global
	got, err := getDocument[object[taskConfig]](ctx, ns.client, route("organizations", task.Organization, "task-configs", "for-owner"),
		url.Values{"q[task-id]": {task.ID}, "q[owner-id]": {task.Organization}, "q[owner-type]": {"organizations"}})
	if err != nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrMissingRoute) {
		return global, err
	}
	global.noConfigs = errors.Is(err, ErrMissingRoute)
	if global.configID = got.Data.ID; global.configID != "" {
		global.GlobalTaskSettings = GlobalTaskSettings(got.Data.Attributes)
	}
	return global, nil
}

// Set changes current to wanted, and returns what the server then holds. It sends all three settings, or nothing if they are alike.
func (ns GlobalTasks) Set(ctx context.Context, current GlobalTask, wanted GlobalTaskSettings) (GlobalTaskSettings, error) {
	task := current.task
	switch {
	case task.Global == nil:
		// The server would accept the settings, and drop them.
		lacking := &Error{Kind: ErrInvalid, Reason: "the server offers no global settings for this task",
			Advice: "Attach it to each workspace with hcptf_workspace_run_task instead"}
		return GlobalTaskSettings{}, ns.client.ExplainPlan(ctx, lacking, task.Organization, globalRunTasks)
	case current.Enabled == wanted.Enabled && current.EnforcementLevel == wanted.EnforcementLevel && current.HasStages(wanted.Stages):
		return current.GlobalTaskSettings, nil
	case current.configID != "":
		body := newObject("task-configs", taskConfig(wanted))
		got, err := writeObject[taskConfig](ctx, ns.client, http.MethodPatch, route("task-configs", current.configID), body)
		return GlobalTaskSettings(got.Data.Attributes), err
	case !current.noConfigs:
		// A server that has the feature switched off answers 404.
		if made, err := ns.createConfig(ctx, task, wanted); !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrMissingRoute) {
			return made.GlobalTaskSettings, err
		}
	}
	body := newObject("tasks", map[string]GlobalTaskSettings{"global-configuration": wanted})
	got, err := writeObject[RunTask](ctx, ns.client, http.MethodPatch, route("tasks", task.ID), body)
	return *cmp.Or(got.Data.Attributes.Global, &GlobalTaskSettings{}), err
}

func (ns GlobalTasks) createConfig(ctx context.Context, task RunTask, wanted GlobalTaskSettings) (GlobalTask, error) {
	body := newObject("task-configs", taskConfig(wanted))
	body.Relationships = map[string]relationship{"task": toOne("tasks", task.ID), "owner": toOne("organizations", task.Organization)}
	return createOnce(ctx, ns.client, creation[GlobalTask]{
		key: "config of " + task.ID, lookFirst: true,
		create: func(ctx context.Context) (GlobalTask, error) {
			got, err := writeObject[taskConfig](ctx, ns.client, http.MethodPost, route("organizations", task.Organization, "task-configs"), body)
			return GlobalTask{GlobalTaskSettings: GlobalTaskSettings(got.Data.Attributes), configID: got.Data.ID}, err
		},
		find: func(ctx context.Context) ([]GlobalTask, error) {
			found, err := ns.of(ctx, task)
			if found.configID == "" {
				return nil, err
			}
			return []GlobalTask{found}, nil
		},
		identify: func(g GlobalTask) (string, time.Time) { return g.configID, time.Time{} },
	})
}

// HasStages ignores their order, which means nothing and which a server need not keep.
func (s GlobalTaskSettings) HasStages(stages []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(s.Stages)), slices.Sorted(slices.Values(stages)))
}

// Disable confines a task to the workspaces to which it is attached. A task that is gone counts as success.
func (ns GlobalTasks) Disable(ctx context.Context, taskID string) error {
	task, err := runTasksIn(ns.client.RunTasks(), ns.client.config.Organization).getOrGone(ctx, taskID)
	if IsGone(err) {
		return nil
	} else if err != nil {
		return err
	}
	current, err := ns.of(ctx, task)
	if err != nil || !current.Enabled {
		return err
	}
	after, err := ns.Set(ctx, current, GlobalTaskSettings{Stages: current.Stages, EnforcementLevel: current.EnforcementLevel})
	if err == nil && after.Enabled {
		err = errors.New("the server accepted the change, but the task is still global. Switch that off in the organization's settings")
	}
	return err
}
