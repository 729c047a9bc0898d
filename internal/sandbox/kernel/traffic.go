package kernel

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

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// StoragePrefix starts the paths whose bodies may be as large as an upload.
const StoragePrefix = "/_archivist/"

// Fault disturbs matching requests. When several match, the one injected first that is due applies.
type Fault struct {
	// Method is an HTTP method; empty matches any.
	Method string
	// Path is a regular expression matched against the URL path. API paths start with /api/v2/,
	// and storage paths with /_archivist/ and then upload, state-upload, state, log, plan, download or, for the registry, object.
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
	// Denied means that the token lacked a right, which a client cannot tell from a missing object.
	Denied bool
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

// Inject backs the method of sandbox.Server, where it is described.
func (k *Kernel) Inject(f Fault) (remove func()) {
	fault := &activeFault{Fault: f, path: regexp.MustCompile(f.Path), removed: make(chan struct{})}
	t := &k.traffic
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = append(t.faults, fault)
	return sync.OnceFunc(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.faults = lists.Without(t.faults, fault)
		close(fault.removed)
	})
}

// Requests backs the method of sandbox.Server, where it is described.
func (k *Kernel) Requests() []Request {
	k.traffic.mu.Lock()
	defer k.traffic.mu.Unlock()
	return lists.Map(k.traffic.recorded, func(r *Request) Request { return *r })
}

// RequestCount backs the method of sandbox.Server, where it is described.
func (k *Kernel) RequestCount() int {
	k.traffic.mu.Lock()
	defer k.traffic.mu.Unlock()
	return k.traffic.count
}

// ResetRequests backs the method of sandbox.Server, where it is described.
func (k *Kernel) ResetRequests() {
	k.traffic.mu.Lock()
	defer k.traffic.mu.Unlock()
	k.traffic.recorded, k.traffic.count = nil, 0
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

// ServeHTTP counts and records a request, and applies any fault around its handler.
func (k *Kernel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	limit := int64(maxDocumentBytes)
	if strings.HasPrefix(r.URL.Path, StoragePrefix) {
		limit = k.Config.MaxUploadBytes
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	if err != nil && !tooLarge {
		panic(http.ErrAbortHandler)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	entry, fault := k.traffic.admit(r, body, k.Config.Record)

	var out *jsonapi.Reply
	handle := func() {
		if tooLarge {
			out = jsonapi.StatusProblem(http.StatusRequestEntityTooLarge, "The request body exceeds the size limit").Reply()
			return
		}
		out = k.dispatch(r, body)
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
		case <-k.Context.Done():
		}
		panic(http.ErrAbortHandler)
	case fault.Drop:
		panic(http.ErrAbortHandler)
	case fault.Status != 0:
		out = jsonapi.StatusProblem(fault.Status, "").Reply()
		out.Body = []byte(cmp.Or(fault.Body, string(out.Body)))
	case out == nil:
		handle()
	}

	if out.ContentType != "" {
		w.Header().Set("Content-Type", out.ContentType)
	}
	maps.Copy(w.Header(), out.Header)
	for name, values := range fault.Header {
		w.Header()[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
	if k.Config.Record {
		k.traffic.mu.Lock()
		entry.Status, entry.ResponseHeader, entry.Response = out.Status, w.Header().Clone(), out.Body
		entry.Denied = out.Denied
		k.traffic.mu.Unlock()
	}
	k.logExchange(r, out.Status)
	w.WriteHeader(out.Status)
	_, _ = w.Write(out.Body)
}
