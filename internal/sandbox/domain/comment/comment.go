// Package comment serves the comments of runs, and the events of the timeline on which they stand.
package comment

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

type comment struct {
	kernel.Record
	event *event
	body  string
}

func (c *comment) Scope() rights.Scope { return c.event.Scope() }

type timeline struct {
	*core.Service
	events     kernel.Table[event]
	comments   kernel.Table[comment]
	eventsOf   *kernel.Index[*core.Run, event]
	commentsOf *kernel.Index[*core.Run, comment]
}

// Register adds the comments and the events of runs.
func Register(base *core.Service) {
	s := &timeline{Service: base}
	s.registerEvents()
	s.commentsOf = kernel.Children(&s.Runs, &s.comments, func(c *comment) *core.Run { return c.event.run })
	s.ProvideComments(func(r *core.Run, body string) { s.record(r, core.RunAction{Name: commented, Comment: body}) })
	s.Runs.OnLink(func(r *core.Run, rels jsonapi.Relationships) {
		if !s.Dialect.SparseRuns {
			rels["comments"] = jsonapi.ToMany("comments", s.commentsOf.Of(r))
			rels["run-events"] = jsonapi.ToMany("run-events", s.eventsOf.Of(r))
		}
	})

	s.Route("GET runs/{id}/comments", rights.ReadRuns,
		kernel.With(kernel.ByID(&s.Runs), func(c *kernel.Call, r *core.Run) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.commentsOf.Of(r), renderComment)
		}))
	s.Route("POST runs/{id}/comments", rights.QueuePlans, kernel.With(kernel.ByID(&s.Runs), s.createComment), kernel.NotOrgToken)
	s.Route("GET comments/{id}", rights.ReadRuns, kernel.Show(kernel.ByID(&s.comments), renderComment))
}

func (s *timeline) createComment(c *kernel.Call, r *core.Run) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		Body string `json:"body"`
	}](c, "comments")
	if err = jsonapi.FirstError(err, jsonapi.CheckPresent("body", data.Attributes.Body)); err != nil {
		return nil, err
	}
	e := s.record(r, core.RunAction{Name: commented, Comment: data.Attributes.Body, Actor: c.Caller.User})
	return jsonapi.Created(renderComment(e.comment)), nil
}

func renderComment(c *comment) jsonapi.Resource {
	return jsonapi.Resource{
		ID: c.ID, Type: "comments", Attributes: jsonapi.Encode(map[string]string{"body": c.body}), Links: jsonapi.SelfLink("/comments/" + c.ID),
		Relationships: jsonapi.Relationships{"run-event": jsonapi.ToOne("run-events", c.event.ID)},
	}
}
