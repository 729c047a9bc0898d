package conformance

var _ = registerGaps(gaps{
	routes: []string{
		// The reference documentation of Terraform Enterprise has these, and go-tfe's tests call them on the service.
		"GET /admin/sentinel-versions", "POST /admin/sentinel-versions",
		"GET /admin/sentinel-versions/{id}", "DELETE /admin/sentinel-versions/{id}",
		"GET /admin/opa-versions", "POST /admin/opa-versions",
		"GET /admin/opa-versions/{id}", "DELETE /admin/opa-versions/{id}",
		// The document gives an outcome a link to its body, and no route for that link.
		"GET /task-result-outcomes/{id}/body",
	},
	amendments: []amendment{
		// The reference documentation and go-tfe send a callback's outcomes under this name, and its reply has no body.
		allowMembers("task-results", "relationships", "outcomes"),
		skipReplyBody("PATCH /task-results/{task_result_id}/callback", 200),
	},
})
