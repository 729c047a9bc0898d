package sandbox

import (
	"cmp"
	"net/http"
	"strconv"
)

const (
	phaseRunning  = "running"
	phaseFinished = "finished"

	startOfLog = "\x02"
	endOfLog   = "\x03"
)

// phase is a run's plan or its apply.
type phase struct {
	record
	kind       string
	run        *run
	status     string
	timestamps statusTimestamps
	ended      bool
	log        []byte
	logPath    string
	// changes is nil until the phase has finished.
	changes *Changes
}

func (s *Server) addPhase(r *run, kind string) *phase {
	p := &phase{record: newRecord(kind), kind: kind, run: r, status: statusPending, timestamps: statusTimestamps{}}
	if s.quirks.OTF {
		p.id = kind + r.id[len("run"):]
	}
	p.logPath = s.storagePath(r.workspace, http.MethodGet, "log", storageURLLifetime, p.readLog)
	s.phases[p.id] = p
	return p
}

func (p *phase) hasChanges() bool { return p.changes != nil && p.changes.exist() }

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

func (p *phase) readLog(c *call) (*reply, error) {
	offset, offsetErr := strconv.Atoi(cmp.Or(c.query.Get("offset"), "0"))
	limit, limitErr := strconv.Atoi(cmp.Or(c.query.Get("limit"), strconv.Itoa(len(p.log))))
	if offsetErr != nil || limitErr != nil || offset < 0 || limit < 0 {
		return nil, badRequest("offset and limit must be whole numbers")
	}
	rest := p.log[min(offset, len(p.log)):]
	return rawReply(http.StatusOK, plainText, rest[:min(limit, len(rest))]), nil
}

func (s *Server) phaseRoutes() {
	ofKind := func(kind string) finder[phase] {
		return func(c *call) *phase {
			if p := s.phases[c.PathValue("id")]; p != nil && p.kind == kind {
				return p
			}
			return nil
		}
	}
	planJSON := func(redacted bool) handler {
		return with(ofKind("plan"), func(_ *call, p *phase) (*reply, error) { return s.planJSON(p, redacted) })
	}
	s.route("GET plans/{id}", show(ofKind("plan"), s.renderPhase))
	s.route("GET applies/{id}", show(ofKind("apply"), s.renderPhase))
	s.route("GET plans/{id}/json-output", planJSON(false), notOrgToken, adminOnly)
	s.route("GET plans/{id}/json-output-redacted", planJSON(true), notOrgToken, absentFromOTF)
	s.route("GET runs/{id}/plan", show(byID(s.runs), func(r *run) resource { return s.renderPhase(r.plan) }), absentFromOTF)
	s.route("GET runs/{id}/apply", show(byID(s.runs), func(r *run) resource { return s.renderPhase(r.apply) }), absentFromOTF)
	s.route("GET runs/{id}/plan/json-output", with(byID(s.runs), func(_ *call, r *run) (*reply, error) {
		return s.planJSON(r.plan, false)
	}), notOrgToken, adminOnly, absentFromOTF)
}

func (s *Server) planJSON(p *phase, redacted bool) (*reply, error) {
	if !p.ended {
		return noContent(), nil
	}
	if p.status != phaseFinished {
		return nil, errNotFound
	}
	content, err := p.run.engine.planJSON(redacted)
	if err != nil {
		return nil, err
	}
	if redacted {
		return rawReply(http.StatusOK, plainJSON, content), nil
	}
	return s.download(p.run.workspace, "plan", http.StatusTemporaryRedirect, plainJSON, content), nil
}

func (s *Server) renderPhase(p *phase) resource {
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
	}{Status: p.status, Timestamps: p.timestamps, LogURL: s.url(p.logPath)}
	if !s.quirks.OTF {
		attributes.counts = &counts{}
		if c := p.changes; c != nil {
			attributes.counts = &counts{&c.Add, &c.Change, &c.Destroy, &c.Import}
		}
	}
	r := resource{ID: p.id, Type: "applies", Links: selfLink("/applies/" + p.id)}
	var states []*stateVersion
	if p.kind == "plan" {
		attributes.HasChanges = new(p.hasChanges())
		r.Type, r.Links = "plans", selfLink("/plans/"+p.id)
		r.Links["json-output"] = r.Links["self"] + "/json-output"
	} else if p.run.state != nil {
		states = append(states, p.run.state)
	}
	if !s.quirks.OTF {
		r.Relationships = relationships{"state-versions": toMany("state-versions", states)}
	}
	r.Attributes = encode(attributes)
	return r
}
