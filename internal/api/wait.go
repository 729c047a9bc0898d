package api

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"
)

// Sleep pauses for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-timer.C:
		return nil
	}
}

// backoff is the pause after a failed attempt, counted from zero. Jitter keeps callers apart.
func (t Timing) backoff(attempt int) time.Duration {
	pause := t.Backoff << min(attempt, 4)
	return pause + rand.N(pause/4+1)
}

// retryWhile repeats try for as long as its error is a passing one, up to Timing.Settle.
func (c *Client) retryWhile(ctx context.Context, passing func(error) bool, try func() error) error {
	deadline := time.Now().Add(c.config.Timing.Settle)
	for attempt := 0; ; attempt++ {
		err := try()
		if err == nil || !passing(err) || time.Now().After(deadline) {
			return err
		}
		if err := Sleep(ctx, c.config.Timing.backoff(attempt)); err != nil {
			return err
		}
	}
}

// WithGrace returns a context that outlives ctx by Timing.Grace. An interrupt in the middle of
// a create would otherwise lose the ID of an object that exists.
func (c *Client) WithGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	graceful, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		_ = Sleep(graceful, c.config.Timing.Grace) // Ends early once the caller is done.
		cancel()
	})
	return graceful, func() {
		stop()
		cancel()
	}
}

// keyedLocks serialises work by name. Unlike a mutex, waiting for one can be interrupted.
type keyedLocks struct {
	mu   sync.Mutex
	held map[string]chan struct{}
}

func (l *keyedLocks) lock(ctx context.Context, key string) (unlock func(), err error) {
	for {
		l.mu.Lock()
		released, busy := l.held[key]
		if !busy {
			break
		}
		l.mu.Unlock()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-released:
		}
	}
	defer l.mu.Unlock()

	released := make(chan struct{})
	if l.held == nil {
		l.held = map[string]chan struct{}{}
	}
	l.held[key] = released
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.held, key)
		close(released)
	}, nil
}

// Lock serialises work on key within this process.
func (c *Client) Lock(ctx context.Context, key string) (unlock func(), err error) {
	return c.locks.lock(ctx, key)
}
