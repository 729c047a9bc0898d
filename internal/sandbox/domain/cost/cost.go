// Package cost serves the cost estimates of runs. The sandbox knows no prices, so an estimate matches no resource.
package cost

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	pending  = "pending"
	queued   = "queued"
	finished = "finished"
)

type estimate struct {
	kernel.Record
	run        *core.Run
	status     string
	timestamps map[string]jsonapi.Timestamp
	resources  int
}

func (e *estimate) Scope() rights.Scope { return e.run.Scope() }

// Register adds cost estimates.
func Register(s *core.Service) {
	table := &kernel.Table[estimate]{}
	ofRun := kernel.Children(&s.Runs, table, func(e *estimate) *core.Run { return e.run })
	s.Runs.OnAdd(func(r *core.Run) {
		if r.WantsCostEstimate() && !s.Dialect.SparseRuns {
			e := &estimate{Record: kernel.NewRecord("ce"), run: r, timestamps: map[string]jsonapi.Timestamp{}}
			e.enter(pending)
			r.OnStatus(e.follow)
			table.Add(e)
		}
	})
	s.Runs.OnLink(func(r *core.Run, rels jsonapi.Relationships) {
		for _, e := range ofRun.Of(r) {
			rels["cost-estimate"] = jsonapi.ToOne("cost-estimates", e.ID)
		}
	})
	s.IncludeWithRun("cost_estimate", func(r *core.Run) []jsonapi.Resource { return lists.Map(ofRun.Of(r), render) })

	s.Route("GET cost-estimates/{id}", rights.ReadRuns, kernel.Show(kernel.ByID(table), render))
	s.Route("GET cost-estimates/{id}/output", rights.ReadRuns, kernel.With(kernel.ByID(table), output))
}

func (e *estimate) enter(status string) {
	e.status, e.timestamps[strings.ReplaceAll(status, "_", "-")+"-at"] = status, jsonapi.Now()
}

// follow moves the estimate on after its run has changed status.
func (e *estimate) follow() {
	resources, planned := e.run.ResourcesAfterPlan()
	switch {
	case e.status == queued && e.run.StopAs != "":
		e.enter("canceled")
	case e.status == queued:
		e.enter(finished)
	case e.status != pending:
	case e.run.Status == "cost_estimating":
		e.resources = resources
		e.enter(queued)
	case planned && e.run.IsTargeted():
		e.enter("skipped_due_to_targeting")
	case e.run.Final():
		e.status = "unreachable"
	}
}

func output(_ *kernel.Call, e *estimate) (*jsonapi.Reply, error) {
	if e.status != finished {
		return nil, jsonapi.ErrNotFound
	}
	text := fmt.Appendf(nil, "Resources: 0 of %d estimated, since the sandbox knows no prices.\n", e.resources)
	return jsonapi.RawReply(http.StatusOK, jsonapi.PlainText, text), nil
}

type figures struct {
	Resources int    `json:"resources-count"`
	Matched   int    `json:"matched-resources-count"`
	Unmatched int    `json:"unmatched-resources-count"`
	Prior     string `json:"prior-monthly-cost"`
	Proposed  string `json:"proposed-monthly-cost"`
	Delta     string `json:"delta-monthly-cost"`
}

func render(e *estimate) jsonapi.Resource {
	attributes := struct {
		Status     string                       `json:"status"`
		Timestamps map[string]jsonapi.Timestamp `json:"status-timestamps"`
		*figures
	}{Status: e.status, Timestamps: e.timestamps}
	if e.status == finished {
		attributes.figures = &figures{Resources: e.resources, Unmatched: e.resources, Prior: "0.0", Proposed: "0.0", Delta: "0.0"}
	}
	return jsonapi.Resource{ID: e.ID, Type: "cost-estimates", Attributes: jsonapi.Encode(attributes)}
}
