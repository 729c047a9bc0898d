package kernel

import (
	"net/http"
	"strconv"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

type allowanceKey struct {
	user *User
	name string
}

// allowance counts requests in a fixed window that opens with the first of them.
type allowance struct {
	closes time.Time
	used   int
}

// Throttle spends one request of the caller's named allowance.
// Ordinary replies advertise the per-second limit; a 429 states the one that was hit.
func (k *Kernel) Throttle(c *Call, name string, limit int, window time.Duration) error {
	if c.Dialect.NoRateLimits {
		return nil
	}
	key := allowanceKey{name: name}
	if c.Caller != nil {
		key.user = c.Caller.User
	}
	moment, a := time.Now(), k.allowances[key]
	if !moment.Before(a.closes) {
		a = allowance{closes: moment.Add(window)}
	}
	a.used++
	k.allowances[key] = a
	exceeded := a.used > limit
	if exceeded || window == time.Second {
		reset := "0.0"
		if a.used >= limit {
			reset = strconv.FormatFloat(a.closes.Sub(moment).Seconds()+0.001, 'f', 3, 64)
		}
		c.replyHeader.Set("X-RateLimit-Limit", strconv.Itoa(limit))
		c.replyHeader.Set("X-RateLimit-Remaining", strconv.Itoa(max(limit-a.used, 0)))
		c.replyHeader.Set("X-RateLimit-Reset", reset)
	}
	if exceeded {
		return &jsonapi.Problem{
			Status: http.StatusTooManyRequests, Title: "Too many requests", Detail: "You have exceeded the API's rate limit.",
		}
	}
	return nil
}
