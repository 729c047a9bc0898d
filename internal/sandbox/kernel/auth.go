package kernel

import (
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// CallerKind is who a token stands for.
type CallerKind int

// The kinds of caller.
const (
	// ByUser is a person, who shares one rate limit among all their tokens.
	ByUser CallerKind = iota
	ByTeam
	// ByOrganization is refused on the routes marked NotOrgToken.
	ByOrganization
	// ByRun is a hosted run, or a task that one has called. It reaches only the routes marked RunReadable.
	ByRun
)

// Caller is what a token stands for.
type Caller struct {
	Kind CallerKind
	// User is a service account, unless the kind is ByUser.
	User   *User
	Rights rights.Holder
	// OrganizationID or TeamID is set for a token that belongs to one.
	OrganizationID, TeamID string
	// Barred reports whether a place that knows the caller refuses this kind of token. It may be nil.
	Barred func(rights.Scope) bool
	// ExpiresAt is zero for a token that lasts until it is revoked.
	ExpiresAt, LastUsedAt time.Time
}

// IssueToken returns a new secret for a caller. The lock must be held.
func (k *Kernel) IssueToken(caller *Caller) string {
	token := NewSecret()
	k.callers[token] = caller
	return token
}

// Revoke makes a token invalid. The lock must be held.
func (k *Kernel) Revoke(token string) { delete(k.callers, token) }

// Viewer returns the caller who is being answered, or nil during background work.
func (k *Kernel) Viewer() *Caller { return k.viewer }

// callerOf returns nil for a token that is unknown or has expired.
func (k *Kernel) callerOf(token string) *Caller {
	caller, now := k.callers[token], time.Now()
	if caller == nil || !caller.ExpiresAt.IsZero() && now.After(caller.ExpiresAt) {
		return nil
	}
	caller.LastUsedAt = now
	return caller
}

// admit applies the rules that need no object.
func (c *Call) admit(traits []Trait, served bool) error {
	switch {
	case c.need == rights.Public:
		return nil
	case c.Caller == nil:
		return jsonapi.ErrUnauthorized
	case !served:
		return jsonapi.ErrNoRoute
	case c.Caller.Kind == ByRun && !slices.Contains(traits, RunReadable),
		c.Caller.Kind == ByOrganization && slices.Contains(traits, NotOrgToken),
		c.Caller.Kind != ByUser && slices.Contains(traits, UserOnly):
		return jsonapi.ErrDenied
	}
	return nil
}

// May reports whether the caller holds any of the rights on an object.
func (c *Call) May(wanted rights.Set, object rights.Scoped) bool {
	return c.Caller != nil && c.Caller.Rights(object.Scope()).HasAny(wanted)
}

// Demand refuses the call unless the caller holds any of the rights on an object.
func (c *Call) Demand(wanted rights.Set, object rights.Scoped) error {
	c.checked = true
	if wanted.HasAny(rights.AnyToken|rights.Public) || c.May(wanted, object) {
		return nil
	}
	if c.Caller != nil && c.Caller.Barred != nil && c.Caller.Barred(object.Scope()) {
		return jsonapi.ErrUnauthorized
	}
	return jsonapi.ErrDenied
}

// Allow demands the route's own right. With calls it; a handler that finds its object in the query or the body does so itself.
func (c *Call) Allow(object rights.Scoped) error { return c.Demand(c.need, object) }

// Visible keeps the objects on which the caller holds any of the rights.
func Visible[T rights.Scoped](c *Call, wanted rights.Set, objects []T) []T {
	return slices.DeleteFunc(slices.Clone(objects), func(object T) bool { return !c.May(wanted, object) })
}

// User is a person or a service account.
type User struct {
	// Name is empty for someone who was invited and has not signed up.
	ID, Name, Email string
	// UnconfirmedEmail is an address that the user has asked to change to.
	UnconfirmedEmail string
	ServiceAccount   bool
}

// NewServiceAccount returns the user behind a token that is no person's.
func NewServiceAccount(prefix string) *User {
	return &User{ID: NewID("user"), Name: prefix + "_" + RandomText(8), Email: "api@sandbox.test", ServiceAccount: true}
}

// Key returns the ID.
func (u User) Key() string { return u.ID }

// Scope is empty, since a user belongs to no one organization.
func (User) Scope() rights.Scope { return rights.Scope{} }
