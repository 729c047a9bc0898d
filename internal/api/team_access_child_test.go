package api_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("team access", teamAccessChild(api.WorkspaceAccess, "team-workspaces", "workspace"))

var _ = registerChild("team project access", teamAccessChild(api.ProjectAccess, "team-projects", "project"))

func teamAccessChild(scope api.AccessScope, kind, target string) func(*acctest.Env) child {
	return func(env *acctest.Env) child {
		ctx, targetID, team := env.T.Context(), env.API.CreateNamed(target+"s", "parent"), numberedIn(env, "teams")
		return child{
			createPath: kind + "$", listPath: kind + "$", readPath: kind, parent: target + "s/" + targetID,
			create: func(c *api.Client, n int) (string, error) {
				made, err := c.TeamAccesses().Create(ctx, scope, targetID, team(n), api.Access{Level: "read"})
				return made.ID, err
			},
			refresh: func(c *api.Client, id string) error {
				return failure(c.TeamAccesses().Refresh(ctx, scope, targetID, "", id))
			},
			remove: func(c *api.Client, id string) error { return c.TeamAccesses().Delete(ctx, scope, targetID, id) },
			count:  func() int { return len(env.API.List(kind + "?filter[" + target + "][id]=" + targetID)) },
		}
	}
}
