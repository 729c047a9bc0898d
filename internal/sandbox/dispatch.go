package sandbox

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	apiPrefix     = "/api/v2"
	storagePrefix = "/_archivist/"
)

// call is one request on its way through a handler.
type call struct {
	*http.Request
	query  url.Values
	body   []byte
	caller *caller
	quirks Quirks
	// header is added to whatever reply the call ends with.
	header http.Header
	reply  *reply
}

type handler func(*call) (*reply, error)

// trait marks a route as an exception to the usual rules of access.
type trait int

const (
	public        trait = iota // needs no token
	anyToken                   // open to every valid token
	runReadable                // open to a run's own token
	notOrgToken                // closed to organization tokens
	planWritable               // a write that plan access allows
	adminOnly                  // a read that needs admin access to the workspace
	absentFromOTF              // a route that OTF lacks
)

type callKey struct{}

// route registers a handler. A path that starts with a slash is absolute; any other is under the API prefix.
func (s *Server) route(pattern string, h handler, traits ...trait) {
	method, path, _ := strings.Cut(pattern, " ")
	if !strings.HasPrefix(path, "/") {
		path = apiPrefix + "/" + path
	}
	s.patterns = append(s.patterns, method+" "+path)
	s.mux.HandleFunc(method+" "+path, func(_ http.ResponseWriter, r *http.Request) {
		c, ok := r.Context().Value(callKey{}).(*call)
		if !ok {
			panic("a route was reached without dispatch")
		}
		c.Request = r
		s.mu.Lock()
		defer s.mu.Unlock()
		err := c.authorize(traits)
		if err == nil {
			c.reply, err = h(c)
		}
		if err != nil {
			c.reply = c.refusal(err)
		}
	})
}

// Routes returns the method and path pattern of everything that the sandbox serves.
func (s *Server) Routes() []string { return slices.Clone(s.patterns) }

// discardWriter absorbs the mux's own answers to unknown routes.
type discardWriter struct{}

func (discardWriter) Header() http.Header         { return http.Header{} }
func (discardWriter) Write(p []byte) (int, error) { return len(p), nil }
func (discardWriter) WriteHeader(int)             {}

func (s *Server) dispatch(r *http.Request, body []byte) *reply {
	c := &call{Request: r, query: r.URL.Query(), body: body, header: http.Header{}}
	isAPI := strings.HasPrefix(r.URL.Path, apiPrefix+"/")

	s.mu.Lock()
	c.quirks = s.quirks
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		c.caller = s.callers[token]
	}
	var err error
	if isAPI {
		c.identifyServer()
		err = s.throttle(c, "requests", s.pace.Load().Rate, time.Second)
	}
	s.mu.Unlock()

	if isAPI {
		sleep(s.ctx, s.pace.Load().Latency)
	}
	if err == nil {
		s.mux.ServeHTTP(discardWriter{}, r.WithContext(context.WithValue(r.Context(), callKey{}, c)))
		err = errNoRoute
	}
	if c.reply == nil {
		c.reply = c.refusal(err)
	}
	sleep(s.ctx, time.Duration(c.reply.weight*float64(s.pace.Load().ItemLatency)))
	maps.Copy(c.header, c.reply.header)
	c.reply.header = c.header
	return c.reply
}

func (c *call) identifyServer() {
	if c.quirks.OTF {
		c.header.Set("TFP-API-Version", "2.5")
		return
	}
	c.header.Set("TFP-API-Version", "2.6")
	c.header.Set("TFP-AppName", "HCP Terraform")
}

// refusal turns a handler's error into the reply that this kind of server gives.
func (c *call) refusal(err error) *reply {
	p, ok := errors.AsType[*problem](err)
	if !ok {
		p = statusProblem(http.StatusInternalServerError, err.Error())
	}
	if !c.quirks.OTF {
		return p.reply()
	}
	switch {
	case p == errNoRoute:
		return rawReply(http.StatusNotFound, plainText, []byte("404 page not found\n"))
	case p == errUnauthorized:
		return rawReply(http.StatusUnauthorized, plainText, []byte("no authentication token found\n"))
	case p == errNotFound && c.hasMalformedID():
		return statusProblem(http.StatusInternalServerError, "malformed ID").reply()
	case p.otfStatus != 0:
		return statusProblem(p.otfStatus, p.detail).reply()
	}
	return p.reply()
}

func (c *call) hasMalformedID() bool {
	id := c.PathValue("id")
	return id != "" && !strings.Contains(id, "-")
}

// finder resolves the object that a route's path names, or returns nil.
type finder[T any] func(*call) *T

// with makes a handler that answers 404 unless its object exists.
func with[T any](find finder[T], h func(*call, *T) (*reply, error)) handler {
	return func(c *call) (*reply, error) {
		object := find(c)
		if object == nil {
			return nil, errNotFound
		}
		return h(c, object)
	}
}

// byID finds an object by the path's {id}.
func byID[T any](index map[string]*T) finder[T] {
	return func(c *call) *T { return index[c.PathValue("id")] }
}

// show makes the handler of a plain read.
func show[T any](find finder[T], render func(*T) resource) handler {
	return with(find, func(_ *call, object *T) (*reply, error) { return one(render(object)), nil })
}
