package api_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("state consumer", func(env *acctest.Env) child {
	ctx, workspaceID, consumer := env.T.Context(), env.API.CreateWorkspace("parent"), numberedIn(env, "workspaces")
	return child{
		createPath: "consumers$", listPath: "consumers$", readPath: "consumers$", parent: "workspaces/" + workspaceID,
		create: func(c *api.Client, n int) (string, error) {
			return consumer(n), c.StateConsumers().Add(ctx, workspaceID, consumer(n))
		},
		refresh: func(c *api.Client, id string) error { return c.StateConsumers().Refresh(ctx, workspaceID, id) },
		remove:  func(c *api.Client, id string) error { return c.StateConsumers().Remove(ctx, workspaceID, id) },
		count: func() int {
			return len(env.API.List("workspaces/" + workspaceID + "/relationships/remote-state-consumers"))
		},
	}
})
