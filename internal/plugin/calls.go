package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// lighten drops the loggers from a call's context when nobody reads the log. The framework keeps
// every call's context until the process ends, which for a large fleet is most of its memory.
func (s *server) lighten(ctx context.Context) (context.Context, func()) {
	if s.logging {
		return ctx, func() {}
	}
	return endingWith(context.Background(), ctx)
}

// forReading also ends a call on Ctrl-C at the terminal. While `apply` is still planning, the
// CLI does not pass that on, and would sit out every read that hangs.
func (s *server) forReading(ctx context.Context) (context.Context, func()) {
	ctx, lightDone := s.lighten(ctx)
	ctx, done := endingWith(ctx, s.interrupted)
	return ctx, func() {
		done()
		lightDone()
	}
}

// counted tells the ledger of a call, so that a resource can wait for the others to be reached.
func (s *server) counted(ctx context.Context) (context.Context, func()) {
	if client := s.provider.Client(); client != nil {
		return client.Ledger().Call(ctx)
	}
	return ctx, func() {}
}

func endingWith(parent, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(parent)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

func (s *server) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if resp := s.validConfig(ctx, req); resp != nil {
		return resp, nil
	}
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.ValidateResourceConfig(ctx, req)
}

func (s *server) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if resp := s.currentState(req); resp != nil {
		return resp, nil
	}
	if declared, ok := s.schemas()[req.TypeName]; ok && req.RawState != nil && req.Version == declared.Version {
		req.RawState.JSON = tfkit.WithNewDefaults(ctx, declared.Schema, declared.completer, req.RawState.JSON)
	}
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.UpgradeResourceState(ctx, req)
}

func (s *server) UpgradeResourceIdentity(
	ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	ctx, done := s.lighten(ctx)
	defer done()
	return s.frameworkServer.UpgradeResourceIdentity(ctx, req)
}

func (s *server) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	ctx, done := s.lighten(ctx)
	defer done()
	ctx, ended := s.counted(ctx)
	defer ended()
	if client := s.provider.Client(); client != nil {
		client.Ledger().BeginApplying()
	}
	return s.frameworkServer.ApplyResourceChange(ctx, req)
}

func (s *server) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	if resp := s.emptyPlan(ctx, req); resp != nil {
		return resp, nil
	}
	ctx, done := s.forReading(ctx)
	defer done()
	// Nothing waits for a deletion, and counting them would make a destroy wait once for each.
	if isDeletion, _ := req.ProposedNewState.IsNull(); !isDeletion {
		var ended func()
		ctx, ended = s.counted(ctx)
		defer ended()
	}
	resp, err := s.frameworkServer.PlanResourceChange(ctx, req)
	if resp != nil && s.hasRoundedNumber(ctx, req.TypeName, req.Config) {
		// The lost digits cannot be sent back, so the CLI has to let the difference pass.
		resp.UnsafeToUseLegacyTypeSystem = true //nolint:staticcheck // There is no other way to ask for that.
	}
	return resp, err
}

func (s *server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	if resp, ok := ctx.Value(finishedRead{}).(*tfprotov6.ReadResourceResponse); ok {
		return resp, nil
	}
	ctx, done := s.forReading(ctx)
	defer done()
	ctx, ended := s.counted(ctx)
	defer ended()
	if resp := s.directRead(ctx, req); resp != nil {
		return resp, nil
	}
	return s.frameworkServer.ReadResource(ctx, req)
}

func (s *server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	ctx, done := s.forReading(ctx)
	defer done()
	ctx, ended := s.counted(ctx)
	defer ended()
	return s.frameworkServer.ReadDataSource(ctx, req)
}

func (s *server) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	ctx, done := s.forReading(ctx)
	defer done()
	ctx, ended := s.counted(ctx)
	defer ended()
	return s.frameworkServer.ImportResourceState(ctx, req)
}

func (s *server) OpenEphemeralResource(
	ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest,
) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	ctx, done := s.forReading(ctx)
	defer done()
	return s.frameworkServer.OpenEphemeralResource(ctx, req)
}
