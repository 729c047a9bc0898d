package api_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("run task", func(env *acctest.Env) child {
	ctx, address := env.T.Context(), env.Receiver(nil)
	return child{
		createPath: "/tasks$", listPath: "/tasks$", readPath: "/tasks",
		create: func(c *api.Client, n int) (string, error) {
			change := api.RunTaskChange{Name: new(fmt.Sprint("task-", n)), URL: &address, Category: new("task")}
			made, err := c.RunTasks().Create(ctx, env.Organization, change)
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.RunTasks().Refresh(ctx, env.Organization, id)) },
		remove:  func(c *api.Client, id string) error { return c.RunTasks().Delete(ctx, env.Organization, id) },
		count:   func() int { return len(env.API.List(env.API.In("tasks"))) },
	}
})
