package runkit

import (
	"context"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// SameDirectory compares two spellings of a working directory.
func SameDirectory(a, b string) bool { return strings.Trim(a, "/") == strings.Trim(b, "/") }

func newDirectory(workspaceID string) string { return "a new working directory in " + workspaceID }

// PlanNewDirectory tells the other resources of a plan that it may change a workspace's working directory.
func PlanNewDirectory(client *api.Client, workspaceID string) {
	client.Ledger().Announce(newDirectory(workspaceID))
}

// GetsNewDirectory reports whether PlanNewDirectory was called for the workspace. With wait, it
// also waits for a workspace that the caller does not depend on.
func GetsNewDirectory(ctx context.Context, client *api.Client, workspaceID string, wait bool) bool {
	if wait {
		return client.Ledger().AwaitFact(ctx, newDirectory(workspaceID))
	}
	return client.Ledger().Announced(newDirectory(workspaceID))
}
