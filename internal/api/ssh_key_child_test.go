package api_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("SSH key", func(env *acctest.Env) child {
	ctx := env.T.Context()
	return child{
		createPath: "/ssh-keys$", listPath: "/ssh-keys$", readPath: "/ssh-keys", allowsDuplicates: true,
		create: func(c *api.Client, _ int) (string, error) {
			made, err := c.SSHKeys().Create(ctx, env.Organization, "deploy", "example")
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.SSHKeys().Refresh(ctx, env.Organization, id)) },
		remove:  func(c *api.Client, id string) error { return c.SSHKeys().Delete(ctx, env.Organization, id) },
		count:   func() int { return len(env.API.List(env.API.In("ssh-keys"))) },
	}
})
