package demand_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func demandOf(name, poolID, arguments string) string {
	return fmt.Sprintf("data \"hcptf_agent_pool_demand\" %q {\n  agent_pool_id = %q\n  %s\n}\n", name, poolID, arguments)
}

// On a live server the runs stay queued because the pools have no agent.
func TestAccAgentPoolDemand(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("runs")
	if env.Sandbox != nil {
		env.Sandbox.PauseAgents(true)
	}
	busy, idle := env.NewPool("busy"), env.NewPool("idle")
	workspace := busy.AddWorkspace("app")
	busy.QueueRun(workspace, `{}`, "plan_queued")
	busy.QueueRun(workspace, `{}`, "pending")
	busy.QueueRun(workspace, `{"plan-only":true}`, "plan_queued")

	has := func(name, attribute, value string) resource.TestCheckFunc {
		return resource.TestCheckResourceAttr("data.hcptf_agent_pool_demand."+name, attribute, value)
	}
	env.Test(resource.TestStep{
		Config: demandOf("free", busy.ID, "") + demandOf("capped", busy.ID, "max_agents = 1") + demandOf("idle", idle.ID, "min_agents = 3") +
			demandOf("by_name", busy.ID, `workspaces = ["*pp", "other"]`) + demandOf("by_id", busy.ID, fmt.Sprintf("workspaces = [%q]", workspace)) +
			demandOf("elsewhere", busy.ID, `workspaces = ["other*"]`),
		Check: resource.ComposeAggregateTestCheckFunc(
			has("by_name", "required_agents", "2"), has("by_id", "required_agents", "2"), has("elsewhere", "required_agents", "0"),
			has("free", "required_agents", "2"), has("free", "desired_agents", "2"),
			has("free", "runs_by_status.plan_queued", "2"), has("free", "runs_by_status.pending", "1"), has("free", "runs_by_status.applying", "0"),
			has("capped", "required_agents", "2"), has("capped", "desired_agents", "1"),
			has("idle", "required_agents", "0"), has("idle", "desired_agents", "3"),
		),
	})
}

func TestDemandFailsRatherThanReadsZero(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{OTF: true}))
	pool := env.NewPool("pool")
	cli := env.CLI()
	cli.Write(demandOf("crossed", pool.ID, "min_agents = 3\nmax_agents = 2")+demandOf("negative", pool.ID, "min_agents = -1")+
		demandOf("named", "pool", "")).
		Plan().Fails("at least min_agents, which is 3, but it is 2", "min_agents value must be at least 0", `starts with "apool-"`)
	cli.Write(demandOf("unsupported", pool.ID, "")+demandOf("absent", "apool-absent", "")).
		Plan().Fails("run list, which this server lacks", "Cannot find agent pool apool-absent")
}
