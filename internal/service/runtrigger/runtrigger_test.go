package runtrigger_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func trigger(name, source, target, more string) string {
	return fmt.Sprintf("resource \"hcptf_run_trigger\" %q {\nsourceable_id = %q\nworkspace_id = %q\n%s\n}\n", name, source, target, more)
}

func inbound(env *acctest.Env, id string) int {
	return len(env.API.List("workspaces/" + id + "/run-triggers?filter%5Brun-trigger%5D%5Btype%5D=inbound"))
}

func TestAccRunTrigger(t *testing.T) {
	env := acctest.New(t)
	source, target := env.API.CreateWorkspace("source"), env.API.CreateWorkspace("target")
	env.Test(resource.TestStep{
		Config: trigger("test", source, target, ""),
		Check: env.OnServer("hcptf_run_trigger.test", "run-triggers", map[string]string{
			"relationships.sourceable.data.id": source, "relationships.workspace.data.id": target,
		}),
	})
	acctest.Equal(t, "the number of triggers after destroy", inbound(env, target), 0)
}

func TestManyTriggersInOneApply(t *testing.T) {
	env := acctest.NewSandbox(t)
	target, config := env.API.CreateWorkspace("target"), ""
	for i := range 12 {
		config += trigger(fmt.Sprint("t", i), env.API.CreateWorkspace(fmt.Sprint("source", i)), target, "")
	}
	// Somebody else holds the server's lock for a while.
	env.Sandbox.Inject(sandbox.Fault{
		Method: "POST", Path: "run-triggers$", Skip: 2, Times: 3, Status: 422, Body: `{"errors":[{"detail":"Run Trigger creation locked"}]}`,
	})
	env.CLI().Apply(config)
	acctest.Equal(t, "the number of triggers", inbound(env, target), 12)
	acctest.Equal(t, "the number of creates", env.Count("POST", "run-triggers$"), 15)
}

func TestDuplicatesAndCyclesAreRefusedEvenIfTheServerWouldNot(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{AcceptDuplicateRunTriggers: true}))
	a, b, c := env.API.CreateWorkspace("a"), env.API.CreateWorkspace("b"), env.API.CreateWorkspace("c")
	env.CLI().Apply(trigger("ab", a, b, "") + trigger("bc", b, c, ""))

	cli := env.CLI()
	env.ExpectNoWrites(func() {
		cli.Write(trigger("ca", c, a, "")+trigger("ab", a, b, "")).TryApply().
			Fails(fmt.Sprintf("cycle, %s -> %s -> %s -> %[1]s", a, b, c), `id = "rt-`)
		cli.Write(trigger("aa", a, a, "")).Plan().Fails("cannot trigger itself")
		cli.Apply(trigger("ab", a, b, "adopt_existing = true")).Says("Adopted the run trigger")
	})
}
