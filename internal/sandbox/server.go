// Package sandbox is a stateful, in-memory and strict emulator of the HCP Terraform API.
//
// It follows the API's documentation and shares no code with the provider's client,
// so that one mistake cannot make both agree.
package sandbox

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// Organization is the name of the organization that a sandbox starts with by default.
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
	// ForceCancelDelay is the cool-off between a cancel and a force-cancel, one minute by default.
	ForceCancelDelay time.Duration
	// MaxUploadBytes bounds one archive or state upload, 512 MiB by default.
	MaxUploadBytes int64
	// Organizations are those that exist from the start, and the first is exported. The default is Organization.
	Organizations []string
	// Members holds, by user name, the addresses of people who are in those organizations from the start.
	Members map[string]string
	// AcceptInvitations makes each invited member active at once.
	AcceptInvitations bool
	// Repositories gives the path of the local Git repository behind each VCS identifier. See AddGitRepository.
	Repositories map[string]string
	// AnyRepository accepts unknown identifiers, as empty repositories, and unknown connection IDs.
	AnyRepository bool
	// Messages takes the reports of routes that are not emulated, and with Log a line for each request. Nil discards them.
	Messages io.Writer
	Log      bool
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
	o.ForceCancelDelay = cmp.Or(o.ForceCancelDelay, time.Minute)
	o.MaxUploadBytes = cmp.Or(o.MaxUploadBytes, 512<<20)
	if len(o.Organizations) == 0 {
		o.Organizations = []string{Organization}
	}
	if o.Messages == nil {
		o.Messages = io.Discard
	}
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

	kernel  *kernel.Kernel
	core    *core.Service
	domains domains

	closeOnce sync.Once
	closeErr  error
}

// Start serves a new sandbox until Close is called.
func Start(opts Options) (*Server, error) {
	opts = opts.withDefaults()
	if opts.Rate < 0 || opts.RunListRate < 0 || opts.ForceCancelDelay < 0 || opts.Latency < 0 || opts.ItemLatency < 0 {
		return nil, errors.New("rates and delays cannot be negative")
	}
	for _, name := range opts.Organizations {
		if jsonapi.CheckName(name) != nil {
			return nil, fmt.Errorf("the organization name %q may hold only letters, digits, - and _", name)
		}
	}
	listener, err := listenOnLoopback(opts.Listen)
	if err != nil {
		return nil, err
	}
	s := &Server{opts: opts, hostname: listener.Addr().String()}
	s.kernel = kernel.New(
		kernel.Config{
			Hostname: s.hostname, ProcessingDelay: opts.ProcessingDelay, MaxUploadBytes: opts.MaxUploadBytes, Record: opts.Record,
			Messages: opts.Messages, Log: opts.Log,
		},
		opts.Quirks, Pace{Rate: opts.Rate, Latency: opts.Latency, ItemLatency: opts.ItemLatency})
	userCLIConfig := engine.ReadUserCLIConfig()
	if err := s.createDir(); err != nil {
		return nil, errors.Join(fmt.Errorf("creating the work directory: %w", err), listener.Close())
	}
	s.core = core.New(s.kernel, core.Settings{
		CLI: opts.CLI, TerraformVersion: opts.TerraformVersion, RunListRate: opts.RunListRate, ForceCancelDelay: opts.ForceCancelDelay,
		RunsDir: s.runsDir(), CABundle: s.bundleFile(), UserCLIConfig: userCLIConfig, AnyRepository: opts.AnyRepository,
	})
	s.domains = registerDomains(s.core)
	if err := s.populate(); err != nil {
		return nil, errors.Join(err, listener.Close(), s.Close())
	}
	s.token = s.NewToken(UserToken)
	certificate, err := s.prepareDir(userCLIConfig)
	if err != nil {
		return nil, errors.Join(err, listener.Close(), s.Close())
	}
	s.http = &http.Server{
		Handler:           s.kernel,
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(handshakeFilter{os.Stderr}, "sandbox: ", 0),
	}
	// HTTP/1.1 only, so that a dropped connection loses exactly one reply.
	secure := tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12})
	s.kernel.Spawn(func() { _ = s.http.Serve(secure) })
	return s, nil
}

// populate makes what the options say exists from the start.
func (s *Server) populate() error {
	s.AcceptAllInvitations(s.opts.AcceptInvitations)
	for _, organization := range s.opts.Organizations {
		s.CreateOrganization(organization)
		for _, name := range slices.Sorted(maps.Keys(s.opts.Members)) {
			if _, err := s.AddMember(organization, name, s.opts.Members[name]); err != nil {
				return fmt.Errorf("adding the member %s: %w", name, err)
			}
		}
	}
	for _, identifier := range slices.Sorted(maps.Keys(s.opts.Repositories)) {
		if err := s.AddGitRepository(identifier, s.opts.Repositories[identifier]); err != nil {
			return err
		}
	}
	return nil
}

func listenOnLoopback(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("listen address: %w", err)
	}
	ip := kernel.LoopbackIP(host)
	if ip == nil {
		return nil, fmt.Errorf("refusing to listen on %q: the sandbox runs uploaded code, so it accepts only a loopback address", address)
	}
	return net.Listen("tcp", net.JoinHostPort(ip.String(), port))
}

// Close stops the server, its runs and their processes.
func (s *Server) Close() error {
	s.closeOnce.Do(func() {
		s.kernel.Stop()
		if s.http != nil {
			s.closeErr = s.http.Close()
			s.client.CloseIdleConnections()
		}
		s.kernel.Wait()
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
