package api

import (
	"slices"
	"time"
)

const (
	// windowLength is the server's second, and a margin for jitter.
	windowLength = 1025 * time.Millisecond
	// mostLateness bounds how much of a slow reply is put down to a late arrival, and not to the server's work.
	mostLateness = 200 * time.Millisecond
	// replyCheck is how often a full window is examined while it hangs on a reply.
	replyCheck = 5 * time.Millisecond
)

// window lets requests leave at once for as long as the server cannot count too many in any one second. An even pace
// would waste the first second, and every moment in which the CLI asks for nothing.
type window struct {
	size   int
	places []*place
	// fastest is the shortest round trip so far. A request that took longer may have arrived that much later.
	fastest time.Duration
}

// place is one request's share of the window. Its roundTrip is zero until the request has ended.
type place struct {
	sent      time.Time
	roundTrip time.Duration
}

// freeIn is how long a place will last at least.
func (w *window) freeIn(p *place) time.Duration {
	left := windowLength - time.Since(p.sent)
	if p.roundTrip == 0 {
		return max(left, min(replyCheck, left+mostLateness))
	}
	return left + min(max(p.roundTrip-w.fastest, 0), mostLateness)
}

// claim takes a place, or says how long to wait before asking again.
func (w *window) claim() (*place, time.Duration) {
	w.places = slices.DeleteFunc(w.places, func(p *place) bool { return w.freeIn(p) <= 0 })
	if len(w.places) < w.size {
		w.places = append(w.places, &place{sent: time.Now()})
		return w.places[len(w.places)-1], 0
	}
	pause := windowLength
	for _, p := range w.places {
		pause = min(pause, w.freeIn(p))
	}
	return nil, max(pause, time.Microsecond)
}

func (w *window) end(p *place, succeeded bool) {
	p.roundTrip = max(time.Since(p.sent), time.Nanosecond)
	if succeeded && (w.fastest == 0 || p.roundTrip < w.fastest) {
		w.fastest = p.roundTrip
	}
}

// reserve gives places to requests that others have just sent with the same token.
func (w *window) reserve(count int) {
	for range min(count, w.size) {
		w.places = append(w.places, &place{sent: time.Now(), roundTrip: time.Nanosecond})
	}
}
