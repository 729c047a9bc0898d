package api

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on a simulated clock.

// passedWithin counts how many requests of each kind the limiter lets through, when always busy.
func passedWithin(l *limiter, window time.Duration, callers map[string]int) map[string]int64 {
	ctx, cancel := context.WithTimeout(context.Background(), window)
	defer cancel()
	counters := map[string]*atomic.Int64{}
	var running sync.WaitGroup
	for kind, count := range callers {
		counter, ctx, path := &atomic.Int64{}, ctx, "/api/v2/workspaces/ws-1"
		counters[kind] = counter
		switch kind {
		case "poll":
			ctx = Polling(ctx)
		case "run list":
			path += "/runs"
		}
		for range count {
			running.Go(func() {
				for l.wait(ctx, httptest.NewRequest(http.MethodGet, path, nil)) == nil {
					counter.Add(1)
				}
			})
		}
	}
	running.Wait()
	passed := map[string]int64{}
	for kind, counter := range counters {
		passed[kind] = counter.Load()
	}
	return passed
}

func TestLimiterShares(t *testing.T) {
	for name, c := range map[string]struct {
		ceiling float64
		callers map[string]int
		want    map[string][2]int64
	}{
		"nearly all of the rate":   {0, map[string]int{"work": 10}, map[string][2]int64{"work": {1680, 1770}}},
		"a lower ceiling":          {5, map[string]int{"work": 10}, map[string][2]int64{"work": {290, 301}}},
		"many polls starve nobody": {0, map[string]int{"work": 1, "poll": 100}, map[string][2]int64{"work": {600, 800}, "poll": {900, 1030}}},
		"run lists have their own 30": {0, map[string]int{"work": 1, "run list": 5},
			map[string][2]int64{"work": {1600, 1770}, "run list": {30, 30}}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				for kind, got := range passedWithin(newLimiter(c.ceiling, time.Minute), time.Minute, c.callers) {
					if want := c.want[kind]; got < want[0] || got > want[1] {
						t.Errorf("%d of %q passed in a minute, want %v", got, kind, want)
					}
				}
			})
		})
	}
}

func TestOwnershipAllowsForAServerClockThatIsOff(t *testing.T) {
	now := time.Date(2030, 1, 1, 12, 0, 0, 400e6, time.UTC)
	for _, skew := range []time.Duration{0, time.Hour, -time.Hour} {
		var clock serverClock
		clock.observe(http.Header{"Date": {now.Add(skew).Format(http.TimeFormat)}}, now, now.Add(10*time.Millisecond))
		if !clock.notBefore(now.Add(skew+20*time.Millisecond), now) {
			t.Errorf("with a skew of %s, an object made after the request counts as older", skew)
		}
		if clock.notBefore(now.Add(skew-1100*time.Millisecond), now) {
			t.Errorf("with a skew of %s, an object made before the request counts as newer", skew)
		}
	}
}
