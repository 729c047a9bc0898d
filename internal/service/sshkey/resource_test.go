package sshkey_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const address = "hcptf_ssh_key.test"

func key(label, arguments string) string {
	return fmt.Sprintf("resource \"hcptf_ssh_key\" %q {\n name = \"deploy\"\n%s\n}\n", label, arguments)
}

func TestOnlyAnotherTextReplacesAKey(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.ProviderArguments = "adopt_existing = true"
	cli := env.CLI()
	apply := func(label, arguments string) acctest.Result {
		return cli.Write(key(label, arguments+"\n lifecycle { create_before_destroy = true }") + fmt.Sprintf(`
			resource "hcptf_workspace" "app" {
			  name       = "app"
			  ssh_key_id = hcptf_ssh_key.%s.id
			}`, label)).TryApply().OK()
	}
	apply("old", `key = "first\nkey"`)
	id := cli.ID("hcptf_ssh_key.old")
	env.ExpectNoWrites(func() {
		apply("test", `key = "first\nkey"`).Says("looks like a move")
		apply("test", "key_wo = \"first\\r\\nkey\\r\\n\"\n key_wo_version = 1")
		apply("test", "")
	})
	acctest.Equal(t, "the ID", cli.ID(address), id)

	apply("test", `key = "second"`).Says(`Replacing SSH key "deploy" .* workspaces: app`)
	acctest.Equal(t, "the old key exists", env.API.Exists("ssh-keys/"+id), false)
	env.API.Expect("workspaces/"+cli.ID("hcptf_workspace.app"), map[string]string{"relationships.ssh-key.data.id": cli.ID(address)})
}

func TestImportedKeyTakesItsFirstTextOnTrust(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.Create(env.API.In("ssh-keys"), "ssh-keys", `{"name":"deploy","value":"first"}`)
	cli := env.CLI()
	env.ExpectNoWrites(func() {
		cli.Apply(key("test", `key = "first"`) + "import {\n to = hcptf_ssh_key.test\n id = \"sandbox/deploy\"\n}").Says("taken on trust")
	})
	cli.Write(key("test", `key = "second"`)).Plan().OK().Planned(map[string]string{address: "replace"})
}

func TestOrganizationTokenIsToldWhyItIsRefused(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Token = env.API.Create(env.API.In("authentication-token"), "authentication-token", "{}").Text("attributes.token")
	env.CLI().Write(key("test", `key = "example"`)).TryApply().Fails("An organization's token is refused")
}

func TestInvalidKey(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.ExpectInvalid("hcptf_ssh_key", map[string]string{
		"name = \"a\"\n key = \"ssh-ed25519 AAAA me\"":                     "a public key",
		"name = \"a\"\n key = \"\"":                                        "blank",
		"name = \"a\"\n key = \"a\"\n key_wo = \"b\"\n key_wo_version = 1": "not both",
	})
	env.ExpectInvalid("hcptf_ssh_key", map[string]string{`name = "a"`: "Missing key"})
}
