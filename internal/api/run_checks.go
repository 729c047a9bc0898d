package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

type checkAttributes struct {
	Status string `json:"status"`
	Stage  string `json:"stage"`
}

func (a checkAttributes) failed() bool {
	return slices.Contains([]string{"failed", "errored", "awaiting_override", "soft_failed", "hard_failed"}, a.Status)
}

// FailedChecks names the task stages and policy checks that stopped a run or hold it. It serves
// error messages only, so it leaves out whatever the server lacks or will not show.
func (c *Client) FailedChecks(ctx context.Context, runID string) []string {
	ctx = WithoutRetry(ctx)
	list := func(kind string) []object[checkAttributes] {
		whole := func(data object[checkAttributes]) object[checkAttributes] { return data }
		failed, _ := Collect(where(objects(ctx, c, route("runs", runID, kind), nil, whole),
			func(data object[checkAttributes]) bool { return data.Attributes.failed() }))
		return failed
	}
	var names []string
	for _, stage := range list("task-stages") {
		name := fmt.Sprintf("the %s task stage %s", stage.Attributes.Stage, stage.ID)
		if tasks := c.failedTasks(ctx, stage.ID); len(tasks) > 0 {
			name += " (" + strings.Join(tasks, "; ") + ")"
		}
		names = append(names, name)
	}
	for _, check := range list("policy-checks") {
		names = append(names, fmt.Sprintf("the policy check %s (%s)", check.ID, check.Attributes.Status))
	}
	return names
}

func (c *Client) failedTasks(ctx context.Context, stageID string) (tasks []string) {
	got, _ := getObject[struct{}](ctx, c, route("task-stages", stageID), url.Values{"include": {"task_results"}})
	for _, included := range got.Included {
		var task struct {
			checkAttributes
			Name    string `json:"task-name"`
			Message string `json:"message"`
		}
		if json.Unmarshal(included.Attributes, &task) == nil && task.failed() {
			tasks = append(tasks, fmt.Sprintf("task %q: %s", task.Name, task.Message))
		}
	}
	return tasks
}
