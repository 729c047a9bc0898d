package conformance

import "github.com/getkin/kin-openapi/openapi3"

var _ = registerGaps(gaps{
	routes: []string{
		// In the reference documentation.
		"GET /organizations/{name}/tags", "DELETE /organizations/{name}/tags", "POST /tags/{id}/relationships/workspaces",
		"GET /organizations/{name}/reserved-tag-keys", "POST /organizations/{name}/reserved-tag-keys",
		"PATCH /reserved-tags/{id}", "DELETE /reserved-tags/{id}",
		"GET /vars", "POST /vars", "PATCH /vars/{id}", "DELETE /vars/{id}",
		"POST /queries", "GET /queries/{id}", "GET /workspaces/{id}/queries", "POST /queries/{id}/actions/cancel",
		// Called by go-tfe.
		"PATCH /reserved-tag-keys/{id}", "DELETE /reserved-tag-keys/{id}",
		"GET /run-events/{id}", "GET /cost-estimates/{id}/output", "POST /queries/{id}/actions/force-cancel",
	},
	amendments: []amendment{
		// The reference documentation and go-tfe both have this time.
		onSchema("runs", []string{"attributes", "status-timestamps"}, func(s *openapi3.Schema) {
			s.Properties["plan-queueable-at"] = s.Properties["plan-queued-at"]
		}),
		// go-tfe decodes the comments of a real run, which it could not under any other type.
		allowValue("workspace-comments-identifier", "comments", "type"),
		// The reference documentation has a redirect.
		skipReplyBody("GET /plan-exports/{id}/download", 302),
	},
})
