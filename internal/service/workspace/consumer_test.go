package workspace_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func consumersPath(id string) string {
	return "workspaces/" + id + "/relationships/remote-state-consumers"
}

func expectConsumers(env *acctest.Env, id, want string) {
	env.T.Helper()
	var names []string
	for _, consumer := range env.API.List(consumersPath(id) + "?show_only_configured=true") {
		names = append(names, consumer.Text("attributes.name"))
	}
	slices.Sort(names)
	acctest.Equal(env.T, "the consumers", strings.Join(names, " "), want)
}

const readers = `
resource "hcptf_workspace" "reader" {
  for_each = toset(["a", "b"])
  name     = each.key
}
`

func TestConsumersThatDoNotExistYetTakeOneApply(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "consumers$", Times: 1, Status: http.StatusBadGateway})
	cli := env.CLI()
	cli.Apply(readers + workspace(`remote_state_consumer_ids = values(hcptf_workspace.reader)[*].id`))
	id := cli.ID("hcptf_workspace.test")
	expectConsumers(env, id, "a b")

	cli.Apply(readers + workspace("global_remote_state = true\nremote_state_consumer_ids = []"))
	expectConsumers(env, id, "")
	cli.Apply(readers + workspace("global_remote_state = false\n"+`remote_state_consumer_ids = [hcptf_workspace.reader["b"].id]`))
	expectConsumers(env, id, "b")

	// Unset, the list is left as it is and costs nothing.
	env.ExpectNoWrites(func() { cli.Apply(readers + workspace("")) })
	env.Sandbox.ResetRequests()
	cli.ExpectEmptyPlan()
	acctest.Equal(t, "the reads of the list", env.Count(http.MethodGet, "consumers$"), 0)
	expectConsumers(env, id, "b")
}

func TestOnlyConsumersThatThePlanShowedAreRemoved(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Apply(readers + workspace(""))
	id := cli.ID("hcptf_workspace.test")
	add := func(name string) string {
		other := env.API.CreateWorkspace(name)
		env.API.Relate(http.MethodPost, consumersPath(id), "workspaces", other)
		return other
	}

	known := add("known")
	cli.Write(readers+workspace(`remote_state_consumer_ids = [hcptf_workspace.reader["a"].id]`)).
		Plan("-out=saved").OK().Says("will be removed", known)
	late := add("late")
	cli.TryApply("saved").OK().Says("left alone for now", late)
	expectConsumers(env, id, "a late")

	cli.Plan("-out=saved").OK().Planned(map[string]string{"hcptf_workspace.test": "update"})
	add("later")
	cli.TryApply("saved").OK()
	expectConsumers(env, id, "a later")
}

func TestBothWaysOfNamingConsumersGiveAWarning(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	whole := readers + workspace(`remote_state_consumer_ids = [hcptf_workspace.reader["a"].id]`)
	cli.Apply(whole)
	cli.Write(whole + `
resource "hcptf_remote_state_consumer" "b" {
  workspace_id = hcptf_workspace.test.id
  consumer_id  = hcptf_workspace.reader["b"].id
}`).Plan().OK().Says("Two resources manage the state consumers of " + cli.ID("hcptf_workspace.test"))
}

func TestConsumersAreRefusedWhileStateIsSharedWithAll(t *testing.T) {
	env := acctest.NewSandbox(t)
	other, cli := env.API.CreateWorkspace("other"), env.CLI()
	list := fmt.Sprintf("remote_state_consumer_ids = [%q]", other)
	cli.Write(workspace("global_remote_state = true\n" + list)).Plan().Fails("Invalid remote_state_consumer_ids")
	cli.Apply(workspace("global_remote_state = true"))
	cli.Write(workspace(list)).TryApply().Fails("Set global_remote_state = false")
	expectConsumers(env, cli.ID("hcptf_workspace.test"), "")
}

func TestWorkspacesAreFoundBySeveralNames(t *testing.T) {
	env := acctest.NewSandbox(t)
	for _, name := range []string{"app-east", "app-west", "db", "db-old", "network"} {
		env.API.CreateWorkspace(name)
	}
	cli := env.CLI()
	cli.Apply(`
data "hcptf_workspaces" "found" {
  for_each = { several = ["app-*", "DB", "absent"], one = ["*work"], none = [] }
  names    = each.value
}
output "found" { value = join("; ", [for found in data.hcptf_workspaces.found : join(" ", keys(found.ids))]) }`)
	acctest.Equal(t, "the names", cli.Output("found"), "; network; app-east app-west db")
}
