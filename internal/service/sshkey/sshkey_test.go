package sshkey_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestSSHKeyByNameAndByID(t *testing.T) {
	env := acctest.NewSandbox(t)
	create := func(name string) string {
		return env.API.Create(env.API.In("ssh-keys"), "ssh-keys", fmt.Sprintf(`{"name":%q,"value":"key"}`, name)).ID()
	}
	other, id := create("deploy key 2"), create("deploy key")
	cli := env.CLI().Write(fmt.Sprintf(`
		data "hcptf_ssh_key" "named" { name = "deploy key" }
		data "hcptf_ssh_key" "identified" { id = %q }`, other))

	cli.TryApply().OK()
	acctest.Equal(t, "the ID", cli.ID("data.hcptf_ssh_key.named"), id)
	acctest.Equal(t, "the name", cli.Attribute("data.hcptf_ssh_key.identified", "name"), "deploy key 2")

	duplicate := create("deploy key")
	cli.Plan().Fails(`More than one SSH key is named "deploy key": ` + id + ", " + duplicate)
}
