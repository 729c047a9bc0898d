package core

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const (
	phaseRunning  = "running"
	phaseFinished = "finished"

	startOfLog = "\x02"
	endOfLog   = "\x03"
)

// phase is a run's plan or its apply.
type phase struct {
	kernel.Record
	kind       string
	run        *Run
	status     string
	timestamps statusTimestamps
	ended      bool
	log        []byte
	logPath    string
	// changes is nil until the phase has finished.
	changes *engine.Changes
}

func (s *Service) addPhase(r *Run, kind string) *phase {
	p := s.newPhase(r, kind)
	s.phases.Add(p)
	return p
}

func (s *Service) newPhase(r *Run, kind string) *phase {
	p := &phase{Record: kernel.NewRecord(kind), kind: kind, run: r, status: statusPending, timestamps: statusTimestamps{}}
	if s.Dialect.PhaseIDsFollowRun {
		p.ID = kind + r.ID[len("run"):]
	}
	p.logPath = s.storagePath(r.Workspace, http.MethodGet, "log", storageURLLifetime, p.readLog)
	return p
}

func (p *phase) hasChanges() bool { return p.changes != nil && engine.HasChanges(*p.changes) }

func (p *phase) setStatus(status string) {
	p.status = status
	p.timestamps.mark(status)
}

func (p *phase) begin() {
	if !p.ended {
		p.status, p.log = phaseRunning, []byte(startOfLog)
		p.timestamps.mark("started")
	}
}

func (p *phase) write(text string) {
	if p.status == phaseRunning {
		p.log = append(p.log, text...)
	}
}

func (p *phase) end(status string) {
	if !p.ended {
		p.write(endOfLog)
		p.setStatus(status)
		p.ended = true
	}
}

// abandon ends a phase whose run has ended with that status.
func (p *phase) abandon(runStatus string) {
	switch {
	case p.status == statusPending, runStatus == statusDiscarded:
		p.end("unreachable")
	case runStatus == statusErrored:
		p.end(statusErrored)
	default:
		p.end(statusCanceled)
	}
}

func (p *phase) readLog(c *kernel.Call) (*jsonapi.Reply, error) {
	offset, offsetErr := strconv.Atoi(cmp.Or(c.Query.Get("offset"), "0"))
	limit, limitErr := strconv.Atoi(cmp.Or(c.Query.Get("limit"), strconv.Itoa(len(p.log))))
	if offsetErr != nil || limitErr != nil || offset < 0 || limit < 0 {
		return nil, jsonapi.BadRequest("offset and limit must be whole numbers")
	}
	rest := p.log[min(offset, len(p.log)):]
	return jsonapi.RawReply(http.StatusOK, jsonapi.PlainText, rest[:min(limit, len(rest))]), nil
}

func (s *Service) registerPhases() {
	kernel.Children(&s.Runs, &s.phases, func(p *phase) *Run { return p.run })

	ofKind := func(kind string) kernel.Finder[phase] {
		return func(c *kernel.Call) *phase {
			if p := s.phases.Get(c.PathValue("id")); p != nil && p.kind == kind {
				return p
			}
			return nil
		}
	}
	planJSON := func(redacted bool) kernel.Handler {
		return kernel.With(ofKind("plan"), func(_ *kernel.Call, p *phase) (*jsonapi.Reply, error) { return s.planJSON(p, redacted) })
	}
	s.Route("GET plans/{id}", rights.ReadRuns, kernel.Show(ofKind("plan"), s.renderPhase))
	s.Route("GET applies/{id}", rights.ReadRuns, kernel.Show(ofKind("apply"), s.renderPhase))
	s.Route("GET plans/{id}/json-output", rights.AdminWorkspace, planJSON(false), kernel.NotOrgToken)
	s.Route("GET plans/{id}/json-output-redacted", rights.ReadRuns, planJSON(true), kernel.NotOrgToken)
	s.Route("GET runs/{id}/plan", rights.ReadRuns,
		kernel.Show(kernel.ByID(&s.Runs), func(r *Run) jsonapi.Resource { return s.renderPhase(r.plan) }))
	s.Route("GET runs/{id}/apply", rights.ReadRuns,
		kernel.Show(kernel.ByID(&s.Runs), func(r *Run) jsonapi.Resource { return s.renderPhase(r.apply) }))
	s.Route("GET runs/{id}/plan/json-output", rights.AdminWorkspace,
		kernel.With(kernel.ByID(&s.Runs), func(_ *kernel.Call, r *Run) (*jsonapi.Reply, error) {
			return s.planJSON(r.plan, false)
		}), kernel.NotOrgToken)
}

func (s *Service) planJSON(p *phase, redacted bool) (*jsonapi.Reply, error) {
	if !p.ended {
		return jsonapi.NoContent(), nil
	}
	if p.status != phaseFinished {
		return nil, jsonapi.ErrNotFound
	}
	content, err := p.run.executor.planJSON(redacted)
	if err != nil {
		return nil, err
	}
	if redacted {
		return jsonapi.RawReply(http.StatusOK, jsonapi.PlainJSON, content), nil
	}
	return s.download(p.run.Workspace, "plan", http.StatusTemporaryRedirect, jsonapi.PlainJSON, content), nil
}

func (s *Service) renderPhase(p *phase) jsonapi.Resource {
	type counts struct {
		Additions    *int `json:"resource-additions"`
		Changes      *int `json:"resource-changes"`
		Destructions *int `json:"resource-destructions"`
		Imports      *int `json:"resource-imports"`
	}
	attributes := struct {
		Status     string           `json:"status"`
		Timestamps statusTimestamps `json:"status-timestamps"`
		LogURL     string           `json:"log-read-url"`
		HasChanges *bool            `json:"has-changes,omitempty"`
		*counts
	}{Status: p.status, Timestamps: p.timestamps, LogURL: s.URL(p.logPath)}
	if !s.Dialect.SparseRuns {
		attributes.counts = &counts{}
		if c := p.changes; c != nil {
			attributes.counts = &counts{&c.Add, &c.Change, &c.Destroy, &c.Import}
		}
	}
	r := jsonapi.Resource{ID: p.ID, Type: "applies", Links: jsonapi.SelfLink("/applies/" + p.ID)}
	var states []*stateVersion
	if p.kind == "plan" {
		attributes.HasChanges = new(p.hasChanges())
		r.Type, r.Links = "plans", jsonapi.SelfLink("/plans/"+p.ID)
		r.Links["json-output"] = r.Links["self"] + "/json-output"
	} else if p.run.state != nil {
		states = append(states, p.run.state)
	}
	if !s.Dialect.SparseRuns {
		r.Relationships = s.phases.Link(p, jsonapi.Relationships{"state-versions": jsonapi.ToMany("state-versions", states)})
	}
	r.Attributes = jsonapi.Encode(attributes)
	return r
}
