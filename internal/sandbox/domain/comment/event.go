package comment

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const commented = "commented"

// event is something that was done to a run.
type event struct {
	kernel.Record
	run     *core.Run
	action  string
	actor   *kernel.User
	comment *comment
}

func (e *event) Scope() rights.Scope { return e.run.Scope() }

func (s *timeline) registerEvents() {
	s.eventsOf = kernel.Children(&s.Runs, &s.events, func(e *event) *core.Run { return e.run })
	s.Runs.OnAdd(func(r *core.Run) {
		s.record(r, core.RunAction{Name: "created", Actor: r.Creator})
		r.OnAction(func(action core.RunAction) { s.record(r, action) })
	})

	s.Route("GET runs/{id}/run-events", rights.ReadRuns, kernel.With(kernel.ByID(&s.Runs), s.listEvents))
	s.Route("GET run-events/{id}", rights.ReadRuns,
		kernel.With(kernel.ByID(&s.events), func(c *kernel.Call, e *event) (*jsonapi.Reply, error) {
			included, err := includedWithEvents(c, e)
			return jsonapi.One(renderEvent(e), included...), err
		}))
}

func (s *timeline) record(r *core.Run, action core.RunAction) *event {
	e := &event{Record: kernel.NewRecord("re"), run: r, action: action.Name, actor: action.Actor}
	s.events.Add(e)
	if action.Comment != "" {
		e.comment = &comment{kernel.NewRecord("wsc"), e, action.Comment}
		s.comments.Add(e.comment)
	}
	return e
}

func (s *timeline) listEvents(c *kernel.Call, r *core.Run) (*jsonapi.Reply, error) {
	if s.Dialect.SparseRuns {
		return jsonapi.EmptyList(), nil
	}
	included, err := includedWithEvents(c, s.eventsOf.Of(r)...)
	return (&jsonapi.ListDocument{Data: lists.Map(s.eventsOf.Of(r), renderEvent), Included: included}).Reply(), err
}

func includedWithEvents(c *kernel.Call, events ...*event) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("actor", "comment")
	var included []jsonapi.Resource
	for _, e := range events {
		if wanted["actor"] && e.actor != nil {
			included = append(included, core.RenderUser(e.actor))
		}
		if wanted["comment"] && e.comment != nil {
			included = append(included, renderComment(e.comment))
		}
	}
	return included, err
}

func renderEvent(e *event) jsonapi.Resource {
	return jsonapi.Resource{
		ID: e.ID, Type: "run-events", Links: jsonapi.SelfLink("/run-events/" + e.ID),
		Attributes: jsonapi.Encode(struct {
			Action    string            `json:"action"`
			CreatedAt jsonapi.Timestamp `json:"created-at"`
		}{e.action, e.CreatedAt}),
		Relationships: jsonapi.Relationships{
			"actor": jsonapi.ToOne("users", jsonapi.IDOf(e.actor)), "comment": jsonapi.ToOne("comments", jsonapi.IDOf(e.comment)),
		},
	}
}
