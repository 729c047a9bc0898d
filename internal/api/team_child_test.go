package api_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("team", func(env *acctest.Env) child {
	ctx, organization := env.T.Context(), env.Organization
	return child{
		createPath: "/teams$", listPath: "/teams$", readPath: "/teams",
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.Teams().Create(ctx, organization, api.TeamChange{Name: new(fmt.Sprint("team ", n))})
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.Teams().Refresh(ctx, organization, id)) },
		remove:  func(c *api.Client, id string) error { return c.Teams().Delete(ctx, organization, id) },
		count:   func() int { return len(env.API.List(env.API.In("teams"))) - 1 }, // Less the owners.
	}
})

var _ = registerChild("organization membership", func(env *acctest.Env) child {
	ctx, organization, path := env.T.Context(), env.Organization, "/organization-memberships"
	return child{
		createPath: path + "$", listPath: path + "$", readPath: path,
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.Members().Invite(ctx, organization, fmt.Sprintf("person+%d@acme.example", n))
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.Members().Refresh(ctx, organization, id)) },
		remove:  func(c *api.Client, id string) error { return c.Members().Delete(ctx, organization, id) },
		count:   func() int { return len(env.API.List("organizations/"+organization+path)) - 1 }, // Less the founder.
	}
})
