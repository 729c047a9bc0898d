package conformance

var _ = registerGaps(gaps{
	amendments: []amendment{
		// The reference documentation gives a client these secrets.
		allowMembers("oauth-clients", "attributes", "oauth-token-string", "private-key"),
		// One schema serves requests and replies.
		optionalInRequests("oauth-clients", "oauth-tokens"),
		// The reference documentation gives a redirect for a download.
		skipReplyBody("GET /runs/{run_id}/configuration-version/download", 302),
	},
})
