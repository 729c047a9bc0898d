package core

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

type twoFactor struct {
	Enabled  bool `json:"enabled"`
	Verified bool `json:"verified"`
}

type userAttributes struct {
	Name             *string         `json:"username"`
	ServiceAccount   bool            `json:"is-service-account"`
	Avatar           string          `json:"avatar-url"`
	Email            string          `json:"email,omitempty"`
	UnconfirmedEmail string          `json:"unconfirmed-email,omitempty"`
	TwoFactor        *twoFactor      `json:"two-factor,omitempty"`
	Permissions      map[string]bool `json:"permissions,omitempty"`
}

func renderUser(u *kernel.User, attributes userAttributes) jsonapi.Resource {
	attributes.Name, attributes.ServiceAccount = jsonapi.Nullable(u.Name), u.ServiceAccount
	attributes.Avatar = fmt.Sprintf("https://www.gravatar.com/avatar/%x?s=100&d=mm", sha256.Sum256([]byte(strings.ToLower(u.Email))))
	return jsonapi.Resource{
		ID: u.ID, Type: "users", Links: jsonapi.SelfLink("/users/" + u.ID), Attributes: jsonapi.Encode(attributes),
		Relationships: jsonapi.Relationships{"authentication-tokens": jsonapi.Related("/users/" + u.ID + "/authentication-tokens")},
	}
}

// RenderUser renders what anyone may know of a user, which is not their address.
func RenderUser(u *kernel.User) jsonapi.Resource { return renderUser(u, userAttributes{}) }

// RenderMember renders a user for those who manage the members of their organization.
func RenderMember(u *kernel.User) jsonapi.Resource {
	return renderUser(u, userAttributes{Email: u.Email, TwoFactor: &twoFactor{}})
}

func (s *Service) renderAccount(caller *kernel.Caller) jsonapi.Resource {
	u, isPerson := caller.User, caller.Kind == kernel.ByUser
	r := renderUser(u, userAttributes{
		Email: u.Email, UnconfirmedEmail: u.UnconfirmedEmail, TwoFactor: &twoFactor{},
		Permissions: map[string]bool{
			"can-create-organizations": isPerson, "can-change-email": isPerson, "can-change-username": isPerson,
			"can-manage-user-tokens": isPerson,
		},
	})
	r.Relationships["authenticated-resource"] = s.principal(caller)
	return r
}
