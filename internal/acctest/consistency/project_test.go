package consistency

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

// ownValue reads a setting that the server reports even when it is inherited.
func ownValue(field, overwrite string) func(acctest.Object) any {
	return func(server acctest.Object) any {
		if server.At("attributes.setting-overwrites."+overwrite) != true {
			return nil
		}
		return server.At(field)
	}
}

func withTags(collection string) func(*acctest.Env, acctest.Object) acctest.Object {
	return func(env *acctest.Env, state acctest.Object) acctest.Object {
		server := env.API.Get(collection + "/" + state.ID())
		server["tags"] = env.API.Tags(collection + "/" + state.ID())
		return server
	}
}

func tagsCase(collection string) argument {
	return argument{
		A: `{ team = "a", tier = "1" }`, B: `{ team = "b", bare = "" }`, Empty: `{}`,
		Field: "tags", Also: []string{"relationships.tag-bindings", "relationships.effective-tag-bindings"},
		Drift: func(env *acctest.Env, state acctest.Object) {
			env.API.AddTag(collection+"/"+state.ID(), "added", "outside")
		},
	}
}

var _ = register(subject{
	Type: "hcptf_project",
	Setup: func(env *acctest.Env) string {
		env.Sandbox.CreateOrganization("other")
		return locals(env, "pool", "agent-pools")
	},
	Base:    map[string]string{"name": `"$N"`},
	Path:    byID("projects"),
	Observe: withTags("projects"),
	Args: map[string]argument{
		"organization":                   organizationCase,
		"name":                           {A: `"$N one"`, B: `"$N two"`, Field: "attributes.name"},
		"description":                    {A: `"première"`, B: `"second"`, Empty: `""`, Field: "attributes.description"},
		"auto_destroy_activity_duration": {A: `"2h"`, B: `"14d"`, Empty: `""`, Field: "attributes.auto-destroy-activity-duration"},
		"default_execution_mode": {
			A: `"local"`, B: `"remote"`, Group: "execution",
			Field: "attributes.default-execution-mode", Value: ownValue("attributes.default-execution-mode", "default-execution-mode"),
			Also: []string{"attributes.setting-overwrites"},
		},
		"default_agent_pool_id": {
			A: "local.pool_a", B: "local.pool_b", Empty: `""`, Group: "execution",
			Together: map[string]string{"default_execution_mode": `"agent"`},
			Field:    "relationships.default-agent-pool", Also: []string{"attributes.default-execution-mode", "attributes.setting-overwrites"},
			Drift: func(env *acctest.Env, state acctest.Object) {
				env.API.Patch("projects/"+state.ID(), "projects", `{"default-execution-mode":"local"}`)
			},
		},
		"tags":                   tagsCase("projects"),
		"ignore_additional_tags": clientSide("true", "false"),
		"deletion_policy":        clientSide(`"retain"`, `"soft"`),
		"adopt_existing":         clientSide("true", "false"),
	},
})
