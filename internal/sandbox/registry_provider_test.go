package sandbox_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var signer = sync.OnceValue(func() *openpgp.Entity { return must(openpgp.NewEntity("Publisher", "", "publisher@sandbox.test", nil)) })

func armored(kind string, serialize func(io.Writer) error) string {
	var text strings.Builder
	w := must(armor.Encode(&text, kind, nil))
	check(serialize(w))
	check(w.Close())
	return text.String()
}

func (f *fixture) addKey(text string) (*tfe.GPGKey, error) {
	return f.api.GPGKeys.Create(f.t.Context(), tfe.PrivateRegistry, tfe.GPGKeyCreateOptions{Namespace: org, AsciiArmor: text})
}

// publishProvider releases a signed package of sandbox/widget, which installs but does not run.
func (f *fixture) publishProvider() (tfe.RegistryProviderPlatformID, tfe.GPGKeyID) {
	api, ctx := f.api, f.t.Context()
	var binary, signature bytes.Buffer
	files := zip.NewWriter(&binary)
	must(files.Create("terraform-provider-widget_v1.0.0"))
	check(files.Close())
	sum, filename := fmt.Sprintf("%x", sha256.Sum256(binary.Bytes())), "terraform-provider-widget.zip"
	sums := sum + "  " + filename + "\n"
	check(openpgp.DetachSign(&signature, signer(), strings.NewReader(sums), nil))

	key := must(f.addKey(armored(openpgp.PublicKeyType, signer().Serialize)))
	id := tfe.RegistryProviderPlatformID{OS: runtime.GOOS, Arch: runtime.GOARCH}
	id.OrganizationName, id.RegistryName, id.Namespace, id.Name, id.Version = org, tfe.PrivateRegistry, org, "widget", "1.0.0"
	must(api.RegistryProviders.Create(ctx, org, tfe.RegistryProviderCreateOptions{Name: id.Name, Namespace: org, RegistryName: "private"}))
	v := must(api.RegistryProviderVersions.Create(ctx, id.RegistryProviderID, tfe.RegistryProviderVersionCreateOptions{
		Version: id.Version, KeyID: key.KeyID, Protocols: []string{"6.0"},
	}))
	p := must(api.RegistryProviderPlatforms.Create(ctx, id.RegistryProviderVersionID, tfe.RegistryProviderPlatformCreateOptions{
		OS: id.OS, Arch: id.Arch, Shasum: sum, Filename: filename,
	}))
	f.fetch("PUT", must(v.ShasumsUploadURL()), "", strings.NewReader(sums))
	f.fetch("PUT", must(v.ShasumsSigUploadURL()), "", &signature)
	f.fetch("PUT", p.Links["provider-binary-upload"].(string), "", &binary)
	return id, tfe.GPGKeyID{RegistryName: tfe.PrivateRegistry, Namespace: org, KeyID: key.KeyID}
}

func TestProviderRules(t *testing.T) {
	t.Parallel()
	f := start(t, sandbox.Options{})
	const path, kind = "organizations/sandbox/registry-providers", "registry-providers"
	const versions = path + "/private/sandbox/widget/versions"
	f.expect("GET", path, "", 200, `"total-pages":0`)
	f.expect("POST", path, document(kind, `"name":"a","namespace":"b"`), 422, `registry-name"}},{`)
	f.expect("POST", path, document(kind, `"name":"a","namespace":"b","registry-name":"private"`), 422, "organization's name")
	f.expect("POST", path, document(kind, `"name":"a","namespace":"b","registry-name":"public"`), 201, "")
	f.expect("POST", path, document(kind, `"name":"A","namespace":"b","registry-name":"public"`), 422, "taken")
	f.expect("POST", path+"/public/b/a/versions", document("registry-provider-versions", `"version":"1.0.0","key-id":"k"`), 403, "")

	f.publishProvider()
	f.expect("GET", path+"?filter[registry_name]=private&include=registry-provider-versions", "", 200, "shasums-download")
	for attributes, text := range map[string]string{
		`"version":"1.0.0"`: "taken", `"version":"2"`: "Version is invalid", `"version":"2.0.0","protocols":["7.0"]`: "Protocols",
	} {
		f.expect("POST", versions, document("registry-provider-versions", `"key-id":"k",`+attributes), 422, text)
	}
	f.expect("POST", versions, document("registry-provider-versions", `"key-id":"k","version":"2.0.0"`), 201, "")
	_, listed := f.fetch("GET", "/api/registry/v1/providers/sandbox/widget/versions", f.Token(), nil)
	equal(t, "an incomplete version is offered", strings.Contains(listed, "2.0.0"), false)
	_, read := f.fetch("GET", "/api/v2/"+versions+"/2.0.0", f.NewToken(sandbox.PlanToken), nil)
	equal(t, "a reader can upload", strings.Contains(read, "_archivist"), false)
}

func TestGPGKeys(t *testing.T) {
	t.Parallel()
	f, ctx := start(t, sandbox.Options{}), t.Context()
	public := armored(openpgp.PublicKeyType, signer().Serialize)
	key := must(f.addKey(public))
	equal(t, "key ID", key.KeyID, signer().PrimaryKey.KeyIdString())

	curve := must(openpgp.NewEntity("Other", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA}))
	secret := armored(openpgp.PrivateKeyType, func(w io.Writer) error { return curve.SerializePrivate(w, nil) })
	for text, reason := range map[string]string{
		public: "taken", "text": "public GPG key", secret: "public GPG key", armored(openpgp.PublicKeyType, curve.Serialize): "RSA",
	} {
		_, err := f.addKey(text)
		refused(t, err, reason)
	}

	id := tfe.GPGKeyID{RegistryName: tfe.PrivateRegistry, Namespace: org, KeyID: key.KeyID}
	_, err := f.api.GPGKeys.Update(ctx, id, tfe.GPGKeyUpdateOptions{Namespace: "other"})
	equal(t, "unknown namespace", err, tfe.ErrNamespaceNotAuthorized)
	f.CreateOrganization("other")
	equal(t, "moved", must(f.api.GPGKeys.Update(ctx, id, tfe.GPGKeyUpdateOptions{Namespace: "other"})).Namespace, "other")
	equal(t, "left behind", must(f.api.GPGKeys.ListPrivate(ctx, tfe.GPGKeyListOptions{Namespaces: []string{org}})).TotalCount, 0)
}
