package otf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const noRoute = ` at [^{]*{ [A-Z]+ \S+ answered 404 Not Found: 404 page not found\. This server does not offer`

func TestLackingFeaturesAreNamed(t *testing.T) {
	env := newOTF(t)
	id, other := env.API.CreateWorkspace("app"), env.API.CreateWorkspace("other")
	var config strings.Builder
	var patterns []string
	add := func(typeName, arguments, pattern string) {
		fmt.Fprintf(&config, "resource %q \"case%d\" {\n%s\n}\n", typeName, len(patterns), arguments)
		patterns = append(patterns, pattern)
	}
	dropped := func(typeName, argument, value string) {
		add(typeName, fmt.Sprintf("name = %q\n%s = %s", argument, argument, value), "did not keep "+argument+" ")
	}
	dropped("hcptf_workspace", "project_id", `"prj-1"`)
	dropped("hcptf_workspace", "tags", `{ team = "a" }`)
	dropped("hcptf_workspace", "assessments_enabled", "true")
	dropped("hcptf_workspace", "auto_destroy_at", `"2099-01-01T00:00:00Z"`)
	dropped("hcptf_workspace", "auto_destroy_activity_duration", `"3d"`)
	dropped("hcptf_workspace", "project_remote_state", "true")
	dropped("hcptf_workspace", "file_triggers_enabled", "true")
	dropped("hcptf_agent_pool", "excluded_workspace_ids", fmt.Sprintf("[%q]", id))
	dropped("hcptf_variable_set", "priority", "true")
	add("hcptf_workspace", "name = \"version\"\nterraform_version = \"~> 1.9\"", `terraform_version is "latest" or an exact version`)
	add("hcptf_project", `name = "apps"`, `create project "apps"`+noRoute)
	add("hcptf_remote_state_consumer", fmt.Sprintf("workspace_id = %q\nconsumer_id = %q", id, other), "state to "+other+noRoute)

	cli := env.CLI().Write(config.String())
	cli.TryApply().Fails(patterns...)

	// Whatever was made all the same is in state, and goes with it.
	cli.Destroy().OK()
	acctest.Equal(t, "workspaces left", len(env.API.List(env.API.In("workspaces"))), 2)
	acctest.Equal(t, "pools left", len(env.API.List(env.API.In("agent-pools"))), 0)
}

func TestFilterThatCannotMatchIsRefused(t *testing.T) {
	env := newOTF(t)
	env.API.CreateWorkspace("app")
	env.CLI().Write(`
data "hcptf_workspaces" "by_project" { project_id = "prj-1" }
data "hcptf_workspaces" "by_tags" { tags = { team = "a" } }`).Plan().Fails("no projects", "no key/value tags")
}
