package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Fault disturbs matching requests. When several match, the one injected first that is due applies.
type Fault struct {
	// Method is an HTTP method; empty matches any.
	Method string
	// Path is a regular expression matched against the URL path. API paths start with /api/v2/,
	// and storage paths with /_archivist/ and then upload, state-upload, state, log, plan or download.
	Path string
	// Skip matches pass untouched, then the fault applies Times times. Zero Times means until removed.
	Skip, Times int
	// AfterCommit runs the real handler first, then loses or replaces its reply.
	AfterCommit bool
	// Status, Body and Header are the reply. The default body is a JSON:API error.
	// Without a Status, Header is laid over the real reply's.
	Status int
	Body   string
	Header http.Header
	// Drop closes the connection with no reply.
	Drop bool
	// Hang never answers. The connection is dropped once the client goes away or the fault is removed.
	Hang bool
	// Hook is called when the fault applies: before the handler, or after it with AfterCommit.
	// It may read the request's body and call the sandbox. Without Status, Drop or Hang the request is served normally.
	Hook func(*http.Request)
}

// Request is one recorded exchange.
type Request struct {
	Method, Path, Query string
	Header              http.Header
	Body                []byte
	// Status is zero when no reply was sent.
	Status         int
	ResponseHeader http.Header
	Response       []byte
	// Faulted means that an injected fault withheld, replaced or altered the reply.
	Faulted bool
}

type activeFault struct {
	Fault
	path    *regexp.Regexp
	matches int
	removed chan struct{}
}

// traffic has its own lock, so that hooks and tests never wait for a handler.
type traffic struct {
	mu       sync.Mutex
	faults   []*activeFault
	recorded []*Request
	count    int
}

// Inject adds a fault and returns the function that removes it. It panics if Path is not a regular expression.
func (s *Server) Inject(f Fault) (remove func()) {
	fault := &activeFault{Fault: f, path: regexp.MustCompile(f.Path), removed: make(chan struct{})}
	t := &s.traffic
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = append(t.faults, fault)
	return sync.OnceFunc(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.faults = without(t.faults, fault)
		close(fault.removed)
	})
}

// Requests returns the exchanges since the last reset in order of arrival. It needs Options.Record.
func (s *Server) Requests() []Request {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	return mapped(s.traffic.recorded, func(r *Request) Request { return *r })
}

// RequestCount returns the number of requests since the last reset, whether or not they are recorded.
func (s *Server) RequestCount() int {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	return s.traffic.count
}

// ResetRequests forgets the recorded exchanges and zeroes the count.
func (s *Server) ResetRequests() {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	s.traffic.recorded, s.traffic.count = nil, 0
}

// admit counts a request and picks its fault, which is the zero one when none is due.
func (t *traffic) admit(r *http.Request, body []byte, record bool) (*Request, *activeFault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.count++
	entry := &Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery, Header: r.Header, Body: body}
	if record {
		t.recorded = append(t.recorded, entry)
	}
	for _, f := range t.faults {
		if f.Method != "" && f.Method != r.Method || !f.path.MatchString(r.URL.Path) {
			continue
		}
		f.matches++
		if f.matches > f.Skip && (f.Times == 0 || f.matches <= f.Skip+f.Times) {
			entry.Faulted = f.takesOver() || f.Header != nil
			return entry, f
		}
	}
	return entry, &activeFault{}
}

func (f *activeFault) takesOver() bool { return f.Status != 0 || f.Drop || f.Hang }

const maxDocumentBytes = 32 << 20

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	limit := int64(maxDocumentBytes)
	if strings.HasPrefix(r.URL.Path, storagePrefix) {
		limit = s.opts.MaxUploadBytes
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	if err != nil && !tooLarge {
		panic(http.ErrAbortHandler)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	entry, fault := s.traffic.admit(r, body, s.opts.Record)

	var out *reply
	handle := func() {
		if tooLarge {
			out = statusProblem(http.StatusRequestEntityTooLarge, "The request body exceeds the size limit").reply()
			return
		}
		out = s.dispatch(r, body)
	}
	if fault.AfterCommit {
		handle()
	}
	if fault.Hook != nil {
		fault.Hook(r)
	}
	switch {
	case fault.Hang:
		select {
		case <-r.Context().Done():
		case <-fault.removed:
		case <-s.ctx.Done():
		}
		panic(http.ErrAbortHandler)
	case fault.Drop:
		panic(http.ErrAbortHandler)
	case fault.Status != 0:
		out = statusProblem(fault.Status, "").reply()
		out.body = []byte(cmp.Or(fault.Body, string(out.body)))
	case out == nil:
		handle()
	}

	if out.contentType != "" {
		w.Header().Set("Content-Type", out.contentType)
	}
	maps.Copy(w.Header(), out.header)
	for name, values := range fault.Header {
		w.Header()[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
	if s.opts.Record {
		s.traffic.mu.Lock()
		entry.Status, entry.ResponseHeader, entry.Response = out.status, w.Header().Clone(), out.body
		s.traffic.mu.Unlock()
	}
	w.WriteHeader(out.status)
	_, _ = w.Write(out.body)
}
