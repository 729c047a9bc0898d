package api

import (
	"context"
	"sync"
	"time"
)

// afterwork is requests that may be sent only once the CLI has saved what a call returned.
type afterwork struct {
	mu      sync.Mutex
	pending map[*time.Timer]func()
	running sync.WaitGroup
}

// AfterSaving does work once the CLI has had time to save state, or at Flush if that comes first.
func (c *Client) AfterSaving(work func(context.Context)) {
	a := &c.later
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running.Add(1)
	run := func() {
		defer a.running.Done()
		ctx, cancel := context.WithTimeout(context.Background(), c.config.Timing.Retry)
		defer cancel()
		work(ctx)
	}
	if a.pending == nil {
		a.pending = map[*time.Timer]func(){}
	}
	a.pending[time.AfterFunc(c.config.Timing.Quiet, run)] = run
}

// Flush finishes what was given to AfterSaving. Call it when the CLI is done with the provider.
func (c *Client) Flush() {
	a := &c.later
	a.mu.Lock()
	defer a.mu.Unlock()
	for timer, work := range a.pending {
		if timer.Stop() {
			go work()
		}
	}
	clear(a.pending)
	a.running.Wait()
}
