package api_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var (
	_ = registerChild("notification", notificationChild("workspaces"))
	_ = registerChild("project notification", notificationChild("projects"))
	_ = registerChild("team notification", notificationChild("teams"))
)

func notificationChild(collection string) func(*acctest.Env) child {
	return func(env *acctest.Env) child {
		ctx, owner := env.T.Context(), api.Reference{Type: collection, ID: env.API.CreateNamed(collection, "parent")}
		path := collection + "/" + owner.ID
		for _, given := range env.API.List(path + "/notification-configurations") { // A team starts with one.
			env.API.Delete("notification-configurations/" + given.ID())
		}
		return child{
			createPath: "configurations$", listPath: "configurations$", readPath: "notification-", parent: path, allowsDuplicates: true,
			create: func(c *api.Client, n int) (string, error) {
				made, err := c.Notifications().Create(ctx, owner, api.NotificationChange{Name: new(fmt.Sprint(n)), DestinationType: new("email")})
				return made.ID, err
			},
			refresh: func(c *api.Client, id string) error { return failure(c.Notifications().Refresh(ctx, owner, id)) },
			remove:  func(c *api.Client, id string) error { return c.Notifications().Delete(ctx, owner, id) },
			count:   func() int { return len(env.API.List(path + "/notification-configurations")) },
		}
	}
}
