package registry_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestAccProviderAndUploadedModule(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("registry-providers")
	cli := env.CLI()
	cli.Apply(`
		resource "hcptf_registry_module" "test" {
		  name            = "@@network"
		  module_provider = "aws"
		}
		resource "hcptf_registry_provider" "test" { name = "@@widget" }
		data "hcptf_registry_provider" "test" { name = hcptf_registry_provider.test.name }`)
	defer func() {
		cli.Destroy().OK().Says("destroys 1 published version .*1.0.0")
		acctest.Equal(t, "the module's existence", env.API.Exists(env.API.RegistryModulePath(env.Name("network"))), false)
	}()
	acctest.Equal(t, "the ID that was found", cli.ID("data.hcptf_registry_provider.test"), cli.ID("hcptf_registry_provider.test"))
	env.API.Create(env.API.In("registry-providers/private/"+env.Organization+"/"+env.Name("widget")+"/versions"),
		"registry-provider-versions", `{"version":"1.0.0","key-id":"7C1E5A90D34B62F8","protocols":["6.0"]}`)
}

func TestKeyIsTheSameInAnySpellingAndApartInEachOrganization(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.CreateOrganization("other")
	text, cli := acctest.NewGPGKey(t), env.CLI()
	key := func(label, organization, text string) string {
		return fmt.Sprintf("resource \"hcptf_registry_gpg_key\" %q {\n organization = %q\n ascii_armor = %q\n}\n", label, organization, text)
	}
	fromWindows := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"
	cli.Apply(key("a", "sandbox", fromWindows) + key("b", "other", strings.TrimSpace(text)))
	id := cli.ID("hcptf_registry_gpg_key.a")
	env.API.Expect(acctest.GPGKeysPath+"/sandbox/"+id, map[string]string{"attributes.ascii-armor": text})
	acctest.Equal(t, "the fingerprint's end", cli.Attribute("hcptf_registry_gpg_key.a", "fingerprint")[24:], id)

	commented := strings.Replace(text, "\n", "\nComment: releases\n", 1)
	cli.Apply(key("a", "Sandbox", commented)).Says("The plan removes GPG key " + id).
		Planned(map[string]string{"hcptf_registry_gpg_key.a": "update", "hcptf_registry_gpg_key.b": "delete"})
	acctest.Equal(t, "the key that stays", env.API.Exists(acctest.GPGKeysPath+"/sandbox/"+id), true)
	acctest.Equal(t, "the key that was removed", env.API.Exists(acctest.GPGKeysPath+"/other/"+id), false)
}

func TestInvalidKeys(t *testing.T) {
	curve, err := openpgp.NewEntity("Publisher", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	acctest.Must(t, err)
	argument := func(kind string, write func(io.Writer) error) string {
		var text strings.Builder
		block, err := armor.Encode(&text, kind, nil)
		acctest.Must(t, errors.Join(err, write(block), block.Close()))
		return fmt.Sprintf("ascii_armor = %q", text.String())
	}
	writePrivate := func(w io.Writer) error { return curve.SerializePrivate(w, nil) }
	acctest.NewSandbox(t).ExpectInvalid("hcptf_registry_gpg_key", map[string]string{
		`ascii_armor = "key.asc"`: "exactly one public GPG key",
		fmt.Sprintf("ascii_armor = %q", acctest.NewGPGKey(t)+acctest.NewGPGKey(t)): "exactly one public GPG key",
		argument(openpgp.PublicKeyType, curve.Serialize):                           "only RSA and DSA",
		argument(openpgp.PrivateKeyType, writePrivate):                             "holds a private key",
	})
}

func TestRegistryNeedsOnlyItsOwnRights(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.AddRepository("acme/terraform-aws-network", code)
	env.Token = env.API.NewRole("publishers", `{"manage-modules":true,"manage-providers":true}`).Token
	cli := env.CLI()
	cli.Apply(fmt.Sprintf(`
		resource "hcptf_registry_module" "test" {
		  vcs_repo = { identifier = "acme/terraform-aws-network", oauth_token_id = %q, branch = "main" }
		}
		resource "hcptf_no_code_module" "test" { registry_module = hcptf_registry_module.test.id }
		resource "hcptf_registry_provider" "test" { name = "widget" }
		resource "hcptf_registry_gpg_key" "test" { ascii_armor = %q }`, env.Sandbox.OAuthTokenID(), acctest.NewGPGKey(t)))
	cli.Destroy().OK()
	env.ExpectNothingDenied()
}
