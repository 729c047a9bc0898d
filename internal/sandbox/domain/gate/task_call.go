package gate

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const (
	taskTokenLifetime = 10 * time.Minute
	deliveryAttempts  = 3
)

type taskRequest struct {
	core.TaskFacts
	Version          int             `json:"payload_version"`
	Stage            string          `json:"stage"`
	Token            string          `json:"access_token"`
	Capabilities     map[string]bool `json:"capabilities"`
	ConfigurationURL string          `json:"configuration_version_download_url"`
	PlanURL          string          `json:"plan_json_api_url,omitempty"`
	CallbackURL      string          `json:"task_result_callback_url"`
	Enforcement      string          `json:"task_result_enforcement_level"`
	ResultID         string          `json:"task_result_id"`
}

// callTask sends a task its request in the background, and ends the result as errored if no callback does in time.
func (s *gates) callTask(ctx context.Context, result *taskResult) {
	hook := result.task.Webhook()
	if !hook.OnLoopback() {
		result.end(unreachable, "The sandbox did not call this task, because its URL is not on loopback.")
		return
	}
	result.setStatus(running)
	hook.Body = jsonapi.Encode(s.requestFor(result))
	timeout := s.TaskTimeout()
	s.Spawn(func() {
		problem := s.deliver(ctx, hook)
		if problem == "" {
			problem = fmt.Sprintf("The task did not report a result within %s.", timeout)
			kernel.Sleep(ctx, timeout)
		}
		s.Lock()
		defer s.Unlock()
		if ctx.Err() == nil && result.outstanding() {
			result.end(errored, problem)
		}
	})
}

// deliver returns what went wrong, if anything. The caller must not hold the lock.
func (s *gates) deliver(ctx context.Context, hook kernel.Webhook) (problem string) {
	for range deliveryAttempts {
		switch status := s.Deliver(hook); status {
		case http.StatusOK:
			return ""
		case 0:
			problem = "The task's URL did not answer."
		default:
			problem = fmt.Sprintf("The task's URL answered %d, not 200.", status)
		}
		if !kernel.Sleep(ctx, s.Config.ProcessingDelay) || ctx.Err() != nil {
			break
		}
	}
	return problem
}

// requestFor issues the task's token, which holds no right and so opens nothing but the URLs in the request.
func (s *gates) requestFor(result *taskResult) taskRequest {
	result.caller = &kernel.Caller{
		Kind: kernel.ByRun, User: kernel.NewServiceAccount("api-task"), Rights: rights.Everywhere(0),
		ExpiresAt: time.Now().Add(taskTokenLifetime),
	}
	result.token = s.IssueToken(result.caller)
	download := func(kind string, serve func(*core.Run) (*jsonapi.Reply, error)) string {
		return s.URL(s.StoragePath(result, http.MethodGet, kind, taskTokenLifetime, func(c *kernel.Call) (*jsonapi.Reply, error) {
			if c.Caller != result.caller {
				return nil, jsonapi.ErrUnauthorized
			}
			return serve(result.run)
		}))
	}
	request := taskRequest{
		TaskFacts: s.TaskFactsOf(result.run), Version: 1, Stage: result.stage.name, Token: result.token,
		Capabilities: map[string]bool{"outcomes": true}, ConfigurationURL: download("task-configuration", s.ServeConfiguration),
		CallbackURL: s.URL(jsonapi.APIPrefix + "/task-results/" + result.ID + "/callback"),
		Enforcement: result.task.Enforcement, ResultID: result.ID,
	}
	if result.stage.name != core.PrePlan {
		request.PlanURL = download("task-plan", s.ServePlanJSON)
	}
	return request
}
