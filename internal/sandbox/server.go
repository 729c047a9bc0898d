// Package sandbox is a stateful, in-memory and strict emulator of the HCP Terraform API.
//
// It follows the API's documentation and shares no code with the provider's client,
// so that one mistake cannot make both agree.
package sandbox

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Organization is the name of the organization that every sandbox starts with.
const Organization = "sandbox"

// Options configures a sandbox. The zero value is usable.
type Options struct {
	// Dir holds the CA file, the env file and run directories. Empty means a temporary directory that Close removes.
	Dir string
	// Listen is a loopback address, 127.0.0.1:0 by default.
	Listen string
	// CLI is the terraform or tofu binary that executes runs, by default the first of them on PATH.
	CLI string
	// TerraformVersion is the version that a new workspace is fixed to, 1.15.5 by default. Every run uses CLI regardless.
	TerraformVersion string
	// Latency is added to each API request.
	Latency time.Duration
	// ItemLatency is added for each item of a list page, and a fifth of it for each included object.
	ItemLatency time.Duration
	// Rate is the number of requests that one user may make in a one-second window, 30 by default.
	Rate int
	// RunListRate is the number of run list requests that one user may make in a minute, 30 by default.
	RunListRate int
	// ProcessingDelay is how long uploads, VCS ingress and state take to process, 50 ms by default.
	ProcessingDelay time.Duration
	// ForceCancelDelay is the cool-off between a cancel and a force-cancel, one second by default.
	ForceCancelDelay time.Duration
	// MaxUploadBytes bounds one archive or state upload, 512 MiB by default.
	MaxUploadBytes int64
	// Record keeps every exchange for Requests.
	Record bool
	Quirks Quirks
}

func (o Options) withDefaults() Options {
	o.Listen = cmp.Or(o.Listen, "127.0.0.1:0")
	o.TerraformVersion = cmp.Or(o.TerraformVersion, "1.15.5")
	o.Rate = cmp.Or(o.Rate, 30)
	o.RunListRate = cmp.Or(o.RunListRate, 30)
	o.ProcessingDelay = cmp.Or(o.ProcessingDelay, 50*time.Millisecond)
	o.ForceCancelDelay = cmp.Or(o.ForceCancelDelay, time.Second)
	o.MaxUploadBytes = cmp.Or(o.MaxUploadBytes, 512<<20)
	return o
}

// Server is a running sandbox. Its methods are safe for concurrent use.
type Server struct {
	opts      Options
	removeDir bool
	hostname  string
	token     string
	env       []string
	client    *http.Client
	http      *http.Server
	mux       *http.ServeMux
	traffic   traffic
	pace      atomic.Pointer[Pace]

	ctx       context.Context
	stop      context.CancelFunc
	workers   sync.WaitGroup
	closeOnce sync.Once
	closeErr  error

	// mu guards the store and everything reachable from it. Handlers run with it held.
	mu     sync.Mutex
	quirks Quirks
	store
}

// Start serves a new sandbox until Close is called.
func Start(opts Options) (*Server, error) {
	opts = opts.withDefaults()
	if opts.Rate < 0 || opts.RunListRate < 0 || opts.Latency < 0 || opts.ItemLatency < 0 {
		return nil, errors.New("rates and latencies cannot be negative")
	}
	listener, err := listenOnLoopback(opts.Listen)
	if err != nil {
		return nil, err
	}
	s := &Server{opts: opts, quirks: opts.Quirks, hostname: listener.Addr().String(), store: newStore()}
	s.SetPace(Pace{opts.Rate, opts.Latency, opts.ItemLatency})
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.owner = s.addUser("sandbox-owner", "owner@sandbox.test")
	s.token = s.NewToken(UserToken)
	s.CreateOrganization(Organization)

	certificate, err := s.prepareDir()
	if err != nil {
		return nil, errors.Join(err, listener.Close(), s.Close())
	}
	s.registerRoutes()
	s.http = &http.Server{
		Handler:           http.HandlerFunc(s.serve),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(handshakeFilter{os.Stderr}, "sandbox: ", 0),
	}
	// HTTP/1.1 only, so that a dropped connection loses exactly one reply.
	secure := tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12})
	s.workers.Go(func() { _ = s.http.Serve(secure) })
	return s, nil
}

func listenOnLoopback(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("listen address: %w", err)
	}
	ip := loopbackIP(host)
	if ip == nil {
		return nil, fmt.Errorf("refusing to listen on %q: the sandbox runs uploaded code, so it accepts only a loopback address", address)
	}
	return net.Listen("tcp", net.JoinHostPort(ip.String(), port))
}

// loopbackIP returns nil unless host is on loopback. It never asks DNS, which could answer differently later.
func loopbackIP(host string) net.IP {
	if host == "localhost" {
		return net.IPv4(127, 0, 0, 1)
	}
	if ip := net.ParseIP(host); ip.IsLoopback() {
		return ip
	}
	return nil
}

// Close stops the server, its runs and their processes.
func (s *Server) Close() error {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.stop()
		s.mu.Unlock()
		if s.http != nil {
			s.closeErr = s.http.Close()
			s.client.CloseIdleConnections()
		}
		s.workers.Wait()
		if s.removeDir {
			s.closeErr = errors.Join(s.closeErr, os.RemoveAll(s.opts.Dir))
		} else if s.http != nil {
			s.closeErr = errors.Join(s.closeErr, os.RemoveAll(s.runsDir()))
		}
	})
	return s.closeErr
}

// Hostname returns the server's address as HOST:PORT.
func (s *Server) Hostname() string { return s.hostname }

// Token returns the API token of the user who owns every organization.
func (s *Server) Token() string { return s.token }

// Dir returns the work directory.
func (s *Server) Dir() string { return s.opts.Dir }

// CACertFile returns the path of the PEM certificate that signed the server's own.
func (s *Server) CACertFile() string { return filepath.Join(s.opts.Dir, "ca.pem") }

// Env returns the NAME=value pairs that point the provider and the CLI at this sandbox.
func (s *Server) Env() []string { return slices.Clone(s.env) }

// HTTPClient returns a client that trusts the server. It sends no token by itself.
func (s *Server) HTTPClient() *http.Client {
	client := *s.client
	return &client
}

// SetQuirks changes the server's behaviour from the next request on.
func (s *Server) SetQuirks(q Quirks) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quirks = q
}

func (s *Server) url(path string) string { return "https://" + s.hostname + path }

// spawn runs work in the background unless the server is closing. The caller holds mu.
func (s *Server) spawn(work func()) {
	if s.ctx.Err() == nil {
		s.workers.Go(work)
	}
}

// afterProcessing calls finish, with mu held, once the processing delay has passed.
func (s *Server) afterProcessing(finish func()) {
	s.spawn(func() {
		if sleep(s.ctx, s.opts.ProcessingDelay) {
			s.mu.Lock()
			defer s.mu.Unlock()
			finish()
		}
	})
}

// unlocked releases mu around slow work. Whatever was read before must be checked again after.
func (s *Server) unlocked(work func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	work()
}

// sleep reports whether the whole duration passed.
func sleep(ctx context.Context, d time.Duration) bool {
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

// SetPace changes the rate limit and the delays, such as after filling the server at full speed.
func (s *Server) SetPace(pace Pace) { s.pace.Store(&pace) }
