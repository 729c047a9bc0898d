package conformance

var _ = registerGaps(gaps{
	routes: []string{
		// In the reference documentation.
		"GET /organizations/{name}/subscription",
		"POST /teams/{id}/authentication-tokens",
		// For the service's staff. go-tfe's own tests change plans with them.
		"GET /admin/feature-sets",
		"POST /admin/organizations/{name}/subscription",
	},
	amendments: []amendment{
		// Settings that go-tfe sends and reads.
		allowMembers("organizations", "attributes", "user-tokens-enabled", "max-ttl-enabled"),
	},
})
