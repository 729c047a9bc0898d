package sandbox_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestModuleRules(t *testing.T) {
	t.Parallel()
	f := start(t, sandbox.Options{})
	f.publishNet("1.0.0", netCode)
	for attributes, text := range map[string]string{
		`"name":"NET","provider":"aws"`:                        "taken",
		`"name":"-a","provider":"aws"`:                         "Name is invalid",
		`"name":"a","provider":"AWS"`:                          "Provider is invalid",
		`"name":"a","provider":"aws","namespace":"b"`:          "cannot be set",
		`"name":"a","provider":"aws","registry-name":"public"`: "Namespace can't be blank",
	} {
		f.expect("POST", modulesPath, document("registry-modules", attributes), 422, text)
	}
	f.expect("POST", modulesPath, document("registry-modules", `"name":"a","provider":"b","registry-name":"public","namespace":"c"`), 201, "")
	f.expect("POST", modulesPath+"/public/c/a/b/versions", document("registry-module-versions", `"version":"1.0.0"`), 403, "")
	for query, count := range map[string]int{"": 2, "q=AW": 1, "filter[provider]=b": 1, "filter[organization_name]=other": 0} {
		f.expect("GET", modulesPath+"?"+query, "", 200, fmt.Sprintf(`"total-count":%d`, count))
	}
	f.expect("PATCH", netPath+"/", document("registry-modules", `"no-code":true,"test-config":{"tests-enabled":true}`), 422, "branch")
	f.expect("GET", netPath, "", 200, `"no-code":false`)
	f.expect("POST", "registry-modules/actions/delete/sandbox/a", "", 204, "")
}

func TestModuleVersions(t *testing.T) {
	t.Parallel()
	f, ctx := start(t, sandbox.Options{}), t.Context()
	api := f.api.RegistryModules
	must(api.Create(ctx, org, tfe.RegistryModuleCreateOptions{Name: new("net"), Provider: new("aws")}))
	url := must(api.CreateVersion(ctx, netID, tfe.RegistryModuleCreateVersionOptions{Version: new("1.9.0")})).Links["upload"].(string)
	check(api.UploadTarGzip(ctx, url, archive(map[string]string{"main.tf": "variable {"})))
	failed := f.moduleVersions(netID, "setup_failed 1.9.0:reg_ingress_failed")
	equal(t, "names the file", strings.Contains(failed.VersionStatuses[0].Error, "main.tf"), true)
	check(api.UploadTarGzip(ctx, url, archive(map[string]string{"./main.tf": netCode})))
	f.moduleVersions(netID, "setup_complete 1.9.0:ok")
	check(api.UploadTarGzip(ctx, url, archive(map[string]string{"main.tf": ""})))
	equal(t, "inputs", fmt.Sprint(must(api.ReadTerraformRegistryModule(ctx, netID, "1.9.0")).Root.Inputs), "[{size number  2 false}]")

	f.publishNet("1.10.0", netCode)
	f.publishNet("2.0.0-rc.1", netCode)
	_, latest := f.fetch("GET", "/api/registry/v1/modules/sandbox/net/aws", f.Token(), nil)
	equal(t, "latest", strings.Contains(latest, `"version":"1.10.0"`), true)
	f.expect("POST", netPath+"/versions", document("registry-module-versions", `"version":"1.9.0"`), 422, "taken")

	revoke := document("module-versions", `"revocation":{"status":"Revoked","message":"unsafe"}`)
	f.expect("PATCH", netPath+"/1.9.0", revoke, 422, "must be deprecated")
	deprecate := document("module-versions", `"deprecation":{"deprecated-status":"Deprecated","reason":"old"}`)
	f.expect("PATCH", netPath+"/1.9.0", deprecate, 200, "")
	f.expect("PATCH", netPath+"/1.9.0", revoke, 200, "unsafe")
	_, versions := f.fetch("GET", "/api/registry/v1/modules/sandbox/net/aws/versions", f.Token(), nil)
	equal(t, "deprecation", strings.Contains(versions, `"reason":"old"`), true)

	check(f.api.Organizations.Delete(ctx, org))
	f.expect("GET", "registry-modules/"+failed.ID, "", 404, "")
	status, _ := f.fetch("PUT", url, "", nil)
	equal(t, "upload after the deletion", status, 404)
}

func TestNoCodeModules(t *testing.T) {
	t.Parallel()
	f, ctx := start(t, sandbox.Options{}), t.Context()
	f.publishNet("1.0.0", netCode)
	api, m := f.api.RegistryNoCodeModules, f.publishNet("2.0.0", netCode)
	options := func(values ...string) []*tfe.NoCodeVariableOption {
		return []*tfe.NoCodeVariableOption{{VariableName: "size", VariableType: "number", Options: values}}
	}
	n := must(api.Create(ctx, org, tfe.RegistryNoCodeModuleCreateOptions{RegistryModule: m, VariableOptions: options("1")}))
	equal(t, "defaults", fmt.Sprint(n.Enabled, " ", n.VersionPin), "true 2.0.0")
	f.expect("GET", modulesPath+"?include=no-code-modules", "", 200, `"version-pin":"2.0.0"`)

	_, err := api.Update(ctx, n.ID, tfe.RegistryNoCodeModuleUpdateOptions{RegistryModule: m, VersionPin: "3.0.0", Enabled: new(false)})
	refused(t, err, "not a version")
	must(api.Update(ctx, n.ID, tfe.RegistryNoCodeModuleUpdateOptions{RegistryModule: m, VariableOptions: options("2", "3")}))
	f.expect("GET", "no-code-modules/"+n.ID+"?include=variable_options", "", 200, `"options":["2","3"]`)
	equal(t, "options", fmt.Sprint(must(api.ReadVariables(ctx, n.ID, "2.0.0", nil)).Items[0].Options), "[2 3]")

	check(f.api.RegistryModules.DeleteVersion(ctx, netID, "2.0.0"))
	f.expect("GET", "no-code-modules/"+n.ID, "", 200, `"enabled":true,"version-pin":"1.0.0"`)
	check(f.api.RegistryModules.DeleteVersion(ctx, netID, "1.0.0"))
	f.expect("GET", "no-code-modules/"+n.ID, "", 404, "")
}

func TestRegistryRights(t *testing.T) {
	t.Parallel()
	f, ctx := start(t, sandbox.Options{}), t.Context()
	f.publishNet("1.0.0", netCode)
	platform, key := f.publishProvider()
	teamToken := func(name string, access tfe.OrganizationAccessOptions) string {
		team := must(f.api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: &name, OrganizationAccess: &access}))
		return must(f.api.TeamTokens.Create(ctx, team.ID)).Token
	}
	for _, test := range []struct {
		name, token                       string
		installs, reads, modules, signing bool
	}{
		{"outsider", f.NewToken(sandbox.NoAccessToken), false, false, false, false},
		{"run", f.NewToken(sandbox.RunToken), true, false, false, false},
		{"member", teamToken("members", tfe.OrganizationAccessOptions{}), true, true, false, false},
		{"modules", teamToken("modules", tfe.OrganizationAccessOptions{ManageModules: new(true)}), true, true, true, false},
		{"providers", teamToken("providers", tfe.OrganizationAccessOptions{ManageProviders: new(true)}), true, true, false, true},
		{"organization", f.NewToken(sandbox.OrganizationToken), true, true, false, true},
	} {
		api := f.client(test.token)
		allowed := func(what string, err error, want bool) {
			if want != (err == nil) || err != nil && !errors.Is(err, tfe.ErrResourceNotFound) && !strings.Contains(err.Error(), "404") {
				t.Errorf("%s %s: got %v, want allowed to be %v", test.name, what, err, want)
			}
		}
		_, err := api.RegistryModules.ReadTerraformRegistryModule(ctx, netID, "1.0.0")
		allowed("installs", err, test.installs)
		_, err = api.RegistryModules.Read(ctx, netID)
		allowed("reads a module", err, test.reads)
		_, err = api.RegistryProviderPlatforms.Read(ctx, platform)
		allowed("reads a platform", err, test.reads)
		_, err = api.RegistryModules.Update(ctx, netID, tfe.RegistryModuleUpdateOptions{})
		allowed("changes a module", err, test.modules)
		_, err = api.RegistryProviders.Update(ctx, platform.RegistryProviderID, &tfe.RegistryProviderUpdateOptions{})
		allowed("changes a provider", err, test.signing)
		_, err = api.GPGKeys.Update(ctx, key, tfe.GPGKeyUpdateOptions{Namespace: org})
		allowed("changes a key", err, test.signing)
	}
}
