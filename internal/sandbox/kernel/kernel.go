// Package kernel routes requests, limits their callers and stores objects in tables. It knows no domain.
package kernel

import (
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/dialect"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// Config is the part of the sandbox's options that the kernel needs.
type Config struct {
	Hostname        string
	ProcessingDelay time.Duration
	MaxUploadBytes  int64
	Record          bool
	// Messages takes the reports of routes that are not emulated, and with Log a line for each request.
	Messages io.Writer
	Log      bool
}

// Kernel routes requests to the handlers that domains register.
type Kernel struct {
	// Mutex guards every table and everything reachable from one. Handlers and hooks run with it held.
	sync.Mutex
	Config  Config
	Quirks  dialect.Quirks
	Dialect *dialect.Dialect
	// Owner is the user who owns every organization.
	Owner *User
	// Context ends when the server closes.
	Context context.Context

	cancel   context.CancelFunc
	workers  sync.WaitGroup
	mux      *http.ServeMux
	patterns []string
	callers  map[string]*Caller
	// viewer is the caller whose handler holds the lock, and nil for background work.
	viewer     *Caller
	services   jsonapi.Links
	allowances map[allowanceKey]allowance
	traffic    traffic
	pace       atomic.Pointer[Pace]
}

// New returns a kernel that serves only discovery and ping.
func New(config Config, quirks dialect.Quirks, pace Pace) *Kernel {
	k := &Kernel{
		Config: config, mux: http.NewServeMux(), callers: map[string]*Caller{}, allowances: map[allowanceKey]allowance{},
		Owner: &User{ID: NewID("user"), Name: "sandbox-owner", Email: "owner@sandbox.test"},
	}
	k.Context, k.cancel = context.WithCancel(context.Background())
	k.SetQuirks(quirks)
	k.SetPace(pace)
	k.services = jsonapi.Links{}
	for _, name := range []string{"tfe.v2", "tfe.v2.1", "tfe.v2.2", "state.v2"} {
		k.Advertise(name, jsonapi.APIPrefix+"/")
	}
	k.Route("GET /.well-known/terraform.json", rights.Public, k.discovery)
	k.Route("GET ping", rights.Public, ping)
	return k
}

// Stop tells all background work to end, and lets no more begin.
func (k *Kernel) Stop() {
	k.Lock()
	defer k.Unlock()
	k.cancel()
}

// Wait returns once all background work has ended.
func (k *Kernel) Wait() { k.workers.Wait() }

// UnlockedToEnd is like Unlocked, but the server does not finish closing before the work does. It fails if the server is closing.
func (k *Kernel) UnlockedToEnd(work func()) error {
	if err := k.Context.Err(); err != nil {
		return err
	}
	k.workers.Add(1)
	defer k.workers.Done()
	k.Unlocked(work)
	return nil
}

// SetQuirks backs the method of sandbox.Server, where it is described.
func (k *Kernel) SetQuirks(q dialect.Quirks) {
	k.Lock()
	defer k.Unlock()
	k.Quirks, k.Dialect = q, dialect.Of(q)
}

// URL returns the address of an absolute path on this server.
func (k *Kernel) URL(path string) string { return "https://" + k.Config.Hostname + path }

// Spawn runs work in the background unless the server is closing. The caller holds the lock.
func (k *Kernel) Spawn(work func()) {
	if k.Context.Err() == nil {
		k.workers.Go(work)
	}
}

// AfterProcessing calls finish, with the lock held, once the processing delay has passed.
func (k *Kernel) AfterProcessing(finish func()) {
	k.Spawn(func() {
		if Sleep(k.Context, k.Config.ProcessingDelay) {
			k.Lock()
			defer k.Unlock()
			finish()
		}
	})
}

// Unlocked releases the lock around slow work. Whatever was read before must be checked again after.
func (k *Kernel) Unlocked(work func()) {
	viewer := k.viewer
	k.viewer = nil
	k.Unlock()
	defer func() {
		k.Lock()
		k.viewer = viewer
	}()
	work()
}

// Sleep reports whether the whole duration passed.
func Sleep(ctx context.Context, d time.Duration) bool {
	if d <= 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Pace is the part of Options that can change while the server runs.
type Pace struct {
	Rate                 int
	Latency, ItemLatency time.Duration
}

// SetPace backs the method of sandbox.Server, where it is described.
func (k *Kernel) SetPace(pace Pace) { k.pace.Store(&pace) }

// Advertise adds a service to the discovery document.
func (k *Kernel) Advertise(service, path string) { k.services[service] = path }

func (k *Kernel) discovery(*Call) (*jsonapi.Reply, error) {
	return jsonapi.RawReply(http.StatusOK, jsonapi.PlainJSON, jsonapi.Encode(k.services)), nil
}

func ping(c *Call) (*jsonapi.Reply, error) {
	if c.Dialect.PingNeedsToken && c.Caller == nil {
		return nil, jsonapi.ErrUnauthorized
	}
	return jsonapi.NoContent(), nil
}
