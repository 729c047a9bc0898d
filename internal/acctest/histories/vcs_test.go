package histories

import (
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(area{
	name: "vcs", writes: 6, cases: 2,
	themes: [][]string{{"connection", "connection_project"}, {"ssh_key"}, {"organization_task", "global_task"}},
	given: func(env *acctest.Env) map[string]string {
		return map[string]string{"connected_project": env.API.CreateNamed("projects", "connected"), "task_service": env.Receiver(nil)}
	},
	blocks: []block{
		{name: "connection", kind: "hcptf_oauth_client", body: `name = "main"
			service_provider = "github"
			http_url = "https://github.com"
			api_url = "https://api.github.com"
			oauth_token = "token-$N"
			key = "edition-$N"`},
		{name: "connection_project", kind: "hcptf_project_oauth_client", body: `oauth_client_id = <connection>.id
			project_id = local.connected_project`},
		{name: "ssh_key", kind: "hcptf_ssh_key", body: `name = "deploy"
			key = "edition-$N"`},
		{name: "organization_task", kind: "hcptf_organization_run_task", body: `name = "scanner"
			url = local.task_service
			description = "edition-$N"`},
		{name: "global_task", kind: "hcptf_organization_run_task_global_settings", body: `task_id = <organization_task>.id
			enforcement_level = "mandatory"
			stages = ["pre_plan"]`},
	},
	objects: map[string]object{
		"connection": {list: organization + "/oauth-clients", collection: "oauth-clients", name: "main", field: "key"},
		"connection_project": {
			list: organization + "/oauth-clients",
			match: func(w *world, client acctest.Object) bool {
				return client.Text("relationships.projects.data.0.id") == w.given["connected_project"]
			},
			remove: func(w *world, client acctest.Object) {
				w.env.API.Relate(http.MethodDelete, "oauth-clients/"+client.ID()+"/relationships/projects", "projects", w.given["connected_project"])
			},
		},
		"ssh_key":           {list: organization + "/ssh-keys", collection: "ssh-keys", warnsOfTwins: true},
		"organization_task": {list: organization + "/tasks", collection: "tasks", field: "description"},
		"global_task": {
			list: organization + "/tasks",
			match: func(_ *world, task acctest.Object) bool {
				return task.Text("attributes.global-configuration.enabled") == "true"
			},
			remove: func(w *world, task acctest.Object) {
				w.env.API.Patch("tasks/"+task.ID(), "tasks", `{"global-configuration":{"enabled":false}}`)
			},
		},
	},
})
