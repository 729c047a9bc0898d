// Package plugin serves the provider over the plugin protocol, and spares the framework the work
// that dominates a large plan.
package plugin

import (
	"context"
	"os"
	"runtime/debug"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

// frameworkServer is all that the framework's server offers and the provider uses.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

type server struct {
	frameworkServer
	provider *provider.Provider
	steady   map[string]steadyResource
	logging  bool
}

// New returns the provider's protocol server. The zero Timing gives the documented timeouts.
func New(version string, timing api.Timing) tfprotov6.ProviderServer {
	p := provider.New(version, timing)
	plain := providerserver.NewProtocol6(p)()
	full, ok := plain.(frameworkServer)
	if !ok {
		return plain
	}
	return &server{frameworkServer: full, provider: p, steady: steadyResources(context.Background(), p), logging: wantsLogs()}
}

// Serve runs the plugin until the CLI stops it.
func Serve(version string, timing api.Timing) error {
	if !wantsLogs() {
		// By default every trace line is written, for the CLI to parse and throw away.
		for _, name := range []string{"TF_LOG_SDK", "TF_LOG_PROVIDER_HCPTF"} {
			_ = os.Setenv(name, "off") // If this fails, the plugin is only slower.
		}
	}
	if os.Getenv("GOGC") == "" {
		// Nearly all that a call allocates is garbage at its end, so the live heap is small.
		debug.SetGCPercent(300)
	}
	return tf6server.Serve(provider.Address, func() tfprotov6.ProviderServer { return New(version, timing) })
}

func wantsLogs() bool {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "TF_LOG") && name != "TF_LOG_PATH" && value != "" && !strings.EqualFold(value, "off") {
			return true
		}
	}
	return false
}

// lighten drops the loggers from a call's context when nobody reads the log. The framework keeps
// every call's context until the process ends, which for a large fleet is most of its memory.
func (s *server) lighten(ctx context.Context) (context.Context, func()) {
	if s.logging {
		return ctx, func() {}
	}
	light, cancel := context.WithCancel(context.Background())
	stop := context.AfterFunc(ctx, cancel)
	return light, func() {
		stop()
		cancel()
	}
}

func (s *server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.ValidateResourceConfig(ctx, req)
}

func (s *server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.UpgradeResourceState(ctx, req)
}

func (s *server) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.UpgradeResourceIdentity(ctx, req)
}

func (s *server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.ReadResource(ctx, req)
}

func (s *server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	if resp := s.emptyPlan(ctx, req); resp != nil {
		return resp, nil
	}
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.PlanResourceChange(ctx, req)
}

func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.ApplyResourceChange(ctx, req)
}
