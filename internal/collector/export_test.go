package collector

import (
	"context"
	"io"
	"log/slog"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Serve is Main with a client of the test's own, for tests that import the provider and so cannot be in this package.
func Serve(ctx context.Context, client *api.Client, log io.Writer, args ...string) error {
	opts, err := parseOptions(args, log)
	if err != nil {
		return err
	}
	return serve(ctx, client, opts, slog.New(slog.NewTextHandler(log, nil)))
}
