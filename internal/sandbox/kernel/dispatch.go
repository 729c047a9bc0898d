package kernel

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/dialect"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// Call is one request on its way through a handler.
type Call struct {
	*http.Request
	Query   url.Values
	Content []byte
	Caller  *Caller
	Quirks  dialect.Quirks
	Dialect *dialect.Dialect
	// need is the right that the route asks for, and checked whether its handler has demanded any.
	need    rights.Set
	checked bool
	// replyHeader is added to whatever reply the call ends with.
	replyHeader http.Header
	reply       *jsonapi.Reply
}

// Handler answers a call, with the lock held. An error takes the place of the reply.
type Handler func(*Call) (*jsonapi.Reply, error)

// Trait marks a route as an exception to the usual rules of access.
type Trait int

// The traits of a route.
const (
	RunReadable Trait = iota // open to a run's own token
	NotOrgToken              // closed to organization tokens
	UserOnly                 // closed to every token but a person's
)

type callKey struct{}

// Route registers a handler, and the right that a caller needs on the object that it finds.
// A path that starts with a slash is absolute; any other is under the API prefix.
func (k *Kernel) Route(pattern string, need rights.Set, h Handler, traits ...Trait) {
	method, route, _ := strings.Cut(pattern, " ")
	path := route
	if !strings.HasPrefix(path, "/") {
		path = jsonapi.APIPrefix + "/" + path
	}
	k.patterns = append(k.patterns, method+" "+path)
	k.mux.HandleFunc(method+" "+path, func(_ http.ResponseWriter, r *http.Request) {
		c, ok := r.Context().Value(callKey{}).(*Call)
		if !ok {
			panic("a route was reached without dispatch")
		}
		c.Request, c.need = r, need
		k.Lock()
		defer k.Unlock()
		k.viewer = c.Caller
		defer func() { k.viewer = nil }()
		err := c.admit(traits, c.Dialect.Serves(method, route))
		if err == nil {
			c.reply, err = h(c)
		}
		if err == nil && !c.checked && !need.HasAny(rights.AnyToken|rights.Public) {
			err = errors.New("the handler of " + pattern + " checked no right")
		}
		if err != nil {
			c.reply = c.refusal(err)
		}
	})
}

// Routes backs the method of sandbox.Server, where it is described.
func (k *Kernel) Routes() []string { return slices.Clone(k.patterns) }

// discardWriter absorbs the mux's own answers to unknown routes.
type discardWriter struct{}

func (discardWriter) Header() http.Header         { return http.Header{} }
func (discardWriter) Write(p []byte) (int, error) { return len(p), nil }
func (discardWriter) WriteHeader(int)             {}

func (k *Kernel) dispatch(r *http.Request, body []byte) *jsonapi.Reply {
	c := &Call{Request: r, Query: r.URL.Query(), Content: body, replyHeader: http.Header{}}
	isAPI := strings.HasPrefix(r.URL.Path, jsonapi.APIPrefix+"/")

	k.Lock()
	c.Quirks, c.Dialect = k.Quirks, k.Dialect
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		c.Caller = k.callerOf(token)
	}
	var err error
	if isAPI {
		for name, value := range c.Dialect.Headers {
			c.replyHeader.Set(name, value)
		}
		err = k.Throttle(c, "requests", k.pace.Load().Rate, time.Second)
	}
	k.Unlock()

	if isAPI {
		Sleep(k.Context, k.pace.Load().Latency)
	}
	if err == nil {
		routed := r.Clone(context.WithValue(r.Context(), callKey{}, c))
		// The documentation ends some paths with a slash, which the service ignores.
		routed.URL.Path, routed.URL.RawPath = strings.TrimSuffix(r.URL.Path, "/"), strings.TrimSuffix(r.URL.RawPath, "/")
		k.mux.ServeHTTP(discardWriter{}, routed)
	}
	if err == nil && c.reply == nil {
		err = k.notEmulated(c)
	}
	if c.reply == nil {
		c.reply = c.refusal(err)
	}
	Sleep(k.Context, time.Duration(c.reply.Weight*float64(k.pace.Load().ItemLatency)))
	maps.Copy(c.replyHeader, c.reply.Header)
	c.reply.Header = c.replyHeader
	return c.reply
}

// refusal turns a handler's error into the reply that this kind of server gives.
func (c *Call) refusal(err error) *jsonapi.Reply {
	if all, ok := errors.AsType[jsonapi.Problems](err); ok {
		return all.Reply()
	}
	p, ok := errors.AsType[*jsonapi.Problem](err)
	if !ok {
		p = jsonapi.StatusProblem(http.StatusInternalServerError, err.Error())
	}
	reply := c.Dialect.Refusal(p, c.PathValue("id"))
	reply.Denied = p.Kind == jsonapi.KindDenied
	return reply
}

// Finder resolves the object that a route's path names, or returns nil.
type Finder[T any] func(*Call) *T

// scopedPointer is a pointer to an object on which rights are held.
type scopedPointer[T any] interface {
	*T
	rights.Scoped
}

// With makes a handler that answers 404 unless its object exists, and the caller holds the route's right on it.
func With[T any, P scopedPointer[T]](find Finder[T], h func(*Call, *T) (*jsonapi.Reply, error)) Handler {
	return func(c *Call) (*jsonapi.Reply, error) {
		object := find(c)
		if object == nil {
			return nil, jsonapi.ErrNotFound
		}
		if err := c.Allow(P(object)); err != nil {
			return nil, err
		}
		return h(c, object)
	}
}

// ByID finds an object by the path's {id}.
func ByID[T jsonapi.Keyed](t *Table[T]) Finder[T] {
	return func(c *Call) *T { return t.Get(c.PathValue("id")) }
}

// Show makes the handler of a plain read.
func Show[T any, P scopedPointer[T]](find Finder[T], render func(*T) jsonapi.Resource) Handler {
	return With[T, P](find, func(_ *Call, object *T) (*jsonapi.Reply, error) { return jsonapi.One(render(object)), nil })
}
