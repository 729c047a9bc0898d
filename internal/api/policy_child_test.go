package api_test

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var (
	_ = registerChild("workspace policy set", policySetMemberChild("workspaces", "workspaces", api.PolicySets.Workspaces))
	_ = registerChild("project policy set", policySetMemberChild("projects", "projects", api.PolicySets.Projects))
	_ = registerChild("workspace exclusion", policySetMemberChild("workspaces", "workspace-exclusions", api.PolicySets.ExcludedWorkspaces))
	_ = registerChild("project exclusion", policySetMemberChild("projects", "project-exclusions", api.PolicySets.ExcludedProjects))
)

var _ = registerChild("policy", func(env *acctest.Env) child {
	ctx := env.T.Context()
	return child{
		createPath: "/policies$", listPath: "/policies$", readPath: "/policies",
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.Policies().Create(ctx, env.Organization, fmt.Sprint("policy-", n), api.PolicyKindSentinel,
				api.PolicyChange{EnforcementLevel: new("advisory")})
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.Policies().Refresh(ctx, env.Organization, id)) },
		remove:  func(c *api.Client, id string) error { return c.Policies().Delete(ctx, env.Organization, id) },
		count:   func() int { return len(env.API.List(env.API.In("policies"))) },
	}
})

var _ = registerChild("policy set", func(env *acctest.Env) child {
	ctx := env.T.Context()
	return child{
		createPath: "/policy-sets$", listPath: "/policy-sets$", readPath: "/policy-sets",
		create: func(c *api.Client, n int) (string, error) {
			wanted := api.NewPolicySet{PolicySetChange: api.PolicySetChange{Name: new(fmt.Sprint("set-", n))}}
			made, err := c.PolicySets().Create(ctx, env.Organization, wanted)
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error {
			return failure(c.PolicySets().Refresh(ctx, env.Organization, id))
		},
		remove: func(c *api.Client, id string) error { return c.PolicySets().Delete(ctx, env.Organization, id) },
		count:  func() int { return len(env.API.List(env.API.In("policy-sets"))) },
	}
})

var _ = registerChild("policy set parameter", func(env *acctest.Env) child {
	ctx, setID := env.T.Context(), env.API.CreateNamed("policy-sets", "parent")
	return child{
		createPath: "/parameters$", listPath: "/parameters$", readPath: "/parameters", parent: "policy-sets/" + setID,
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.PolicySetParameters().Create(ctx, setID, api.PolicySetParameterChange{Key: new(fmt.Sprint("key_", n))})
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.PolicySetParameters().Refresh(ctx, setID, id)) },
		remove:  func(c *api.Client, id string) error { return c.PolicySetParameters().Delete(ctx, setID, id) },
		count:   func() int { return len(env.API.List("policy-sets/" + setID + "/parameters")) },
	}
})

func policySetMemberChild(collection, relationship string, calls func(api.PolicySets) api.PolicySetMembers) func(*acctest.Env) child {
	return func(env *acctest.Env) child {
		ctx, setID, member := env.T.Context(), env.API.CreateNamed("policy-sets", "parent"), numberedIn(env, collection)
		return child{
			createPath: "relationships/" + relationship + "$", listPath: "/policy-sets$", readPath: "/policy-sets", parent: "policy-sets/" + setID,
			create: func(c *api.Client, n int) (string, error) {
				return member(n), calls(c.PolicySets()).Add(ctx, member(n), setID)
			},
			refresh: func(c *api.Client, id string) error { return calls(c.PolicySets()).Refresh(ctx, id, setID) },
			remove:  func(c *api.Client, id string) error { return calls(c.PolicySets()).Remove(ctx, id, setID) },
			count: func() int {
				return strings.Count(env.API.Get("policy-sets/"+setID).Text("relationships."+relationship+".data"), `"id"`)
			},
		}
	}
}
