package api_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("notification", func(env *acctest.Env) child {
	ctx, workspaceID := env.T.Context(), env.API.CreateWorkspace("parent")
	return child{
		createPath: "configurations$", listPath: "configurations$", readPath: "notification-",
		parent: "workspaces/" + workspaceID, allowsDuplicates: true,
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.Notifications().Create(ctx, workspaceID, api.NotificationChange{Name: new(fmt.Sprint(n)), DestinationType: new("email")})
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.Notifications().Refresh(ctx, workspaceID, id)) },
		remove:  func(c *api.Client, id string) error { return c.Notifications().Delete(ctx, workspaceID, id) },
		count:   func() int { return len(env.API.List("workspaces/" + workspaceID + "/notification-configurations")) },
	}
})
