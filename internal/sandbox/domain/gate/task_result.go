package gate

import (
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// taskResult is one call of a task.
type taskResult struct {
	step
	stage        *stage
	task         core.Task
	message, url string
	// token and caller are set once the task has been called.
	token  string
	caller *kernel.Caller
}

func (s *gates) addResult(st *stage, task core.Task) *taskResult {
	if st.name == core.PostApply {
		// Nothing is left to stop.
		task.Enforcement = engine.Advisory
	}
	result := &taskResult{step: newStep("taskrs", st.run), stage: st, task: task}
	s.results.Add(result)
	return result
}

func (t *taskResult) outstanding() bool { return t.status == running }

func (t *taskResult) haltsRun() bool {
	return t.task.Enforcement == engine.Mandatory && (t.status == failed || t.status == errored)
}

func (t *taskResult) end(status, message string) {
	t.message = message
	t.setStatus(status)
	select {
	case t.stage.reported <- struct{}{}:
	default:
	}
}

func (s *gates) registerResults() {
	s.resultsOf = kernel.Children(&s.stages, &s.results, func(t *taskResult) *stage { return t.stage })
	core.OwnsStorage(s.Service, &s.results)
	s.results.OnDelete(func(t *taskResult) { s.Revoke(t.token) })

	find := kernel.ByID(&s.results)
	s.Route("GET task-results/{id}", rights.ReadRuns, kernel.Show(find, s.renderResult))
	s.Route("PATCH task-results/{id}/callback", rights.AnyToken, kernel.With(find, s.takeCallback), kernel.RunReadable)
}

func (s *gates) takeCallback(c *kernel.Call, t *taskResult) (*jsonapi.Reply, error) {
	if c.Caller != t.caller {
		return nil, jsonapi.ErrUnauthorized
	}
	data, err := kernel.DecodeOne[struct {
		Status  string                `json:"status"`
		Message jsonapi.Field[string] `json:"message"`
		URL     jsonapi.Field[string] `json:"url"`
	}](c, taskResults)
	in := data.Attributes
	outcomes, outcomesErr := readTaskOutcomes(data.Related)
	if err := jsonapi.FirstError(err, jsonapi.CheckOneOf("status", in.Status, running, passed, failed), outcomesErr); err != nil {
		return nil, err
	}
	if t.shownStatus() != running {
		return nil, jsonapi.Invalid("status", "Status cannot change once the task result is "+t.shownStatus())
	}
	in.Message.UpdateOrClear(&t.message)
	in.URL.UpdateOrClear(&t.url)
	for _, outcome := range outcomes {
		s.saveTaskOutcome(t, outcome)
	}
	if t.updatedAt = jsonapi.Now(); in.Status != running {
		t.end(in.Status, t.message)
	}
	return &jsonapi.Reply{Status: http.StatusOK}, nil
}

func (s *gates) renderResult(t *taskResult) jsonapi.Resource {
	path := "/task-results/" + t.ID
	return jsonapi.Resource{
		ID: t.ID, Type: taskResults, Links: jsonapi.SelfLink(path),
		Attributes: jsonapi.Encode(struct {
			stepAttributes
			Message      *string `json:"message"`
			URL          *string `json:"url"`
			TaskID       string  `json:"task-id"`
			TaskName     string  `json:"task-name"`
			TaskURL      string  `json:"task-url"`
			Outcomes     int     `json:"task-result-outcomes-count"`
			Stage        string  `json:"stage"`
			Speculative  bool    `json:"is-speculative"`
			AttachmentID *string `json:"workspace-task-id"`
			Enforcement  string  `json:"workspace-task-enforcement-level"`
			PoolID       *string `json:"agent-pool-id"`
		}{
			t.attributes(), jsonapi.Nullable(t.message), jsonapi.Nullable(t.url), t.task.ID, t.task.Name, t.task.URL, len(s.taskOutcomesOf.Of(t)),
			t.stage.name, t.run.PlanOnly, jsonapi.Nullable(t.task.AttachmentID), t.task.Enforcement, jsonapi.Nullable(t.task.PoolID),
		}),
		Relationships: jsonapi.Relationships{
			"task-stage": jsonapi.ToOne(taskStages, t.stage.ID), taskOutcomes: jsonapi.Related(path + "/outcomes"),
		},
	}
}
