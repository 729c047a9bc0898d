package api_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func expectRegistryError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile("(?s)"+pattern).MatchString(err.Error()) {
		t.Errorf("got %v, want an error that matches %q", err, pattern)
	}
}

func TestRegistryModuleIsDeletedForItsProviderAlone(t *testing.T) {
	env := acctest.NewSandbox(t)
	ctx, modules := t.Context(), env.Client().RegistryModules()
	add := func(registry, namespace, provider string) api.RegistryEntry {
		made, err := modules.Create(ctx, moduleAddress(registry, namespace, "vpc", provider), moduleDefaults, "")
		acctest.Must(t, err)
		return made.RegistryEntry
	}
	expectLeft := func(want int) {
		t.Helper()
		acctest.Equal(t, "the modules left", len(env.API.List(env.API.In("registry-modules"))), want)
	}
	own, public := add("private", "sandbox", "aws"), add("public", "acme", "aws")
	add("private", "sandbox", "google")
	sibling := add("public", "acme", "google")
	acctest.Must(t, modules.Delete(ctx, own))
	expectLeft(3)

	// This is the server of the documentation, which deletes a public module only by name.
	restore := env.Sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Path: "/public/acme/vpc/", Status: http.StatusNotFound})
	expectRegistryError(t, modules.Delete(ctx, public), "^the server refused.*the one for google with it")
	expectLeft(3)
	restore()
	acctest.Must(t, modules.Delete(ctx, sibling))
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodDelete, Path: "/public/acme/vpc/", Status: http.StatusNotFound})
	acctest.Must(t, modules.Delete(ctx, public))
	expectLeft(1)
}

func TestRegistryModuleLeavesItsSuccessorAlone(t *testing.T) {
	env := acctest.NewSandbox(t)
	old := api.RegistryEntry{ID: env.API.PublishModule("vpc", "1.0.0"), RegistryAddress: ownModule("vpc")}
	env.API.Delete(env.API.RegistryModulePath("vpc"))
	env.API.PublishModule("vpc", "1.0.0")

	env.ExpectNoWrites(func() {
		acctest.Equal(t, "gone", api.IsGone(failure(env.Client().RegistryModules().Refresh(t.Context(), old))), true)
		_, err := env.Client().RegistryModules().Update(t.Context(), old, api.ModuleSettings{}, moduleDefaults)
		expectRegistryError(t, err, "now belongs")
		acctest.Must(t, env.Client().RegistryModules().Delete(t.Context(), old))
	})
}

func TestRegistryModuleOnAServerThatDropsTestsAndIsSlow(t *testing.T) {
	env := acctest.NewSandbox(t)
	path := env.API.RegistryModulePath("vpc")
	env.Sandbox.AddRepository("acme/vpc", map[string]string{"main.tf": ""})
	dropTests := func(*http.Request) {
		env.API.Patch(path, "registry-modules", `{"test-config":{"tests-enabled":false}}`)
	}
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/vcs$", AfterCommit: true, Drop: true, Times: 1, Hook: dropTests})
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodGet, Path: "/vpc/aws$", Status: http.StatusNotFound, Skip: 1, Times: 2})

	acctest.Must(t, failure(env.Client().RegistryModules().Create(t.Context(), ownModule("vpc"), api.ModuleSettings{
		Repository: &api.ModuleRepository{Identifier: "acme/vpc", OAuthTokenID: env.Sandbox.OAuthTokenID(), Branch: "main"},
		Tests:      api.ModuleTests{Enabled: true, ExecutionMode: "remote"},
	}, "")))
	env.API.Expect(path, map[string]string{"attributes.test-config.tests-enabled": "true"})
}

func TestRegistryLookupsShareTheList(t *testing.T) {
	env := acctest.NewSandbox(t)
	for n := range 30 {
		env.API.Create(env.API.In("registry-modules"), "registry-modules", fmt.Sprintf(`{"name":"Module-%d","provider":"aws"}`, n))
	}
	client := env.Client()
	for n := range 30 {
		acctest.Must(t, failure(client.RegistryModules().Find(t.Context(), ownModule(fmt.Sprint("module-", n)))))
	}
	acctest.Equal(t, "the reads", env.Count(http.MethodGet, "^/api/v2/"), 1)
}

func TestNoCodeModuleSaysWhyItIsRefused(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Timing.Settle = env.Timing.Backoff
	moduleID := env.API.PublishModule("vpc", "1.0.0")
	create := func(organization, pin string) error {
		return failure(env.Client().NoCodeModules().Create(t.Context(),
			api.NoCodeModule{Organization: organization, ModuleID: moduleID, VersionPin: pin}))
	}
	expectRegistryError(t, create("sandbox", "9.9.9"), "Check version_pin.*usable versions are: 1.0.0")
	expectRegistryError(t, create("other", ""), `is in the organization "sandbox"`)

	env.Sandbox.AddRepository("acme/terraform-aws-vpc", map[string]string{"main.tf": "variable {"})
	env.API.Create(env.API.RegistryModulePath("vpc")+"/versions", "registry-module-versions", `{"version":"2.0.0"}`)
	env.Timing.Settle = 0
	expectRegistryError(t, create("sandbox", "2.0.0"), "could not publish version 2.0.0")

	env.Sandbox.SetPlan("sandbox", "Free")
	expectRegistryError(t, create("sandbox", ""), "does not include no-code modules")

	env.Token = env.API.Create(env.API.In("authentication-token"), "authentication-token", "{}").Text("attributes.token")
	expectRegistryError(t, failure(env.Client().RegistryModules().Create(t.Context(), ownModule("new"), moduleDefaults, "")),
		"An organization token cannot change registry modules")
}

func TestGPGKeysSurviveLostRepliesAndShareTheirList(t *testing.T) {
	env := acctest.NewSandbox(t)
	var ids []string
	for range 3 {
		text := acctest.NewGPGKey(t)
		ring, err := openpgp.ReadArmoredKeyRing(strings.NewReader(text))
		acctest.Must(t, err)
		env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/gpg-keys$", AfterCommit: true, Drop: true, Times: 1})
		made, err := env.Client().GPGKeys().Create(t.Context(), "sandbox", ring[0].PrimaryKey.KeyIdString(), text)
		acctest.Must(t, err)
		ids = append(ids, made.KeyID)
	}
	env.Sandbox.ResetRequests()
	keys := env.Client().GPGKeys()
	for _, id := range ids {
		acctest.Must(t, failure(keys.Refresh(t.Context(), "sandbox", id)))
	}
	acctest.Equal(t, "the reads", env.Count(http.MethodGet, "^/api/"), 1)

	restore := env.Sandbox.Inject(sandbox.Fault{Path: "/gpg-keys", Status: http.StatusNotFound})
	expectRegistryError(t, failure(env.Client().GPGKeys().Refresh(t.Context(), "sandbox", ids[0])), "not taken as deleted")
	restore()
	for range 2 {
		acctest.Must(t, env.Client().GPGKeys().Delete(t.Context(), "sandbox", ids[0]))
	}
	acctest.Equal(t, "gone", api.IsGone(failure(env.Client().GPGKeys().Refresh(t.Context(), "sandbox", ids[0]))), true)
}
