package histories

import (
	"fmt"
	"slices"
	"strings"
)

// block is one resource of the configuration.
type block struct {
	name, kind string
	// body is HCL in which <name> is the address of another block, and $N is the block's edition.
	body string
	// after names the blocks in its depends_on. Unlike those in its body, it can do without them.
	after []string
}

const runBody = `workspace_id = <app>.id
	configuration_version_id = <code>.id
	triggers = { size = <variable>.version_id }
	revision = "$N"
	`

// blocks come after all that they depend on. A run's message tells the server's side whose revision it is.
var blocks = []block{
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

func blockNamed(name string) block {
	return blocks[slices.IndexFunc(blocks, func(b block) bool { return b.name == name })]
}

func (b block) refersTo(name string) bool { return strings.Contains(b.body, "<"+name+">") }

func (b block) editable() bool { return strings.Contains(b.body, "$N") }

func edition(n int) string { return fmt.Sprint("edition-", n) }
