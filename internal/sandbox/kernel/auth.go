package kernel

import (
	"net/http"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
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
	Kind TokenKind
	User *User
	// WorkspaceID is where a run's token was issued, if it belongs to a real run.
	WorkspaceID string
}

// NewToken backs the method of sandbox.Server, where it is described.
func (k *Kernel) NewToken(kind TokenKind) string {
	k.Lock()
	defer k.Unlock()
	return k.IssueToken(kind, "")
}

// RevokeToken backs the method of sandbox.Server, where it is described.
func (k *Kernel) RevokeToken(token string) {
	k.Lock()
	defer k.Unlock()
	delete(k.callers, token)
}

// IssueToken is NewToken for a caller that holds the lock. Only a run's token has a workspace.
func (k *Kernel) IssueToken(kind TokenKind, workspaceID string) string {
	holder := k.Owner
	if kind != UserToken {
		holder = &User{ID: NewID("user"), Name: "api-" + RandomText(8), Email: "api@sandbox.test", ServiceAccount: kind != NoAccessToken}
	}
	token := NewSecret()
	k.callers[token] = &caller{Kind: kind, User: holder, WorkspaceID: workspaceID}
	return token
}

func (c *Call) authorize(traits []Trait, served bool) error {
	has := func(t Trait) bool { return slices.Contains(traits, t) }
	switch {
	case has(Public):
		return nil
	case c.Caller == nil:
		return jsonapi.ErrUnauthorized
	case !served:
		return jsonapi.ErrNoRoute
	case has(AnyToken):
		return nil
	case c.Caller.Kind == NoAccessToken,
		c.Caller.Kind == RunToken && !has(RunReadable),
		c.Caller.Kind == PlanToken && (has(AdminOnly) || c.Method != http.MethodGet && !has(PlanWritable)),
		c.Caller.Kind == OrganizationToken && has(NotOrgToken):
		return jsonapi.ErrDenied
	}
	return nil
}

// User is a person or a service account.
type User struct {
	ID, Name, Email string
	ServiceAccount  bool
}

// Key returns the ID.
func (u User) Key() string { return u.ID }
