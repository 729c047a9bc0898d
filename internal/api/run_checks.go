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
func (ns Runs) FailedChecks(ctx context.Context, runID string) []string {
	ctx = WithoutRetry(ctx)
	list := func(kind string) []object[checkAttributes] {
		failed, _ := Collect(where(objects(ctx, ns.client, route("runs", runID, kind), nil, whole[checkAttributes]),
			func(data object[checkAttributes]) bool { return data.Attributes.failed() }))
		return failed
	}
	var names []string
	for _, stage := range list("task-stages") {
		name := fmt.Sprintf("the %s task stage %s", stage.Attributes.Stage, stage.ID)
		if causes := slices.Concat(ns.failedTasks(ctx, stage.ID), ns.failedPolicies(ctx, stage.ID)); len(causes) > 0 {
			name += " (" + Redact(ctx, strings.Join(causes, "; ")) + ")"
		}
		names = append(names, name)
	}
	for _, check := range list("policy-checks") {
		names = append(names, fmt.Sprintf("the policy check %s (%s)", check.ID, check.Attributes.Status))
	}
	return names
}

func (ns Runs) failedTasks(ctx context.Context, stageID string) (tasks []string) {
	got, _ := getObject[struct{}](ctx, ns.client, route("task-stages", stageID), url.Values{"include": {"task_results"}})
	for _, included := range got.Included {
		var task struct {
			checkAttributes
			Name        string `json:"task-name"`
			Message     string `json:"message"`
			Enforcement string `json:"workspace-task-enforcement-level"`
		}
		if json.Unmarshal(included.Attributes, &task) == nil && task.failed() && task.Enforcement != "advisory" {
			tasks = append(tasks, fmt.Sprintf("task %q: %s", task.Name, task.Message))
		}
	}
	return tasks
}

type policySetOutcome struct {
	Name     string `json:"policy-set-name"`
	Error    string `json:"error"`
	Outcomes []struct {
		Policy      string `json:"policy_name"`
		Status      string `json:"status"`
		Enforcement string `json:"enforcement_level"`
	} `json:"outcomes"`
}

// failedPolicies covers OPA and Sentinel on agents, which report evaluations instead of policy checks.
func (ns Runs) failedPolicies(ctx context.Context, stageID string) (policies []string) {
	evaluations, _ := Collect(objects(ctx, ns.client, route("task-stages", stageID, "policy-evaluations"), nil, whole[checkAttributes]))
	for _, evaluation := range evaluations {
		if !evaluation.Attributes.failed() {
			continue
		}
		var named []string
		sets, _ := Collect(objects(ctx, ns.client, route("policy-evaluations", evaluation.ID, "policy-set-outcomes"),
			nil, whole[policySetOutcome]))
		for _, set := range sets {
			named = append(named, set.Attributes.failures()...)
		}
		if len(named) == 0 {
			named = []string{fmt.Sprintf("policy evaluation %s %s", evaluation.ID, evaluation.Attributes.Status)}
		}
		policies = append(policies, named...)
	}
	return policies
}

func (set policySetOutcome) failures() (failures []string) {
	if set.Error != "" {
		failures = append(failures, fmt.Sprintf("policy set %q: %s", set.Name, set.Error))
	}
	for _, outcome := range set.Outcomes {
		if outcome.Status == "errored" || outcome.Status == "failed" && outcome.Enforcement != "advisory" {
			failures = append(failures, fmt.Sprintf("policy %q of the set %q %s", outcome.Policy, set.Name, outcome.Status))
		}
	}
	return failures
}

func whole[A any](data object[A]) object[A] { return data }
