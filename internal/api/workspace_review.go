package api

import (
	"context"
	"strings"
)

// UnderReview is WithCurrentRun for a data source, of which a plan may have one for every workspace. Until the apply
// begins, it shares what the workspaces' own refreshes read.
func (ns Workspaces) UnderReview(ctx context.Context, id, organization, name string) (Workspace, error) {
	if !ns.client.config.BulkRefresh || ns.client.ledger.IsApplying() {
		return ns.WithCurrentRun(ctx, id, organization, name)
	}
	if id != "" {
		return ns.fromFleet(ctx, "", id)
	}
	f, err := ns.currentFleet(ctx)
	if err != nil {
		return Workspace{}, err
	}
	if w, ok := f.named(organization, name); ok {
		return w, nil
	}
	if err := ns.listIfCheaper(ctx, f, organization, ""); err != nil {
		return Workspace{}, err
	}
	if w, ok := f.named(organization, name); ok {
		return w, nil
	}
	return ns.WithCurrentRun(ctx, "", organization, name)
}

// named leaves another spelling of the name to the server.
func (f *fleet) named(organization, name string) (Workspace, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for id := range f.workspaces {
		if f.workspaces[id].Name == name && strings.EqualFold(f.workspaces[id].Organization, organization) {
			return f.workspaces[id], true
		}
	}
	return Workspace{}, false
}
