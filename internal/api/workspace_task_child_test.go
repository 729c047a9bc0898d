package api_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("workspace run task", func(env *acctest.Env) child {
	ctx, workspaceID, task := env.T.Context(), env.API.CreateWorkspace("parent"), numbered(env.API.CreateRunTask)
	return child{
		createPath: "/ws-.*/tasks$", listPath: "/tasks$", readPath: "/tasks", parent: "workspaces/" + workspaceID,
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.WorkspaceTasks().Create(ctx, workspaceID, task(n), api.WorkspaceTaskSettings{EnforcementLevel: "advisory"})
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error {
			return failure(c.WorkspaceTasks().Refresh(ctx, workspaceID, "", id))
		},
		remove: func(c *api.Client, id string) error { return c.WorkspaceTasks().Delete(ctx, workspaceID, id) },
		count:  func() int { return len(env.API.List("workspaces/" + workspaceID + "/tasks")) },
	}
})
