package api

import (
	"net/http"
	"sync"
	"time"
)

// serverClock relates our clock to the server's, to tell whether an object is older than a request.
type serverClock struct {
	mu sync.Mutex
	// The server is ahead of us by something between least and most.
	least, most time.Duration
	known       bool
}

// observe narrows the bounds with a Date header, which is rounded down to the second.
func (c *serverClock) observe(header http.Header, sent, received time.Time) {
	date, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		return
	}
	least, most := date.Sub(received), date.Add(time.Second).Sub(sent)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known && least <= c.most && most >= c.least {
		least, most = max(least, c.least), min(most, c.most)
	}
	c.least, c.most, c.known = least, most, true
}

// Age is how long ago the server gave a timestamp, by the server's clock.
func (c *Client) Age(timestamp time.Time) time.Duration {
	age := time.Since(timestamp)
	if conn := c.connected.Load(); conn != nil && conn.sender != nil {
		age += conn.sender.clock.lead()
	}
	return age
}

// lead is how far the server is ahead of us.
func (c *serverClock) lead() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Clocks that may agree are taken to agree: that is far more precise than the header.
	if c.least > 0 || c.most < 0 {
		return c.least
	}
	return 0
}

// notBefore reports whether the server's timestamp falls at or after our moment.
func (c *serverClock) notBefore(timestamp, moment time.Time) bool {
	moment = moment.Add(c.lead())
	precision := time.Millisecond
	if timestamp.Nanosecond() == 0 {
		precision = time.Second
	}
	return !timestamp.Before(moment.Truncate(precision))
}
