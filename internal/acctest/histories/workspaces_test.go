package histories

import (
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var workspaceArea = register(area{
	name: "workspaces", blocks: workspaceBlocks, objects: workspaceObjects, writes: 21, cases: 12,
	themes: [][]string{
		{"run"}, {"run", "second_run"}, {"module"}, {"module", "stack"},
		{"run", "teardown"}, {"run", "variable", "set_variable", "code"}, {"app", "stack", "project"},
		{"grant", "notification", "trigger"}, {"set", "set_variable", "attachment"}, {"pool", "token"},
	},
	given: func(env *acctest.Env) map[string]string {
		return map[string]string{
			"team": env.API.CreateNamed("teams", "developers"), "upstream": env.API.CreateWorkspace("upstream"), "receiver": env.Receiver(nil),
		}
	},
})

const runBody = `workspace_id = <app>.id
	configuration_version_id = <code>.id
	triggers = { size = <variable>.version_id }
	revision = "$N"
	`

// A run's message tells the server's side whose revision it is.
var workspaceBlocks = []block{
	{name: "project", kind: "hcptf_project", body: `name = "platform"
		description = "edition-$N"`},
	{name: "app", kind: "hcptf_workspace", body: `name = "app"
		project_id = <project>.id
		description = "edition-$N"`},
	{name: "stack", kind: "hcptf_workspace", body: `name = "stack"
		project_id = <project>.id
		description = "edition-$N"`},
	{name: "variable", kind: "hcptf_variable", body: `workspace_id = <app>.id
		category = "terraform"
		key = "size"
		value = "edition-$N"`},
	{name: "grant", kind: "hcptf_team_access", body: `workspace_id = <app>.id
		team_id = local.team
		access = element(["` + strings.Join(accessLevels, `", "`) + `"], $N)`},
	{name: "set", kind: "hcptf_variable_set", body: `name = "shared"
		description = "edition-$N"`},
	{name: "set_variable", kind: "hcptf_variable", body: `variable_set_id = <set>.id
		category = "env"
		key = "REGION"
		value = "edition-$N"`},
	{name: "attachment", kind: "hcptf_workspace_variable_set", body: `workspace_id = <app>.id
		variable_set_id = <set>.id`},
	{name: "notification", kind: "hcptf_notification_configuration", body: `workspace_id = <app>.id
		name = "failures"
		destination_type = "generic"
		url = "${local.receiver}/edition-$N"`},
	{name: "trigger", kind: "hcptf_run_trigger", body: `workspace_id = <app>.id
		sourceable_id = local.upstream`},
	{name: "pool", kind: "hcptf_agent_pool", body: `name = "agents"`},
	{name: "token", kind: "hcptf_agent_token", body: `agent_pool_id = <pool>.id
		description = "east"
		revision = "$N"`},
	{name: "code", kind: "hcptf_configuration_version", body: `workspace_id = <app>.id
		files = { "main.tf" = "# edition-$N" }`},
	{name: "teardown", kind: "hcptf_teardown", body: `workspace_id = <app>.id`,
		after: []string{"variable", "set_variable", "attachment", "code"}},
	{name: "run", kind: "hcptf_run", body: runBody + `message = "run $N"`,
		after: []string{"set_variable", "attachment", "teardown"}},
	{name: "second_run", kind: "hcptf_run", body: runBody + `message = "second_run $N"`,
		after: []string{"set_variable", "attachment", "teardown", "run"}},
	{name: "module", kind: "hcptf_module", body: `workspace_id = <stack>.id
		source = "acme/network/cloud"
		inputs = { size = "edition-$N" }
		deletion_policy = "destroy"
		message = "module $N"`},
}

var accessLevels = []string{"read", "plan", "write", "admin"}

var (
	workspaces = []string{"app", "stack"}
	// records are the blocks that start runs in each workspace, and destroyers those whose deletion empties it.
	records    = map[string][]string{"app": {"run", "second_run"}, "stack": {"module"}}
	destroyers = map[string]string{"app": "teardown", "stack": "module"}
)

var workspaceObjects = map[string]object{
	// The server refuses to delete a project that holds workspaces.
	"project": {list: organization + "/projects", collection: "projects", name: "platform", field: "description", undeletable: true},
	"app":     {list: organization + "/workspaces", collection: "workspaces", name: "app", field: "description"},
	"stack":   {list: organization + "/workspaces", collection: "workspaces", name: "stack", field: "description"},
	"set":     {list: organization + "/varsets", collection: "varsets", field: "description"},
	"pool":    {list: organization + "/agent-pools", collection: "agent-pools"},

	"variable":     {parent: "app", list: "workspaces/*/vars", collection: "workspaces/*/vars", field: "value"},
	"set_variable": {parent: "set", list: "varsets/*/relationships/vars", collection: "varsets/*/relationships/vars", field: "value"},
	"attachment": {parent: "app", list: "workspaces/*/varsets", remove: func(w *world, set acctest.Object) {
		w.env.API.Relate(http.MethodDelete, "varsets/"+set.ID()+"/relationships/workspaces", "workspaces", w.idOf("app"))
	}},
	"token": {parent: "pool", list: "agent-pools/*/authentication-tokens", collection: "authentication-tokens", warnsOfTwins: true},

	"grant": {
		parent: "app", list: "team-workspaces?filter[workspace][id]=*", collection: "team-workspaces", field: "access",
		value: func(_ *world, n int) string { return accessLevels[n%len(accessLevels)] },
	},
	"trigger": {parent: "app", list: "workspaces/*/run-triggers?filter[run-trigger][type]=inbound", collection: "run-triggers"},
	"notification": {
		parent: "app", list: "workspaces/*/notification-configurations", collection: "notification-configurations", field: "url",
		value: func(w *world, n int) string { return w.given["receiver"] + "/" + edition(n) },
	},
}
