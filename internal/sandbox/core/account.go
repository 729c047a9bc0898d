package core

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// accounts holds users, their tokens and what organizations subscribe to.
type accounts struct {
	organizationsByName *kernel.Index[string, Organization]
	subscriptions       kernel.Table[subscription]
}

// AddUser stores a user who belongs to no organization yet.
func (s *Service) AddUser(name, email string) *kernel.User {
	u := &kernel.User{ID: kernel.NewID("user"), Name: name, Email: email}
	s.users.Add(u)
	return u
}

func (s *Service) registerAccounts() {
	s.users.Add(s.Owner)

	s.Route("GET account/details", rights.AnyToken, func(c *kernel.Call) (*jsonapi.Reply, error) {
		return jsonapi.One(RenderUser(c.Caller.User)), nil
	}, kernel.RunReadable)
	s.Route("GET users/{id}", rights.AnyToken, kernel.Show(kernel.ByID(&s.users), RenderUser))
}

// RenderUser renders a user.
func RenderUser(u *kernel.User) jsonapi.Resource {
	return jsonapi.Resource{ID: u.ID, Type: "users", Links: jsonapi.SelfLink("/users/" + u.ID), Attributes: jsonapi.Encode(struct {
		Username       string `json:"username"`
		Email          string `json:"email"`
		ServiceAccount bool   `json:"is-service-account"`
	}{u.Name, u.Email, u.ServiceAccount})}
}
