package naming_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const stacksExample = "../../../examples/stacks"

func copyOf(env *acctest.Env, dir string) *acctest.CLI {
	env.T.Helper()
	cli := env.CLI()
	if err := os.CopyFS(cli.Dir, os.DirFS(dir)); err != nil {
		env.T.Fatal(err)
	}
	return cli
}

func TestStacksExample(t *testing.T) {
	env := acctest.NewSandbox(t)
	stacks := copyOf(env, stacksExample)
	stacks.WriteFile("provider.tf", strings.TrimSuffix(env.Config(""), acctest.RequiredProviders))
	stacks.TryApply().OK()
	stacks.ExpectEmptyPlan()
	generated := func(output, key string) string {
		var files map[string]string
		if err := json.Unmarshal([]byte(stacks.Output(output)), &files); err != nil {
			t.Fatal(err)
		}
		return files[key]
	}
	component := func(name, backend, variables string) *acctest.CLI {
		cli := copyOf(env, stacksExample+"/components/"+name)
		cli.Environment = env.Sandbox.Env()
		cli.WriteFile("backend.tf.json", backend)
		cli.WriteFile("stack.auto.tfvars.json", variables)
		cli.Run("init", "-no-color", "-input=false").OK()
		return cli
	}
	workspace := func(name string) string { return "workspaces/" + env.API.Get(env.API.In("workspaces/"+name)).ID() }

	for _, c := range []struct {
		stack, component, output, want string
		runs                           int
	}{
		{"dev", "network", "subnet", "10.1.0.0/24", 0},
		{"prod", "app", "servers", "prod-app-0,prod-app-1,prod-app-2", 1},
	} {
		key := c.stack + "/" + c.component
		cli := component(c.component, generated("backends", key), generated("variables", key))
		cli.Run("plan", "-no-color", "-input=false").OK().Says(`Plan: \d to add`)
		cli.Run("apply", "-no-color", "-auto-approve").OK()
		acctest.Equal(t, key+": the output", cli.Run("output", "-raw", c.output).OK().Output, c.want)
		acctest.Equal(t, key+": runs that apply", len(env.API.List(workspace("acme-"+c.stack+"-"+c.component)+"/runs")), c.runs)
	}
	stacks.ExpectEmptyPlan()

	// Someone runs init for a stack that the map does not have yet.
	component("network", strings.Replace(generated("backends", "dev/network"), "acme-dev-", "acme-test-", 1), "{}")
	madeByInit := workspace("acme-test-network")
	stacks.WriteFile("test.auto.tfvars", `stacks = {
	  dev  = { execution_mode = "local", components = { network = {}, app = {} } }
	  prod = { components = { network = {}, app = {} } }
	  test = { execution_mode = "local", components = { network = {} } }
	}`)
	const adopted = `hcptf_workspace.instance["test/network"]`
	stacks.TryApply().OK().Planned(map[string]string{adopted: "create"}).
		Says(`Adopted workspace "acme-test-network"`, `execution_mode: \S+ -> "local"`)
	stacks.ExpectEmptyPlan()
	acctest.Equal(t, "the adopted workspace", "workspaces/"+stacks.ID(adopted), madeByInit)
}
