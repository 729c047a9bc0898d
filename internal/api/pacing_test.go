package api

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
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
				for {
					req := httptest.NewRequest(http.MethodGet, path, nil)
					ended, err := l.wait(ctx, req)
					if err != nil {
						return
					}
					l.observe(req, replyWithRemaining(29)) //nolint:bodyclose // It has no body.
					ended(true)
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

func replyWithRemaining(remaining int) *http.Response {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{
		"X-Ratelimit-Limit": {"30"}, "X-Ratelimit-Remaining": {strconv.Itoa(remaining)},
	}}
}

// arrivals sends requests from ten callers, and returns when each reached a server that has just had some from an earlier process.
func arrivals(t *testing.T, earlier, count int, delay func(n int64) time.Duration) []time.Duration {
	t.Helper()
	var (
		mu      sync.Mutex
		sent    atomic.Int64
		running sync.WaitGroup
	)
	l, started, arrived := newLimiter(0, time.Minute), time.Now(), make([]time.Duration, earlier)
	for range 10 {
		running.Go(func() {
			for n := sent.Add(1); n <= int64(count); n = sent.Add(1) {
				req := httptest.NewRequest(http.MethodGet, "/api/v2/workspaces/ws-1", nil)
				ended, err := l.wait(t.Context(), req)
				if err != nil {
					t.Error(err)
					return
				}
				time.Sleep(delay(n))
				mu.Lock()
				arrived = append(arrived, time.Since(started))
				remaining := max(30-len(arrived), 0)
				mu.Unlock()
				time.Sleep(50 * time.Millisecond)
				l.observe(req, replyWithRemaining(remaining)) //nolint:bodyclose // It has no body.
				ended(true)
			}
		})
	}
	running.Wait()
	return arrived
}

func TestLimiterFillsEverySecondAndOverrunsNone(t *testing.T) {
	prompt := func(int64) time.Duration { return 0 }
	for name, c := range map[string]struct {
		earlier int
		delay   func(n int64) time.Duration
		within  time.Duration
	}{
		"alone":              {0, prompt, 4500 * time.Millisecond},
		"after another":      {20, prompt, 5500 * time.Millisecond},
		"with late arrivals": {0, func(n int64) time.Duration { return time.Duration(n*7%4) * 50 * time.Millisecond }, 5500 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				arrived := arrivals(t, c.earlier, 5*29, c.delay)
				for i, moment := range arrived[30:] {
					if moment-arrived[i] < time.Second {
						t.Fatalf("31 requests arrived between %s and %s", arrived[i], moment)
					}
				}
				if last := arrived[len(arrived)-1]; last > c.within {
					t.Errorf("the last request arrived after %s, want at most %s", last, c.within)
				}
			})
		})
	}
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
