package api

import (
	"context"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// documentedRate holds until the server has said what it allows.
	documentedRate = 30
	// usedShare leaves room for jitter, and for the first requests of the next process.
	usedShare = 0.95
	// pollingShare is the most of the rate that polls may take together.
	pollingShare = 0.6

	runListsPerMinute = 30
)

var runListPath = regexp.MustCompile(`/(workspaces|organizations)/[^/]+/runs$`)

// isRunList covers both run lists with one budget, since they may share an allowance.
func isRunList(req *http.Request) bool {
	return req.Method == http.MethodGet && runListPath.MatchString(req.URL.Path)
}

// limiter paces every API request of the process.
type limiter struct {
	ceiling float64
	// even keeps to the ceiling, and to the documented rate until a reply has told how much of it is left.
	even   *rate.Limiter
	polls  *rate.Limiter
	minute time.Duration
	// turn is held by the request that is next in line for the window.
	turn chan struct{}

	mu             sync.Mutex
	window         window
	informed       bool
	advertised     float64
	pausedUntil    time.Time
	runListsPaused time.Time
	runListTimes   []time.Time
}

func newLimiter(ceiling float64, minute time.Duration) *limiter {
	if ceiling <= 0 {
		ceiling = math.Inf(1)
	}
	l := &limiter{ceiling: ceiling, even: rate.NewLimiter(0, 1), polls: rate.NewLimiter(0, 1), minute: minute, turn: make(chan struct{}, 1)}
	l.adopt(documentedRate)
	l.even.SetLimit(rate.Limit(min(documentedRate*usedShare, ceiling)))
	return l
}

func (l *limiter) adopt(advertised float64) {
	if advertised == l.advertised {
		return
	}
	l.advertised = advertised
	l.window.size = int(min(math.Ceil(advertised*usedShare), math.Floor(advertised), math.MaxInt32))
	l.polls.SetLimit(rate.Limit(min(advertised*usedShare, l.ceiling, float64(rate.Inf)) * pollingShare))
}

// wait returns when req may be sent. The caller must then call ended, once it has the outcome.
func (l *limiter) wait(ctx context.Context, req *http.Request) (ended func(succeeded bool), _ error) {
	if isRunList(req) {
		if err := l.sleepWhile(ctx, l.claimRunList); err != nil {
			return nil, err
		}
	}
	if optionsOf(ctx).polling {
		if err := take(ctx, l.polls); err != nil {
			return nil, err
		}
	}
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := take(ctx, l.even); err != nil {
		return nil, err
	}
	var claimed *place
	err := l.sleepWhile(ctx, func() (pause time.Duration) {
		if pause = time.Until(l.pausedUntil); pause <= 0 {
			claimed, pause = l.window.claim()
		}
		return pause
	})
	return func(succeeded bool) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.window.end(claimed, succeeded)
	}, err
}

// take differs from Limiter.Wait in that a near deadline ends in the context's own error.
func take(ctx context.Context, from *rate.Limiter) error {
	reservation := from.Reserve()
	err := Sleep(ctx, reservation.Delay())
	if err != nil {
		reservation.Cancel()
	}
	return err
}

func (l *limiter) sleepWhile(ctx context.Context, remaining func() time.Duration) error {
	for {
		l.mu.Lock()
		pause := remaining()
		l.mu.Unlock()
		if pause <= 0 {
			return nil
		}
		if err := Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// claimRunList takes a place in the sliding window, or says how long until one is free.
func (l *limiter) claimRunList() time.Duration {
	if pause := time.Until(l.runListsPaused); pause > 0 {
		return pause
	}
	// The server's window starts when a request arrives, a little after ours.
	window := l.minute + l.minute/60
	l.runListTimes = slices.DeleteFunc(l.runListTimes, func(t time.Time) bool { return time.Since(t) >= window })
	if len(l.runListTimes) >= runListsPerMinute {
		return max(time.Until(l.runListTimes[0].Add(window)), time.Millisecond)
	}
	l.runListTimes = append(l.runListTimes, time.Now())
	return 0
}

// observe learns the server's limit from a reply. A server that names none has none.
func (l *limiter) observe(req *http.Request, resp *http.Response) {
	if isRunList(req) || resp.StatusCode >= http.StatusMultipleChoices {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	header := resp.Header.Get("X-RateLimit-Limit")
	if limit, ok := parseNumber(header); ok && limit >= 1 {
		l.adopt(limit)
	} else if header == "" && resp.Request.Response == nil {
		l.adopt(math.Inf(1))
	} else {
		return
	}
	if !l.informed {
		l.informed = true
		l.even.SetLimit(rate.Limit(min(l.ceiling, float64(rate.Inf))))
		// An apply is a new process, which starts in the second in which its plan ended.
		if remaining, ok := parseNumber(resp.Header.Get("X-RateLimit-Remaining")); ok {
			l.window.reserve(int(min(l.advertised-remaining, math.MaxInt16)) - 1)
		}
	}
}

// pause holds back every request that shares the allowance which req ran into.
func (l *limiter) pause(req *http.Request, d time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	until := &l.pausedUntil
	if isRunList(req) {
		until = &l.runListsPaused
	} else {
		// Others use the token too, so those who wait leave one by one, until a reply tells what is left.
		l.informed = false
		l.even.SetLimit(rate.Limit(min(l.advertised*usedShare, l.ceiling, float64(rate.Inf))))
	}
	if later := time.Now().Add(d); later.After(*until) {
		*until = later
	}
}

// advisedPause reads how long a 429 asks us to wait. No limit has a window over a minute, so a
// larger value is a timestamp or a mistake, and is ignored.
func advisedPause(header http.Header) time.Duration {
	var longest float64
	for _, name := range []string{"X-RateLimit-Reset", "Retry-After"} {
		if seconds, ok := parseNumber(header.Get(name)); ok && seconds <= 61 {
			longest = max(longest, seconds)
		}
	}
	return time.Duration(longest * float64(time.Second))
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && number >= 0 && !math.IsInf(number, 0)
}
