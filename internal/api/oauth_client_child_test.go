package api_test

import (
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("VCS connection", func(env *acctest.Env) child {
	ctx := env.T.Context()
	kind := api.OAuthClientKind{ServiceProvider: "github", HTTPURL: "https://github.com", APIURL: "https://api.github.com"}
	given := len(env.API.List(env.API.In("oauth-clients")))
	return child{
		createPath: "/oauth-clients$", listPath: "/oauth-clients$", readPath: "/oauth-clients", allowsDuplicates: true,
		create: func(c *api.Client, _ int) (string, error) {
			made, err := c.OAuthClients().Create(ctx, env.Organization, kind, api.OAuthClientChange{Token: "example"})
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error {
			return failure(c.OAuthClients().Refresh(ctx, env.Organization, id))
		},
		remove: func(c *api.Client, id string) error { return c.OAuthClients().Delete(ctx, env.Organization, id) },
		count:  func() int { return len(env.API.List(env.API.In("oauth-clients"))) - given },
	}
})

var _ = registerChild("VCS connection's project", func(env *acctest.Env) child {
	ctx, project := env.T.Context(), numberedIn(env, "projects")
	clientID, _ := env.API.CreateOAuthClient("parent")
	return child{
		createPath: "relationships/projects$", listPath: "/oauth-clients$", readPath: "/oauth-clients", parent: "oauth-clients/" + clientID,
		create: func(c *api.Client, n int) (string, error) {
			return project(n), c.OAuthClientProjects().Add(ctx, project(n), clientID)
		},
		refresh: func(c *api.Client, id string) error { return c.OAuthClientProjects().Refresh(ctx, id, clientID) },
		remove:  func(c *api.Client, id string) error { return c.OAuthClientProjects().Remove(ctx, id, clientID) },
		count: func() int {
			return strings.Count(env.API.Get("oauth-clients/"+clientID).Text("relationships.projects.data"), "prj-")
		},
	}
})
