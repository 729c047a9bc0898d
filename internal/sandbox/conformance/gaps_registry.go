package conformance

const (
	registryModules   = "/organizations/{org}/registry-modules"
	registryModule    = registryModules + "/{registry}/{namespace}/{name}/{provider}"
	registryProviders = "/organizations/{org}/registry-providers"
	registryProvider  = registryProviders + "/{registry}/{namespace}/{name}"
	providerVersion   = registryProvider + "/versions/{version}"
	testVariables     = "/organizations/{org}/tests/registry-modules/private/{namespace}/{name}/{provider}/vars"
)

var _ = registerGaps(gaps{
	// Of the registry, the document has only the read and the update of a module.
	routes: []string{
		"GET " + registryModules, "POST " + registryModules, "POST " + registryModules + "/vcs",
		"DELETE " + registryModules + "/{registry}/{namespace}/{name}", "DELETE " + registryModule,
		"POST " + registryModule + "/versions", "GET " + registryModule + "/version",
		"PATCH " + registryModule + "/{version}", "DELETE " + registryModule + "/{version}",
		"GET /registry-modules/{id}", "GET /registry-modules/{id}/tag-bindings",

		"POST /registry-modules", "GET /registry-modules/show/{org}/{name}/{provider}",
		"POST /registry-modules/{org}/{name}/{provider}/versions", "POST /registry-modules/actions/delete/{org}/{name}",
		"POST /registry-modules/actions/delete/{org}/{name}/{provider}",
		"POST /registry-modules/actions/delete/{org}/{name}/{provider}/{version}",

		"GET " + testVariables, "POST " + testVariables,
		"GET " + testVariables + "/{id}", "PATCH " + testVariables + "/{id}", "DELETE " + testVariables + "/{id}",

		"POST /organizations/{org}/no-code-modules", "GET /no-code-modules/{id}", "PATCH /no-code-modules/{id}",
		"DELETE /no-code-modules/{id}", "GET /no-code-modules/{id}/versions/{version}/module-variables",

		"GET " + registryProviders, "POST " + registryProviders,
		"GET " + registryProvider, "PATCH " + registryProvider, "DELETE " + registryProvider,
		"GET /registry-providers/{id}", "GET /registry-providers/{id}/tag-bindings",
		"GET " + registryProvider + "/versions", "POST " + registryProvider + "/versions", "GET " + providerVersion, "DELETE " + providerVersion,
		"GET " + providerVersion + "/platforms", "POST " + providerVersion + "/platforms",
		"GET " + providerVersion + "/platforms/{os}/{arch}", "DELETE " + providerVersion + "/platforms/{os}/{arch}",
	},
	amendments: []amendment{
		// go-tfe sends this relationship with every update.
		allowMembers("registry-modules", "relationships", "tag-bindings"),
	},
})
