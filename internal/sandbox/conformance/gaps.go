package conformance

// The document is a beta. This file lists where it is incomplete, or contradicts the API's
// reference documentation or what go-tfe sends to the real service.

// undocumentedRoutes are in the reference documentation or used by the CLI, but absent from the document.
var undocumentedRoutes = []string{
	"GET /ping",
	"GET /organizations/{name}/entitlement-set",
	"GET /organizations/{name}/capacity",
	"GET /organizations/{name}/runs/queue",
	"GET /runs/{id}/apply",
	"GET /runs/{id}/run-events",
	"POST /runs/{id}/actions/discard",
	"POST /runs/{id}/actions/cancel",
	"POST /runs/{id}/actions/force-cancel",
	"POST /runs/{id}/actions/force-execute",
	"GET /workspaces/{id}/tag-bindings",
	"PATCH /workspaces/{id}/tag-bindings",
	"GET /projects/{id}/tag-bindings",
	"PATCH /projects/{id}/tag-bindings",
}

// undocumentedParameters are missing from some of the routes that take them. Where a route declares one, its value is checked.
var undocumentedParameters = []string{
	"page[number]", "page[size]", "include", "q",
	"search[tags]", "search[exclude-tags]", "search[basic]",
	"filter[tagged][][key]", "filter[tagged][][value]",
	"filter[status_group]", "filter[workspace_names]", "filter[agent_pool_names]",
	// go-tfe leaks this field's name into the query whenever it filters by tag.
	"TagBindings",
}

var amendments = []amendment{
	// Fields that the reference documentation describes and the schemas lack.
	allowMembers("workspaces", "attributes", "agent-pool-id"),
	allowMembers("workspaces", "relationships", "tags", "tag-bindings", "effective-tag-bindings"),
	allowMembers("projects", "attributes", "default-agent-pool-id"),
	allowMembers("projects", "relationships", "effective-tag-bindings"),
	allowMembers("state-version-outputs", "attributes", "value"),

	// One schema serves requests and replies, so it demands in a request what only a reply must have.
	optionalInRequests("projects", "agent-pools", "run-triggers", "runs", "configuration-versions", "vars",
		"teams", "notification-configurations", "team-workspaces", "team-projects", "tasks", "workspace-tasks"),

	// A status that the reference documentation lists. No source lists them all.
	allowValue("runs", "post_plan_awaiting_decision", "attributes", "status"),
	// go-tfe creates agent tokens under this type.
	allowValue("authentication-tokens", "agent-tokens", "type"),
	// The service takes an include with hyphens or underscores, and the document picks one spelling.
	allowIncludeSpellings,

	// The reference documentation and go-tfe assign an SSH key with a workspace object, and remove tags by name.
	skipRequestBody("PATCH /workspaces/{workspace_id}/relationships/ssh-key"),
	skipRequestBody("DELETE /workspaces/{workspace_id}/relationships/tags"),

	// The reference documentation gives other statuses: 201 for a new pool, and a redirect for a download.
	aliasStatus("POST /organizations/{organization_name}/agent-pools", 200, 201),
	skipReplyBody("GET /configuration-versions/{configuration_version_id}/download", 302),
	// Accepted actions have no body, where the document has a JSON null.
	skipReplyBody("POST /runs/{run_id}/actions/apply", 202),
	skipReplyBody("POST /configuration-versions/{configuration_version_id}/actions/archive", 202),
	// The document forgets this reply's "data" envelope.
	skipReplyBody("GET /configuration-versions/{configuration_version_id}/ingress-attributes", 200),
}

// gaps are those of one domain, which lists them in a file of its own.
type gaps struct {
	routes, parameters []string
	amendments         []amendment
}

func registerGaps(g gaps) bool {
	undocumentedRoutes = append(undocumentedRoutes, g.routes...)
	undocumentedParameters = append(undocumentedParameters, g.parameters...)
	amendments = append(amendments, g.amendments...)
	return true
}
