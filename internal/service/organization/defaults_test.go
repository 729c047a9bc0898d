package organization_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func pool(label string) string {
	return fmt.Sprintf("resource \"hcptf_agent_pool\" %q { name = %[1]q }\n", label)
}

func onPool(label string) string {
	return fmt.Sprintf(`
		resource "hcptf_organization_default_settings" "this" {
		  default_execution_mode = "agent"
		  default_agent_pool_id  = hcptf_agent_pool.%s.id
		}`, label)
}

func TestTheDefaultPoolCanGoInOneApply(t *testing.T) {
	env := acctest.NewSandbox(t)
	const defaults = "hcptf_organization_default_settings.this"
	cli := env.CLI()
	expect := func(mode, poolID string) {
		t.Helper()
		env.API.Expect("organizations/"+env.Organization, map[string]string{
			"attributes.default-execution-mode": mode, "relationships.default-agent-pool.data.id": poolID,
		})
	}
	cli.Write(pool("east") + pool("west") + onPool("east")).TryApply().OK()
	cli.Write(pool("east") + pool("west") + onPool("west")).TryApply().OK().Planned(map[string]string{defaults: "update"})

	cli.Write(pool("east") + onPool("east")).TryApply().OK()
	expect("agent", cli.ID("hcptf_agent_pool.east"))
	cli.TryApply("-replace=hcptf_agent_pool.east").OK()
	expect("agent", cli.ID("hcptf_agent_pool.east"))

	cli.Destroy().OK()
	expect("remote", "")
	acctest.Equal(t, "the number of pools", len(env.API.List(env.API.In("agent-pools"))), 0)
}

func TestDefaultSettingsOutlastANewLabelAndHaveOneOwner(t *testing.T) {
	env := acctest.NewSandbox(t)
	local := func(label string) string {
		return fmt.Sprintf("resource \"hcptf_organization_default_settings\" %q { default_execution_mode = \"local\" }\n", label)
	}
	cli := env.CLI()
	cli.Write(local("a")).TryApply().OK()
	env.ExpectNoWrites(func() { cli.Write(local("b")).TryApply().OK() })
	env.CLI().Write(local("a") + local("b")).TryApply().Fails("Remove one of the two")
}

func TestLeavingAgentModeClearsThePoolWhereTheServerWouldNot(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{KeepPoolOnModeChange: true}))
	organizations, poolID := env.Client().Organizations(), env.NewPool("agents").ID
	_, err := organizations.SetDefaultExecution(t.Context(), env.Organization, "agent", poolID)
	acctest.Must(t, err)
	_, err = organizations.SetDefaultExecution(t.Context(), env.Organization, "remote", "")
	acctest.Must(t, err)
	env.API.Delete("agent-pools/" + poolID)
	env.ExpectConformance()
}
