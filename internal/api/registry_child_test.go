package api_test

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func moduleAddress(registry, namespace, name, provider string) api.RegistryAddress {
	return api.RegistryAddress{Organization: "sandbox", Registry: registry, Namespace: namespace, Name: name, Provider: provider}
}

func ownModule(name string) api.RegistryAddress {
	return moduleAddress(api.PrivateRegistry, "sandbox", name, "aws")
}

var moduleDefaults = api.RegistryModule{}.Settings()

var _ = registerChild("registry module", func(env *acctest.Env) child {
	ctx, known := env.T.Context(), map[string]api.RegistryEntry{}
	return child{
		createPath: "/registry-modules$", listPath: "/registry-modules$", readPath: "/registry-modules",
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.RegistryModules().Create(ctx, ownModule(fmt.Sprint("module-", n)), moduleDefaults, "")
			known[made.ID] = made.RegistryEntry
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.RegistryModules().Refresh(ctx, known[id])) },
		remove:  func(c *api.Client, id string) error { return c.RegistryModules().Delete(ctx, known[id]) },
		count:   func() int { return len(env.API.List(env.API.In("registry-modules"))) },
	}
})

var _ = registerChild("registry provider", func(env *acctest.Env) child {
	ctx, known := env.T.Context(), map[string]api.RegistryEntry{}
	return child{
		createPath: "/registry-providers$", listPath: "/registry-providers$", readPath: "/registry-providers",
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.RegistryProviders().Create(ctx, moduleAddress(api.PrivateRegistry, "sandbox", fmt.Sprint("provider-", n), ""))
			known[made.ID] = made
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.RegistryProviders().Refresh(ctx, known[id])) },
		remove:  func(c *api.Client, id string) error { return c.RegistryProviders().Delete(ctx, known[id]) },
		count:   func() int { return len(env.API.List(env.API.In("registry-providers"))) },
	}
})

var _ = registerChild("no-code module", func(env *acctest.Env) child {
	ctx, known := env.T.Context(), map[string]api.NoCodeModule{}
	module := numbered(func(name string) string {
		return env.API.Create(env.API.In("registry-modules"), "registry-modules", fmt.Sprintf(`{"name":%q,"provider":"aws"}`, name)).ID()
	})
	return child{
		createPath: "/no-code-modules$", listPath: "/registry-modules$", readPath: "/no-code-modules|/registry-modules$",
		create: func(c *api.Client, n int) (string, error) {
			made, err := c.NoCodeModules().Create(ctx, api.NoCodeModule{Organization: "sandbox", ModuleID: module(n), Enabled: true})
			known[made.ID] = made
			return made.ID, err
		},
		refresh: func(c *api.Client, id string) error { return failure(c.NoCodeModules().Refresh(ctx, known[id])) },
		remove:  func(c *api.Client, id string) error { return c.NoCodeModules().Delete(ctx, known[id]) },
		count: func() (count int) {
			for _, listed := range env.API.List(env.API.In("registry-modules")) {
				count += strings.Count(listed.Text("relationships.no-code-modules.data"), "nocode-")
			}
			return count
		},
	}
})
