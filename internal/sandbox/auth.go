package sandbox

import (
	"net/http"
	"slices"
	"strconv"
	"time"
)

// TokenKind is what a token may do.
type TokenKind int

// The kinds of token.
const (
	// UserToken belongs to the owner of every organization, and shares that user's rate limit.
	UserToken TokenKind = iota
	// OrganizationToken cannot create runs, configuration versions or state versions, act on runs, or read plan JSON.
	OrganizationToken
	// NoAccessToken is valid, but gets 404 for everything except its own account.
	NoAccessToken
	// RunToken is the token of a hosted run. It reads only the workspaces that share their state with it.
	RunToken
	// PlanToken belongs to a team with plan access to every workspace. It reads all but JSON plans,
	// uploads code and queues runs. It applies nothing, and cancels only plan-only runs.
	PlanToken
)

type caller struct {
	kind TokenKind
	user *user
	// workspace is where a run's token was issued, if it belongs to a real run.
	workspace *workspace
}

// NewToken issues another API token.
func (s *Server) NewToken(kind TokenKind) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.issueToken(kind, nil)
}

// RevokeToken makes a token invalid, so that it gets 401.
func (s *Server) RevokeToken(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.callers, token)
}

func (s *Server) issueToken(kind TokenKind, ws *workspace) string {
	holder := s.owner
	if kind != UserToken {
		holder = &user{id: newID("user"), name: "api-" + randomText(8), email: "api@sandbox.test", serviceAccount: kind != NoAccessToken}
	}
	token := newSecret()
	s.callers[token] = &caller{kind: kind, user: holder, workspace: ws}
	return token
}

func newSecret() string { return randomText(14) + ".atlasv1." + randomText(67) }

func (c *call) authorize(traits []trait) error {
	has := func(t trait) bool { return slices.Contains(traits, t) }
	switch {
	case has(public):
		return nil
	case c.caller == nil:
		return errUnauthorized
	case has(absentFromOTF) && c.quirks.OTF:
		return errNoRoute
	case has(anyToken):
		return nil
	case c.caller.kind == NoAccessToken,
		c.caller.kind == RunToken && !has(runReadable),
		c.caller.kind == PlanToken && (has(adminOnly) || c.Method != http.MethodGet && !has(planWritable)),
		c.caller.kind == OrganizationToken && has(notOrgToken):
		return errDenied
	}
	return nil
}

// maySee applies state sharing, which is all that limits a run's token on the routes open to it.
func (c *call) maySee(ws *workspace) bool {
	if c.caller.kind != RunToken || ws.globalRemoteState {
		return true
	}
	own := c.caller.workspace
	return own != nil && (own == ws || slices.Contains(ws.consumers, own) || ws.projectRemoteState && own.project == ws.project)
}

type allowanceKey struct {
	user *user
	name string
}

// allowance counts requests in a fixed window that opens with the first of them.
type allowance struct {
	closes time.Time
	used   int
}

// throttle spends one request of the caller's named allowance.
// Ordinary replies advertise the per-second limit; a 429 states the one that was hit.
func (s *Server) throttle(c *call, name string, limit int, window time.Duration) error {
	if c.quirks.OTF {
		return nil
	}
	key := allowanceKey{name: name}
	if c.caller != nil {
		key.user = c.caller.user
	}
	moment, a := time.Now(), s.allowances[key]
	if !moment.Before(a.closes) {
		a = allowance{closes: moment.Add(window)}
	}
	a.used++
	s.allowances[key] = a
	exceeded := a.used > limit
	if exceeded || window == time.Second {
		reset := "0.0"
		if a.used >= limit {
			reset = strconv.FormatFloat(a.closes.Sub(moment).Seconds()+0.001, 'f', 3, 64)
		}
		c.header.Set("X-RateLimit-Limit", strconv.Itoa(limit))
		c.header.Set("X-RateLimit-Remaining", strconv.Itoa(max(limit-a.used, 0)))
		c.header.Set("X-RateLimit-Reset", reset)
	}
	if exceeded {
		return &problem{status: http.StatusTooManyRequests, title: "Too many requests", detail: "You have exceeded the API's rate limit."}
	}
	return nil
}
