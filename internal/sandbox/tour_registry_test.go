package sandbox_test

import (
	"io"
	"net/http"
	"strings"

	tfe "github.com/hashicorp/go-tfe"
)

var (
	_ = registerTour((*fixture).tourModules)
	_ = registerTour((*fixture).tourConnectedModules)
	_ = registerTour((*fixture).tourProviders)
)

const (
	modulesPath = "organizations/sandbox/registry-modules"
	netPath     = modulesPath + "/private/sandbox/net/aws"
	netCode     = `
		variable "size" {
		  type    = number
		  default = 2
		}
		output "double" { value = var.size * 2 }`
)

var netID = tfe.NewPrivateRegistryModuleID(org, "net", "aws")

// fetch makes a request to any URL or absolute path of the sandbox.
func (f *fixture) fetch(method, target, token string, body io.Reader) (int, string) {
	if strings.HasPrefix(target, "/") {
		target = "https://" + f.Hostname() + target
	}
	req := must(http.NewRequestWithContext(f.t.Context(), method, target, body))
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := f.HTTPClient().Do(req)
	check(err)
	defer func() { check(resp.Body.Close()) }()
	return resp.StatusCode, string(must(io.ReadAll(resp.Body)))
}

// publishNet adds a version to sandbox/net/aws, which it creates if need be.
func (f *fixture) publishNet(version, code string) *tfe.RegistryModule {
	api, ctx := f.api.RegistryModules, f.t.Context()
	f.send("POST", modulesPath, document("registry-modules", `"name":"net","provider":"aws"`))
	v := must(api.CreateVersion(ctx, netID, tfe.RegistryModuleCreateVersionOptions{Version: &version}))
	check(api.UploadTarGzip(ctx, v.Links["upload"].(string), archive(map[string]string{"main.tf": code})))
	f.eventually("the version is published", func() bool { return must(api.ReadVersion(ctx, netID, version)).Status == "ok" })
	return must(api.Read(ctx, netID))
}

// moduleVersions waits until a module's versions and their statuses are as given.
func (f *fixture) moduleVersions(id tfe.RegistryModuleID, want string) (m *tfe.RegistryModule) {
	f.t.Helper()
	f.eventually(want, func() bool {
		m = must(f.api.RegistryModules.Read(f.t.Context(), id))
		got := []string{string(m.Status)}
		for _, v := range m.VersionStatuses {
			got = append(got, v.Version+":"+string(v.Status))
		}
		return strings.Join(got, " ") == want
	})
	return m
}

func (f *fixture) tourModules() {
	api, ctx := f.api.RegistryModules, f.t.Context()
	m := f.publishNet("1.0.0", netCode)
	must(api.Update(ctx, netID, tfe.RegistryModuleUpdateOptions{TagBindings: tags}))
	equal(f.t, "bindings", len(must(api.ListTagBindings(ctx, m.ID))), 1)
	f.get(modulesPath, "registry-modules/"+m.ID, "registry-modules/show/sandbox/net/aws")
	f.expect("PATCH", netPath+"/1.0.0", document("module-versions", `"deprecation":{"deprecated-status":"Deprecated"}`), 200, "deprecations")
	for _, path := range strings.Fields(`? /search?q=net /sandbox /sandbox/net /sandbox/net/aws /sandbox/net/aws/versions
		/sandbox/net/aws/1.0.0`) {
		_, reply := f.fetch("GET", "/api/registry/v1/modules"+path, f.Token(), nil)
		equal(f.t, path, strings.Contains(reply, `"version":"1.0.0"`), true)
	}
	f.fetch("GET", "/api/registry/v1/modules/sandbox/net/aws/download", f.Token(), nil)

	noCode := must(f.api.RegistryNoCodeModules.Create(ctx, org, tfe.RegistryNoCodeModuleCreateOptions{RegistryModule: m}))
	must(f.api.RegistryNoCodeModules.Update(ctx, noCode.ID, tfe.RegistryNoCodeModuleUpdateOptions{RegistryModule: m, Enabled: new(false)}))
	f.get("no-code-modules/"+noCode.ID, "no-code-modules/"+noCode.ID+"/versions/1.0.0/module-variables")
	check(f.api.RegistryNoCodeModules.Delete(ctx, noCode.ID))

	f.expect("POST", netPath+"/versions", document("registry-module-versions", `"version":"2.0.0"`), 201, "pending")
	check(api.DeleteVersion(ctx, netID, "2.0.0"))
	check(api.DeleteProvider(ctx, netID))
	f.publishNet("1.0.0", netCode)
	check(api.DeleteByName(ctx, netID))
	for _, suffix := range []string{"", "/aws", "/aws/1.0.0"} {
		f.publishNet("1.0.0", netCode)
		f.expect("POST", "registry-modules/actions/delete/sandbox/net"+suffix, "", 204, "")
		f.expect("GET", netPath, "", 404, "")
	}
}

func (f *fixture) connectModule(identifier string, repo tfe.RegistryModuleVCSRepoOptions) (*tfe.RegistryModule, error) {
	repo.Identifier, repo.DisplayIdentifier, repo.OAuthTokenID = &identifier, &identifier, new(f.OAuthTokenID())
	return f.api.RegistryModules.CreateWithVCSConnection(f.t.Context(), tfe.RegistryModuleCreateWithVCSConnectionOptions{VCSRepo: &repo})
}

func (f *fixture) tourConnectedModules() {
	api, ctx := f.api, f.t.Context()
	for identifier, repo := range map[string]tfe.RegistryModuleVCSRepoOptions{
		"acme/terraform-aws-net": {Branch: new("main"), OrganizationName: new(org)}, "acme/terraform-aws-tagged": {},
	} {
		f.AddRepository(identifier, map[string]string{"main.tf": netCode})
		must(f.connectModule(identifier, repo))
	}
	must(api.RegistryModules.Update(ctx, netID, tfe.RegistryModuleUpdateOptions{
		TestConfig: &tfe.RegistryModuleTestConfigOptions{TestsEnabled: new(true)},
	}))
	v := must(api.TestVariables.Create(ctx, netID, tfe.VariableCreateOptions{Key: new("REGION"), Category: new(tfe.CategoryEnv)}))
	must(api.TestVariables.Update(ctx, netID, v.ID, tfe.VariableUpdateOptions{Value: new("north")}))
	equal(f.t, "value", must(api.TestVariables.Read(ctx, netID, v.ID)).Value, "north")
	equal(f.t, "count", must(api.TestVariables.List(ctx, netID, nil)).TotalCount, 1)
	check(api.TestVariables.Delete(ctx, netID, v.ID))
}

func (f *fixture) tourProviders() {
	api, ctx := f.api, f.t.Context()
	platform, key := f.publishProvider()
	version, id := platform.RegistryProviderVersionID, platform.RegistryProviderID
	p := must(api.RegistryProviders.Update(ctx, id, &tfe.RegistryProviderUpdateOptions{TagBindings: tags}))
	must(api.RegistryProviders.Read(ctx, id, nil))
	f.get("organizations/sandbox/registry-providers", "registry-providers/"+p.ID, "registry-providers/"+p.ID+"/tag-bindings")
	must(api.RegistryProviderVersions.List(ctx, id, nil))
	equal(f.t, "signed", must(api.RegistryProviderVersions.Read(ctx, version)).ShasumsSigUploaded, true)
	must(api.RegistryProviderPlatforms.List(ctx, version, nil))
	equal(f.t, "uploaded", must(api.RegistryProviderPlatforms.Read(ctx, platform)).ProviderBinaryUploaded, true)
	for _, path := range []string{"versions", "1.0.0/download/" + platform.OS + "/" + platform.Arch} {
		f.fetch("GET", "/api/registry/v1/providers/sandbox/widget/"+path, f.Token(), nil)
	}
	must(api.GPGKeys.ListPrivate(ctx, tfe.GPGKeyListOptions{Namespaces: []string{org}}))
	must(api.GPGKeys.Read(ctx, key))
	must(api.GPGKeys.Update(ctx, key, tfe.GPGKeyUpdateOptions{Namespace: org}))
	check(api.GPGKeys.Delete(ctx, key))
	check(api.RegistryProviderPlatforms.Delete(ctx, platform))
	check(api.RegistryProviderVersions.Delete(ctx, version))
	check(api.RegistryProviders.Delete(ctx, id))
}
