package conformance

var _ = registerGaps(gaps{
	// HCP Terraform has kept the global settings of run tasks here since after the document was written.
	routes: []string{
		"GET /organizations/{name}/task-configs/for-owner", "POST /organizations/{name}/task-configs", "PATCH /task-configs/{id}",
	},
})
