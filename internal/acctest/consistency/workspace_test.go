package consistency

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func switchCase(field string, byDefault bool) argument {
	return argument{A: fmt.Sprint(!byDefault), B: fmt.Sprint(byDefault), Default: byDefault, Field: "attributes." + field}
}

func unmanagedSwitchCase(field, group string) argument {
	return argument{A: "false", B: "true", Unmanaged: true, Field: "attributes." + field, Group: group}
}

func triggerListCase(field string) argument {
	return argument{
		A: `["modules/a"]`, B: `["z", "modules/b"]`, Empty: "[]", Group: "triggers",
		Field: "attributes." + field, Also: []string{"attributes.file-triggers-enabled"},
	}
}

var repositoryFields = []string{"attributes.vcs-repo", "attributes.vcs-repo-identifier", "attributes.source"}

func repositoryCase(arg argument) argument {
	if arg.With == nil {
		arg.With = map[string]string{"vcs_repo.identifier": `"acme/a"`, "vcs_repo.oauth_token_id": "local.oauth"}
	}
	arg.Also = append(arg.Also, "attributes.file-triggers-enabled")
	return arg
}

// connectionCase switches to the other kind of connection, since each has a single valid ID.
func connectionCase(id, field, other string) argument {
	return argument{
		A: id, B: id, Required: true, Field: "attributes.vcs-repo." + field,
		With: map[string]string{"vcs_repo.identifier": `"acme/a"`},
		Drift: func(env *acctest.Env, state acctest.Object) {
			ids := map[string]string{
				"oauth-token-id": env.Sandbox.OAuthTokenID(), "github-app-installation-id": env.Sandbox.GitHubAppInstallationID(),
			}
			env.API.Patch("workspaces/"+state.ID(), "workspaces", fmt.Sprintf(`{"vcs-repo":{%q:%q}}`, other, ids[other]))
		},
	}
}

func patchWorkspace(attributes string) func(*acctest.Env, acctest.Object) {
	return func(env *acctest.Env, state acctest.Object) {
		env.API.Patch("workspaces/"+state.ID(), "workspaces", attributes)
	}
}

// sourceCase has one value, because the server takes it only at creation.
func sourceCase(field, value string) argument {
	return argument{A: value, B: value, Required: true, Field: "attributes." + field, NoDrift: "it cannot be changed"}
}

func consumersPath(state acctest.Object) string {
	return "workspaces/" + state.ID() + "/relationships/remote-state-consumers"
}

var executionFields = []string{
	"attributes.execution-mode", "attributes.setting-overwrites", "attributes.operations", "relationships.agent-pool",
}

var _ = register(subject{
	Type: "hcptf_workspace",
	Setup: func(env *acctest.Env) string {
		env.Sandbox.CreateOrganization("other")
		env.Sandbox.AddRepository("acme/a", map[string]string{"main.tf": ""})
		env.Sandbox.AddRepository("acme/b", map[string]string{"main.tf": ""})
		granting := env.API.Create(env.API.In("agent-pools"), "agent-pools", `{"name":"granting"}`).ID()
		return locals(env, "pool", "agent-pools") + locals(env, "project", "projects") + locals(env, "reader", "workspaces") + fmt.Sprintf(
			"locals {\n oauth = %q\n app = %q\n key_a = %q\n key_b = %q\n granting = %q\n}\n",
			env.Sandbox.OAuthTokenID(), env.Sandbox.GitHubAppInstallationID(), env.API.CreateSSHKey("a"), env.API.CreateSSHKey("b"), granting)
	},
	Base: map[string]string{"name": `"$N"`},
	Path: byID("workspaces"),
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		server := withTags("workspaces")(env, state)
		server["consumers"] = env.API.List(consumersPath(state) + "?show_only_configured=true")
		return server
	},
	Volatile: []string{"relationships.current-configuration-version"},
	Check: func(env *acctest.Env, change transition) {
		if url := change.After.Text("html_url"); !strings.HasSuffix(url, "/workspaces/"+change.Server.Text("attributes.name")) {
			env.T.Errorf("%s, %s: html_url is %s", change.Step, change.Instance, url)
		}
	},
	Args: map[string]argument{
		"organization":      organizationCase,
		"name":              {A: `"$N-one"`, B: `"$N-two"`, Field: "attributes.name"},
		"description":       {A: `"première"`, B: `"two\nlines $${x}"`, Empty: `""`, Field: "attributes.description"},
		"project_id":        {A: "local.project_a", B: "local.project_b", Unmanaged: true, Field: "relationships.project"},
		"terraform_version": {A: `"1.9.8"`, B: `"~> 1.11.0"`, Unmanaged: true, Field: "attributes.terraform-version"},
		"working_directory": {A: `"envs/a"`, B: `"/envs/b/"`, Empty: `""`, Field: "attributes.working-directory"},
		"ssh_key_id": {
			A: "local.key_a", B: "local.key_b", Empty: `""`, Field: "relationships.ssh-key",
			Drift: func(env *acctest.Env, state acctest.Object) {
				env.API.Patch("workspaces/"+state.ID()+"/relationships/ssh-key", "workspaces", `{"id":null}`)
			},
		},

		"auto_apply":             switchCase("auto-apply", false),
		"auto_apply_run_trigger": switchCase("auto-apply-run-trigger", false),
		"allow_destroy_plan": {
			A: "false", B: "true", Default: true, Field: "attributes.allow-destroy-plan", Also: []string{"attributes.actions"},
		},
		"speculative_enabled":           switchCase("speculative-enabled", true),
		"assessments_enabled":           switchCase("assessments-enabled", false),
		"structured_run_output_enabled": unmanagedSwitchCase("structured-run-output-enabled", ""),
		"queue_all_runs":                {A: "true", B: "false", Unmanaged: true, Field: "attributes.queue-all-runs", Alone: true},
		"file_triggers_enabled":         unmanagedSwitchCase("file-triggers-enabled", "triggers"),
		"trigger_patterns":              triggerListCase("trigger-patterns"),
		"trigger_prefixes":              triggerListCase("trigger-prefixes"),
		"global_remote_state": {
			A: "false", B: "true", Unmanaged: true, Group: "sharing",
			Field: "attributes.global-remote-state", Also: []string{"attributes.project-remote-state"},
		},
		"remote_state_consumer_ids": {
			A: "[local.reader_a]", B: "[local.reader_b]", Empty: "[]", Unmanaged: true, Field: "consumers",
			// Alone, because the server refuses a change while an earlier edit has left the state shared with all.
			Alone: true,
			Drift: func(env *acctest.Env, state acctest.Object) {
				env.API.Relate(http.MethodPost, consumersPath(state), "workspaces", env.API.CreateWorkspace("intruder"))
			},
		},
		"project_remote_state": {
			A: "false", B: "true", Unmanaged: true, Group: "sharing",
			Field: "attributes.project-remote-state", Also: []string{"attributes.global-remote-state"},
		},

		"vcs_repo": {
			A: `{ identifier = "acme/a", oauth_token_id = local.oauth }`, B: `{ identifier = "acme/b", github_app_installation_id = local.app }`,
			Field: "attributes.vcs-repo", Also: repositoryFields, Drift: patchWorkspace(`{"vcs-repo":null}`),
			Value: func(server acctest.Object) any {
				if server.At("attributes.vcs-repo") == nil {
					return nil
				}
				repo := map[string]any{"branch": server.Text("attributes.vcs-repo.branch"), "tags_regex": server.Text("attributes.vcs-repo.tags-regex")}
				for _, name := range []string{"identifier", "oauth_token_id", "github_app_installation_id", "ingress_submodules"} {
					repo[name] = server.At("attributes.vcs-repo." + strings.ReplaceAll(name, "_", "-"))
				}
				return repo
			},
		},
		"vcs_repo.identifier": repositoryCase(argument{
			A: `"acme/a"`, B: `"acme/b"`, Field: "attributes.vcs-repo.identifier", Also: repositoryFields,
		}),
		"vcs_repo.branch": repositoryCase(argument{
			A: `"main"`, B: `"release"`, Empty: `""`, Field: "attributes.vcs-repo.branch",
		}),
		"vcs_repo.ingress_submodules": repositoryCase(switchCase("vcs-repo.ingress-submodules", false)),
		"vcs_repo.tags_regex": repositoryCase(argument{
			A: `"^v"`, B: `"\\d+$"`, Empty: `""`, Field: "attributes.vcs-repo.tags-regex", Also: repositoryFields,
		}),
		"vcs_repo.oauth_token_id":             connectionCase("local.oauth", "oauth-token-id", "github-app-installation-id"),
		"vcs_repo.github_app_installation_id": connectionCase("local.app", "github-app-installation-id", "oauth-token-id"),

		"execution_mode": {
			A: `"local"`, B: `"remote"`, Group: "execution", Also: executionFields,
			Field: "attributes.execution-mode", Value: ownValue("attributes.execution-mode", "execution-mode"),
		},
		"agent_pool_id": {
			A: "local.pool_a", B: "local.pool_b", Empty: `""`, Group: "execution", Together: map[string]string{"execution_mode": `"agent"`},
			Field: "relationships.agent-pool", Also: executionFields,
			Drift: patchWorkspace(`{"setting-overwrites":{"execution-mode":false,"agent-pool":false}}`),
		},
		"grant_agent_pool_access": {
			A: "true", B: "false", With: map[string]string{"execution_mode": `"agent"`, "agent_pool_id": "local.granting"},
		},

		"auto_destroy_at": {
			A: `"2099-01-31T18:00:00Z"`, B: `"2098-06-01T00:00:00Z"`, Empty: `""`, Group: "destroy",
			Field: "attributes.auto-destroy-at", Also: []string{"attributes.inherits-project-auto-destroy", "attributes.auto-destroy-status"},
			Value: func(server acctest.Object) any {
				if server.Text("attributes.auto-destroy-activity-duration") != "" {
					return nil
				}
				return strings.Replace(server.Text("attributes.auto-destroy-at"), ".000Z", "Z", 1)
			},
		},
		"auto_destroy_activity_duration": {
			A: `"2h"`, B: `"14d"`, Empty: `""`, Group: "destroy", Field: "attributes.auto-destroy-activity-duration",
			Also: []string{"attributes.auto-destroy-at", "attributes.inherits-project-auto-destroy", "attributes.auto-destroy-status"},
		},
		"inherits_project_auto_destroy": {
			A: "true", B: "false", Unmanaged: true, Group: "destroy", Field: "attributes.inherits-project-auto-destroy",
			Also: []string{"attributes.auto-destroy-at", "attributes.auto-destroy-activity-duration", "attributes.auto-destroy-status"},
		},

		"source_name": sourceCase("source-name", `"portal"`),
		"source_url":  sourceCase("source-url", `"https://portal.example/a"`),

		"tags": func() argument {
			arg := tagsCase("workspaces")
			arg.Unmanaged = true
			return arg
		}(),
		"tag_names": {
			A: `["app"]`, B: `["env:prod", "db"]`, Empty: "[]", Unmanaged: true, Field: "attributes.tag-names",
			Drift: func(env *acctest.Env, state acctest.Object) {
				env.API.Do("POST", "workspaces/"+state.ID()+"/relationships/tags", `{"data":[{"type":"tags","attributes":{"name":"outside"}}]}`)
			},
		},
		// Alone, because it rightly keeps on the server the tags that an earlier edit stopped managing.
		"ignore_additional_tags": {A: "true", B: "false", Alone: true},
		"deletion_policy":        clientSide(`"retain"`, `"force"`),
		"adopt_existing":         clientSide("true", "false"),
	},
}, subject{
	Type: "hcptf_run_trigger",
	Setup: func(env *acctest.Env) string {
		return locals(env, "source", "workspaces") + locals(env, "target", "workspaces")
	},
	Each: `resource "hcptf_workspace" "$N" { name = "$N" }`,
	Base: map[string]string{"workspace_id": "hcptf_workspace.$N.id", "sourceable_id": "local.source_a"},
	Path: byID("run-triggers"),
	Args: map[string]argument{
		"workspace_id":   {A: "local.target_a", B: "hcptf_workspace.$N.id", Field: "relationships.workspace", Replaces: true},
		"sourceable_id":  {A: "local.source_a", B: "local.source_b", Field: "relationships.sourceable", Replaces: true, Alone: true},
		"adopt_existing": clientSide("true", "false"),
	},
})
