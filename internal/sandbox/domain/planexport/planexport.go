// Package planexport serves the exports of plans as Sentinel mocks.
package planexport

import (
	"net/http"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const (
	dataType = "sentinel-mock-bundle-v0"
	lifetime = time.Hour
)

type export struct {
	kernel.Record
	run    *core.Run
	bundle []byte
}

func (e *export) Scope() rights.Scope { return e.run.Scope() }

func (e *export) downloadable() bool { return time.Since(time.Time(e.CreatedAt)) < lifetime }

type exports struct {
	*core.Service
	table kernel.Table[export]
	ofRun *kernel.Index[*core.Run, export]
}

// Register adds plan exports.
func Register(base *core.Service) {
	s := &exports{Service: base}
	s.ofRun = kernel.Children(&s.Runs, &s.table, func(e *export) *core.Run { return e.run })
	core.OwnsStorage(base, &s.table)
	s.OnLinkPlan(func(r *core.Run, rels jsonapi.Relationships) {
		rels["exports"] = jsonapi.ToMany("plan-exports", s.ofRun.Of(r))
	})

	find := kernel.ByID(&s.table)
	s.Route("POST plan-exports", rights.DownloadMocks, s.create)
	s.Route("GET plan-exports/{id}", rights.DownloadMocks, kernel.Show(find, render))
	s.Route("GET plan-exports/{id}/download", rights.DownloadMocks, kernel.With(find, s.download))
	s.Route("DELETE plan-exports/{id}", rights.DownloadMocks, kernel.With(find, s.table.ServeDelete))
}

func (s *exports) create(c *kernel.Call) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		DataType string `json:"data-type"`
	}](c, "plan-exports")
	if err != nil {
		return nil, err
	}
	r, err := s.LinkedPlan(c, data.Related)
	if err = jsonapi.FirstError(err, jsonapi.CheckOneOf("data-type", data.Attributes.DataType, dataType)); err != nil {
		return nil, err
	}
	plan, err := r.DescribePlan()
	switch {
	case err != nil:
		return nil, err
	case !s.Runs.Has(r):
		return nil, jsonapi.ErrNotFound
	case slices.ContainsFunc(s.ofRun.Of(r), (*export).downloadable):
		return nil, jsonapi.Invalid("plan", "Plan already has a downloadable export of this data type")
	}
	e := &export{Record: kernel.NewRecord("pe"), run: r}
	if e.bundle, err = mockBundle(plan); err != nil {
		return nil, err
	}
	s.table.Add(e)
	return jsonapi.Created(render(e)), nil
}

func (s *exports) download(_ *kernel.Call, e *export) (*jsonapi.Reply, error) {
	if !e.downloadable() {
		return nil, jsonapi.ErrNotFound
	}
	location := s.DownloadURL(e, "plan-export", jsonapi.OctetStream, e.bundle)
	return &jsonapi.Reply{Status: http.StatusFound, Header: http.Header{"Location": {location}}}, nil
}

func render(e *export) jsonapi.Resource {
	status, timestamps := "finished", map[string]jsonapi.Timestamp{"queued-at": e.CreatedAt, "finished-at": e.CreatedAt}
	if !e.downloadable() {
		status, timestamps["expired-at"] = "expired", jsonapi.Timestamp(time.Time(e.CreatedAt).Add(lifetime))
	}
	return jsonapi.Resource{
		ID: e.ID, Type: "plan-exports", Links: jsonapi.SelfLink("/plan-exports/" + e.ID),
		Attributes: jsonapi.Encode(struct {
			DataType   string                       `json:"data-type"`
			Status     string                       `json:"status"`
			Timestamps map[string]jsonapi.Timestamp `json:"status-timestamps"`
		}{dataType, status, timestamps}),
		Relationships: jsonapi.Relationships{"plan": e.run.PlanLink()},
	}
}
