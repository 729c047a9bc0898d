package core

import (
	"cmp"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// accounts holds users, their tokens and what organizations subscribe to.
type accounts struct {
	organizationsByName       *kernel.Index[string, Organization]
	usersByName, usersByEmail *kernel.Index[string, kernel.User]
	subscriptions             kernel.Table[subscription]
	tokens                    kernel.Table[Token]
	tokensByOwner             *kernel.Index[string, Token]
	auditEvents               kernel.Table[AuditEvent]
	auditTrails               *kernel.Index[*Organization, AuditEvent]
}

func (s *Service) registerAccounts() {
	s.accounts.usersByName = kernel.IndexBy(&s.users, func(u *kernel.User) string { return strings.ToLower(u.Name) })
	s.accounts.usersByEmail = kernel.IndexBy(&s.users, func(u *kernel.User) string {
		if u.ServiceAccount {
			return ""
		}
		return strings.ToLower(u.Email)
	})
	s.users.Add(s.Owner)
	s.registerTokens()
	s.registerAudit()

	s.Route("GET account/details", rights.AnyToken, func(c *kernel.Call) (*jsonapi.Reply, error) {
		return jsonapi.One(s.renderAccount(c.Caller)), nil
	}, kernel.RunReadable)
	s.Route("PATCH account/update", rights.AnyToken, s.updateAccount, kernel.UserOnly)
	s.Route("GET users/{id}", rights.AnyToken, kernel.Show(s.FindUser, RenderUser))
}

// AddUser stores a user who belongs to no organization yet.
func (s *Service) AddUser(name, email string) *kernel.User {
	u := &kernel.User{ID: kernel.NewID("user"), Name: name, Email: email}
	s.users.Add(u)
	return u
}

// AddServiceAccount stores the user behind a token that is no person's, and returns the function that removes it.
func (s *Service) AddServiceAccount(u *kernel.User) (remove func()) {
	s.users.Add(u)
	return func() { s.users.Remove(u) }
}

// FindUser finds the user that the path's {id} names.
func (s *Service) FindUser(c *kernel.Call) *kernel.User { return s.users.Get(c.PathValue("id")) }

// UserNamed ignores letter case, and returns nil for an unknown name.
func (s *Service) UserNamed(name string) *kernel.User {
	return lists.Head(s.accounts.usersByName.Of(strings.ToLower(name)))
}

// UserWithEmail ignores letter case, and returns nil for an unknown address.
func (s *Service) UserWithEmail(email string) *kernel.User {
	return lists.Head(s.accounts.usersByEmail.Of(strings.ToLower(email)))
}

// RenameUser refuses a name that is malformed or taken.
func (s *Service) RenameUser(u *kernel.User, name string) error {
	if jsonapi.CheckName(name) != nil {
		return jsonapi.Invalid("username", "Username can only include letters, numbers, -, and _")
	}
	if other := s.UserNamed(name); other != nil && other != u {
		return jsonapi.Taken("username")
	}
	s.users.Update(u, func() { u.Name = name })
	return nil
}

// updateAccount only notes a new address, since nobody is there to confirm it.
func (s *Service) updateAccount(c *kernel.Call) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		Name  jsonapi.Field[string] `json:"username"`
		Email jsonapi.Field[string] `json:"email"`
	}](c, "users")
	u := c.Caller.User
	name, email := u.Name, cmp.Or(u.UnconfirmedEmail, u.Email)
	data.Attributes.Name.Update(&name)
	data.Attributes.Email.Update(&email)
	if err = jsonapi.FirstError(err, jsonapi.CheckEmail("email", email)); err != nil {
		return nil, err
	}
	switch s.UserWithEmail(email) {
	case u:
		email = ""
	case nil:
	default:
		return nil, jsonapi.Taken("email")
	}
	if err := s.RenameUser(u, name); err != nil {
		return nil, err
	}
	u.UnconfirmedEmail = email
	return jsonapi.One(s.renderAccount(c.Caller)), nil
}

// PersonCaller is CallerOf for a user's token, which an organization may refuse.
func (s *Service) PersonCaller(u *kernel.User) *kernel.Caller {
	caller := s.CallerOf(u)
	held := caller.Rights
	caller.Barred = func(at rights.Scope) bool {
		org := s.Organizations.Get(at.Organization)
		return org != nil && !org.userTokens && held(at) != 0
	}
	caller.Rights = func(at rights.Scope) rights.Set {
		if caller.Barred(at) {
			return 0
		}
		return held(at)
	}
	return caller
}

// TokenCaller is Caller for a token that tells whose it is.
func (org *Organization) TokenCaller() *kernel.Caller {
	caller := org.Caller()
	caller.OrganizationID = org.ID
	return caller
}

// principal names the user, the team or the organization whose token a caller holds.
func (s *Service) principal(caller *kernel.Caller) jsonapi.Relationship {
	if caller.TeamID != "" {
		return jsonapi.ToOne("teams", caller.TeamID)
	}
	if org := s.Organizations.Get(caller.OrganizationID); org != nil {
		return jsonapi.ToOne("organizations", org.Name)
	}
	return jsonapi.ToOne("users", caller.User.ID)
}
