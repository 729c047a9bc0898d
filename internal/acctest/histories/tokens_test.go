package histories

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

// A kill can leave a token that nobody holds, which only force_regenerate may end.
const apiTokenBody = `revision = "$N"
	force_regenerate = true
	`

var _ = register(area{
	name: "tokens", writes: 5, cases: 2,
	themes: [][]string{{"team_token"}, {"legacy_token"}, {"organization_token"}, {"project_notification", "team_notification"}},
	given: func(env *acctest.Env) map[string]string {
		return map[string]string{
			"team": env.API.CreateNamed("teams", "developers"), "project": env.API.CreateNamed("projects", "apps"), "receiver": env.Receiver(nil),
		}
	},
	blocks: []block{
		{name: "team_token", kind: "hcptf_team_token", body: apiTokenBody + `team_id = local.team
			description = "deploy"`},
		{name: "legacy_token", kind: "hcptf_team_token", body: apiTokenBody + `team_id = local.team`},
		{name: "organization_token", kind: "hcptf_organization_token", body: apiTokenBody},
		{name: "project_notification", kind: "hcptf_project_notification_configuration", body: `project_id = local.project
			name = "failures"
			destination_type = "generic"
			url = "${local.receiver}/edition-$N"`},
		{name: "team_notification", kind: "hcptf_team_notification_configuration", body: `team_id = local.team
			name = "requests"
			destination_type = "generic"
			url = "${local.receiver}/edition-$N"`},
	},
	objects: map[string]object{
		"team_token":           teamTokenDescribed("deploy"),
		"legacy_token":         teamTokenDescribed(""),
		"organization_token":   {list: organization + "/authentication-token", sole: true, collection: "authentication-tokens"},
		"project_notification": notificationNamed("failures", "projects/{project}"),
		"team_notification":    notificationNamed("requests", "teams/{team}"),
	},
})

func teamTokenDescribed(description string) object {
	return object{
		list: organization + "/team-tokens", collection: "authentication-tokens",
		match: func(_ *world, token acctest.Object) bool { return token.Text("attributes.description") == description },
	}
}

func notificationNamed(name, owner string) object {
	return object{
		list: owner + "/notification-configurations", collection: "notification-configurations", name: name, field: "url",
		value: func(w *world, n int) string { return w.given["receiver"] + "/" + edition(n) },
	}
}
