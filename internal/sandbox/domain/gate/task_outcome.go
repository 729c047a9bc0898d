package gate

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const maxOutcomeBodyBytes = 5 << 20

// taskOutcome is one finding of a task.
type taskOutcome struct {
	kernel.Record
	taskOutcomeInput
	result *taskResult
}

type taskOutcomeInput struct {
	OutcomeID   string                  `json:"outcome-id"`
	Description string                  `json:"description"`
	Body        string                  `json:"body"`
	URL         string                  `json:"url"`
	Tags        map[string][]outcomeTag `json:"tags"`
}

type outcomeTag struct {
	Label string `json:"label"`
	Level string `json:"level"`
}

func (t outcomeTag) withDefaults() outcomeTag { return outcomeTag{t.Label, cmp.Or(t.Level, "none")} }

func (o *taskOutcome) Scope() rights.Scope { return o.result.Scope() }

func (s *gates) registerTaskOutcomes() {
	s.taskOutcomesOf = kernel.Children(&s.results, &s.taskOutcomes, func(o *taskOutcome) *taskResult { return o.result })

	s.Route("GET task-results/{id}/outcomes", rights.ReadRuns,
		kernel.With(kernel.ByID(&s.results), func(c *kernel.Call, t *taskResult) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.taskOutcomesOf.Of(t), renderTaskOutcome)
		}))
	find := kernel.ByID(&s.taskOutcomes)
	s.Route("GET task-result-outcomes/{id}", rights.ReadRuns, kernel.Show(find, renderTaskOutcome))
	s.Route("GET task-result-outcomes/{id}/body", rights.ReadRuns,
		kernel.With(find, func(_ *kernel.Call, o *taskOutcome) (*jsonapi.Reply, error) {
			return jsonapi.RawReply(http.StatusOK, jsonapi.PlainText, []byte(o.Body)), nil
		}))
}

func readTaskOutcomes(related jsonapi.Linkages) (outcomes []taskOutcomeInput, err error) {
	items, err := jsonapi.LinkedMany[taskOutcomeInput](related, "outcomes", taskOutcomes)
	for _, item := range items {
		in := item.Attributes
		err = jsonapi.FirstError(err, jsonapi.CheckPresent("outcome-id", in.OutcomeID), jsonapi.CheckPresent("description", in.Description),
			jsonapi.CheckLength("body", in.Body, maxOutcomeBodyBytes))
		for _, tags := range in.Tags {
			for _, tag := range tags {
				err = jsonapi.FirstError(err, jsonapi.CheckPresent("label", tag.Label),
					jsonapi.CheckOneOf("level", tag.withDefaults().Level, "none", "info", "warning", "error"))
			}
		}
		outcomes = append(outcomes, in)
	}
	return outcomes, err
}

// saveTaskOutcome replaces an outcome that an earlier callback sent under the same ID.
func (s *gates) saveTaskOutcome(t *taskResult, in taskOutcomeInput) {
	if earlier := lists.First(s.taskOutcomesOf.Of(t), func(o *taskOutcome) bool { return o.OutcomeID == in.OutcomeID }); earlier != nil {
		earlier.taskOutcomeInput = in
		return
	}
	s.taskOutcomes.Add(&taskOutcome{kernel.NewRecord("taskrsout"), in, t})
}

func renderTaskOutcome(o *taskOutcome) jsonapi.Resource {
	type tagGroup struct {
		Label string       `json:"label"`
		Value []outcomeTag `json:"value"`
	}
	groups := lists.Map(slices.Sorted(maps.Keys(o.Tags)), func(label string) tagGroup {
		return tagGroup{label, lists.Map(o.Tags[label], outcomeTag.withDefaults)}
	})
	links := jsonapi.SelfLink("/task-result-outcomes/" + o.ID)
	if o.Body != "" {
		links["body"] = links["self"] + "/body"
	}
	return jsonapi.Resource{
		ID: o.ID, Type: taskOutcomes, Links: links,
		Attributes: jsonapi.Encode(struct {
			OutcomeID   string            `json:"outcome-id"`
			Description string            `json:"description"`
			URL         *string           `json:"url"`
			Tags        []tagGroup        `json:"tags"`
			CreatedAt   jsonapi.Timestamp `json:"created-at"`
		}{o.OutcomeID, o.Description, jsonapi.Nullable(o.URL), groups, o.CreatedAt}),
		Relationships: jsonapi.Relationships{"task-result": jsonapi.ToOne(taskResults, o.result.ID)},
	}
}
