package histories

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var _ = register(area{
	name: "organization", writes: 4, cases: 2,
	themes: [][]string{{"organization"}, {"organization", "defaults"}, {"defaults", "default_pool"}},
	given: func(env *acctest.Env) map[string]string {
		env.Sandbox.CreateOrganization("settled")
		return map[string]string{}
	},
	blocks: []block{
		{name: "organization", kind: "hcptf_organization", body: `name = "founded"
			email = "admin@example.com"
			owners_team_saml_role_id = "edition-$N"`},
		{name: "founded_project", kind: "hcptf_project", body: `organization = <organization>.id
			name = "first"
			description = "edition-$N"`},
		{name: "default_pool", kind: "hcptf_agent_pool", body: `organization = "settled"
			name = "agents"`},
		{name: "defaults", kind: "hcptf_organization_default_settings", body: `organization = "settled"
			default_execution_mode = $N % 2 == 0 ? "agent" : "local"
			default_agent_pool_id = $N % 2 == 0 ? <default_pool>.id : null`},
	},
	objects: map[string]object{
		"organization": {list: "organizations", collection: "organizations", name: "founded", field: "owners-team-saml-role-id"},
		"founded_project": {
			parent: "organization", list: "organizations/*/projects", collection: "projects", name: "first", field: "description",
		},
		// The server refuses to delete the default pool.
		"default_pool": {list: "organizations/settled/agent-pools", collection: "agent-pools", undeletable: true},
		"defaults": {
			list: "organizations", name: "settled",
			// The settings count as there while they are not the defaults, and go by the organization's external ID.
			match: func(_ *world, item acctest.Object) bool {
				item["id"] = item.Text("attributes.external-id")
				return item.Text("attributes.default-execution-mode") != "remote"
			},
			remove: func(w *world, _ acctest.Object) {
				w.env.API.Patch("organizations/settled", "organizations", `{"default-execution-mode":"remote"}`)
			},
		},
	},
})
