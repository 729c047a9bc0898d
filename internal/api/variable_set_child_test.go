package api_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var _ = registerChild("workspace variable set", attachmentChild("workspace"))

var _ = registerChild("project variable set", attachmentChild("project"))

var _ = registerChild("variable set", func(env *acctest.Env) child {
	ctx := env.T.Context()
	return child{
		createPath: "/varsets$", listPath: "/varsets$", readPath: "/varsets",
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.VariableSets().Create(ctx, env.Organization, api.VariableSetChange{Name: new(fmt.Sprint("set ", n))})
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error {
			return failure(c.VariableSets().Refresh(ctx, env.Organization, id))
		},
		remove: func(c *api.Client, id string) error { return c.VariableSets().Delete(ctx, env.Organization, id) },
		count:  func() int { return len(env.API.List(env.API.In("varsets"))) },
	}
})

func attachmentChild(target string) func(*acctest.Env) child {
	return func(env *acctest.Env) child {
		ctx, setID, member := env.T.Context(), env.API.CreateNamed("varsets", "parent"), numberedIn(env, target+"s")
		return child{
			createPath: "relationships/" + target + "s$", listPath: "/varsets$", readPath: "/varsets", parent: "varsets/" + setID,
			create: func(c *api.Client, n int) (string, error) {
				return member(n), c.VariableSetAttachments().Add(ctx, member(n), setID)
			},
			refresh: func(c *api.Client, id string) error { return c.VariableSetAttachments().Refresh(ctx, id, setID) },
			remove:  func(c *api.Client, id string) error { return c.VariableSetAttachments().Remove(ctx, id, setID) },
			count: func() int {
				return int(env.API.Get("varsets/" + setID).At("attributes." + target + "-count").(float64))
			},
		}
	}
}
