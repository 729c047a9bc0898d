package acctest

import (
	"fmt"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// GPGKeysPath is the collection of the registry's keys, which is outside /api/v2.
const GPGKeysPath = "/api/registry/private/v2/gpg-keys"

// NewGPGKey returns the public half of a throwaway RSA key, which is short so that it is quick to make.
func NewGPGKey(t T) string {
	t.Helper()
	var text strings.Builder
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	key, err := openpgp.NewEntity("Publisher", "", "publisher@example.com", &packet.Config{RSABits: 1024})
	must(err)
	block, err := armor.Encode(&text, openpgp.PublicKeyType, nil)
	must(err)
	must(key.Serialize(block))
	must(block.Close())
	return text.String() + "\n"
}

// RegistryModulePath is where the organization's own module for aws is.
func (a *API) RegistryModulePath(name string) string {
	return a.In("registry-modules/private/" + a.env.Organization + "/" + name + "/aws")
}

// PublishModule publishes versions of a module for aws from a new repository, and returns the module's ID. It needs the sandbox.
func (a *API) PublishModule(name, firstVersion string, laterVersions ...string) string {
	a.env.T.Helper()
	repository := "acme/terraform-aws-" + name
	a.env.Sandbox.AddRepository(repository, map[string]string{"main.tf": `variable "size" {}`})
	id := a.Create(a.In("registry-modules/vcs"), "registry-modules", fmt.Sprintf(
		`{"initial-version":%q,"vcs-repo":{"identifier":%q,"oauth-token-id":%q,"branch":"main"}}`,
		firstVersion, repository, a.List(a.In("oauth-tokens"))[0].ID())).ID()
	for _, version := range laterVersions {
		a.Create(a.RegistryModulePath(name)+"/versions", "registry-module-versions", fmt.Sprintf(`{"version":%q}`, version))
	}
	a.AwaitModuleVersions(name, 1+len(laterVersions))
	return id
}

// AwaitModuleVersions waits until the organization's module for aws has that many usable versions.
func (a *API) AwaitModuleVersions(name string, count int) {
	a.env.T.Helper()
	Eventually(a.env.T, fmt.Sprint(name, " has ", count, " versions"), func() bool {
		return strings.Count(a.Get(a.RegistryModulePath(name)).Text("attributes.version-statuses"), `"ok"`) == count
	})
}
