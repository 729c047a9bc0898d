package api

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// pageCost is how many single reads a full list page is reckoned to be worth.
	pageCost = 4
	// concurrentPages bounds the list replies that are in memory at once.
	concurrentPages = 6
	// pagesWorthCounting is the length of list that demand must have earned before a request is spent on a count.
	pagesWorthCounting = 3
)

// fleet is the snapshot's view of workspaces. Nothing tells a provider how many it will be asked
// for, so it reads them singly until those reads have cost as much as the organization's
// remaining pages would, and then lists. With 10 pages, say, it reads 36 workspaces singly and lists for the 37th.
type fleet struct {
	mu            sync.Mutex
	workspaces    map[string]Workspace
	organizations map[string]*listing
	// lastOrganization stands in when a caller knows only a workspace's ID.
	lastOrganization string
}

type listing struct {
	// asked counts the workspaces that were wanted and not at hand, those still waiting included.
	asked atomic.Int64
	// totalPages is zero until the first page has been read.
	totalPages int
	// begun counts the pages that have been asked for, from the first.
	begun    int
	finished bool
}

// earns reports whether the demand so far is worth the rest of a list of that many pages.
func (l *listing) earns(pages int) bool { return int(l.asked.Load()) > pageCost*max(1, pages-1) }

// Refresh reads a managed workspace, from shared list pages where that is cheaper.
// organization may be blank. The error is a *GoneError if the workspace is deleted.
func (ns Workspaces) Refresh(ctx context.Context, organization, id string) (Workspace, error) {
	if !ns.client.config.BulkRefresh {
		w, err := ns.Get(ctx, id)
		return w, ns.client.ConfirmGone(ctx, err, InWorkspace(id), InOrganization(organization))
	}
	w, err := ns.fromFleet(ctx, organization, id)
	if err != nil {
		return Workspace{}, ns.client.ConfirmGone(ctx, err, InWorkspace(id), InOrganization(organization))
	}
	return ns.withTags(ctx, w)
}

func (ns Workspaces) currentFleet(ctx context.Context) (*fleet, error) {
	return readOnce(ctx, ns.client, "fleet", func() (*fleet, error) {
		return &fleet{workspaces: map[string]Workspace{}, organizations: map[string]*listing{}}, nil
	})
}

func (ns Workspaces) fromFleet(ctx context.Context, organization, id string) (Workspace, error) {
	f, err := ns.currentFleet(ctx)
	if err != nil {
		return Workspace{}, err
	}
	// A workspace's variables all ask at once; one of them reads it.
	unlock, err := ns.client.locks.lock(ctx, "refresh "+id)
	if err != nil {
		return Workspace{}, err
	}
	defer unlock()

	if w, ok := f.lookup(id); ok {
		return w, nil
	}
	if err := ns.listIfCheaper(ctx, f, organization, id); err != nil {
		return Workspace{}, err
	}
	if w, ok := f.lookup(id); ok {
		return w, nil
	}
	// Absence from a list proves nothing: pages shift while they are read.
	w, err := ns.read(ctx, route("workspaces", id), includeForRefresh)
	if err == nil {
		f.add(w)
	}
	return w, err
}

// listIfCheaper fetches the pages that the demand so far has earned.
func (ns Workspaces) listIfCheaper(ctx context.Context, f *fleet, organization, id string) error {
	organization, list := f.listingOf(organization, ns.client.config.Organization)
	list.asked.Add(1)
	// Demand piles up during discovery, so the choice is better made after it.
	if _, err := ns.client.connect(ctx); err != nil {
		return err
	}
	unlock, err := ns.client.locks.lock(ctx, "list workspaces")
	if err != nil {
		return err
	}
	defer unlock()

	for organization != "" && !list.finished && list.earns(list.totalPages) {
		if _, ok := f.lookup(id); ok {
			break
		}
		ns.loadPages(ctx, f, organization, list)
	}
	return nil
}

// loadPages fetches the first page, or all the others. A list that fails is given up; the single
// reads that follow report any real fault.
func (ns Workspaces) loadPages(ctx context.Context, f *fleet, organization string, list *listing) {
	var group errgroup.Group
	group.SetLimit(concurrentPages)
	last := list.totalPages
	if list.begun == 0 {
		list.begun++
		group.Go(func() (err error) {
			list.totalPages, err = ns.loadPage(ctx, f, organization, 1)
			return err
		})
		// A full page is slow, and Terraform stands still meanwhile. A count lets the others start beside it.
		if list.earns(pagesWorthCounting) {
			if counted := ns.countPages(ctx, organization); list.earns(counted) {
				last = counted
			}
		}
	}
	for list.begun < last {
		list.begun++
		number := list.begun
		group.Go(func() error { return errorOf(ns.loadPage(ctx, f, organization, number)) })
	}
	list.finished = group.Wait() != nil || list.begun >= list.totalPages
}

// countPages reckons the number of full pages from a page of one workspace. It is zero if that fails.
func (ns Workspaces) countPages(ctx context.Context, organization string) int {
	path := route("organizations", organization, "workspaces")
	got, _ := getPage[struct{}](WithoutRetry(ctx), ns.client, path, url.Values{"page[size]": {"1"}}, 1)
	return (got.Meta.Pagination.TotalPages + pageSize - 1) / pageSize
}

func (ns Workspaces) loadPage(ctx context.Context, f *fleet, organization string, number int) (totalPages int, err error) {
	page, err := ns.page(WithoutRetry(ctx), organization, nil, number, includeForRefresh)
	if err != nil {
		return 0, err
	}
	f.add(page.workspaces...)
	return page.total, nil
}

func (f *fleet) listingOf(organization, fallback string) (string, *listing) {
	f.mu.Lock()
	defer f.mu.Unlock()
	organization = cmp.Or(organization, f.lastOrganization, fallback)
	key := strings.ToLower(organization)
	if f.organizations[key] == nil {
		f.organizations[key] = &listing{}
	}
	return organization, f.organizations[key]
}

func (f *fleet) lookup(id string) (Workspace, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w, ok := f.workspaces[id]
	return w, ok
}

func (f *fleet) add(workspaces ...Workspace) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, w := range workspaces {
		f.workspaces[w.ID] = w
		f.lastOrganization = w.Organization
	}
}
