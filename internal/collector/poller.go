package collector

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// poller reads the demand of pools on its own clock. Scrapes never reach the API.
type poller struct {
	client       *api.Client
	organization string
	// pools are names or IDs.
	pools      []string
	workspaces []string
	interval   time.Duration
	metrics    *metrics
	log        *slog.Logger
}

// run polls until ctx ends. It gives up only if a mistake in its settings shows before any poll has succeeded.
func (p *poller) run(ctx context.Context) error {
	for started, failing := false, false; ; {
		// The next poll is the retry, and an outage should show in the error count at once.
		readings, err := p.poll(api.WithoutRetry(ctx))
		switch {
		case ctx.Err() != nil:
			return nil
		case !started && isMistake(err):
			return err
		case err != nil:
			p.log.Error("the poll failed; the last known values stay in place", "error", err)
		case failing:
			p.log.Info("polls succeed again")
		}
		p.metrics.record(readings, err)
		started, failing = started || err == nil, err != nil
		if api.Sleep(ctx, p.pause(readings)) != nil {
			return nil
		}
	}
}

func isMistake(err error) bool {
	_, badSetting := errors.AsType[*api.SettingError](err)
	return badSetting ||
		slices.ContainsFunc([]error{api.ErrNoToken, api.ErrUnauthorized, api.ErrForbidden, api.ErrNotFound, api.ErrMissingRoute},
			func(kind error) bool { return errors.Is(err, kind) })
}

// pause spreads the run list's allowance evenly. The client would keep to it anyway, but by
// spending it all and then stalling for the rest of the minute.
func (p *poller) pause(readings map[string]reading) time.Duration {
	const runsPerPage, pagesPerMinute = 100, 29
	var runs int64
	for _, r := range readings {
		runs += r.demand.Runs
	}
	return max(p.interval, time.Duration(runs/runsPerPage+1)*p.client.Timing().Minute/pagesPerMinute)
}

// poll returns the pools that it could read, and why it could not read the others. The run list
// filters by name and is empty for a pool that was renamed, so pools are looked up before and after.
func (p *poller) poll(ctx context.Context) (map[string]reading, error) {
	before, err := p.findPools(ctx)
	if len(before) == 0 {
		return nil, err
	}
	runs, listErr := p.client.AgentPools().UnfinishedRuns(ctx, p.organization, slices.Collect(maps.Values(before)))
	if listErr != nil {
		return nil, errors.Join(err, fmt.Errorf("listing the runs of %s: %w", p.organization, listErr))
	}

	after, err := p.findPools(ctx)
	readings := map[string]reading{}
	for given, pool := range after {
		if pool.ID == before[given].ID && pool.Name == before[given].Name {
			readings[given] = reading{pool, DemandOf(InWorkspaces(runs[pool.ID], p.workspaces))}
		}
	}
	return readings, err
}

// findPools returns the pools that exist, by the name or ID given, and an error for the others.
func (p *poller) findPools(ctx context.Context) (map[string]api.AgentPool, error) {
	all, err := api.Collect(p.client.AgentPools().List(ctx, p.organization))
	if err != nil {
		return nil, fmt.Errorf("listing the agent pools of %s: %w", p.organization, err)
	}
	found := map[string]api.AgentPool{}
	for _, given := range p.pools {
		if i := slices.IndexFunc(all, func(pool api.AgentPool) bool { return pool.Name == given || pool.ID == given }); i >= 0 {
			found[given] = all[i]
		} else {
			err = errors.Join(err,
				fmt.Errorf("the agent pool %q was %w among those of %s that this token can see", given, api.ErrNotFound, p.organization))
		}
	}
	return found, err
}
