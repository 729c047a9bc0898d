package consistency

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(subject{
	Type: "hcptf_configuration_version",
	Setup: func(env *acctest.Env) string {
		dir := env.T.TempDir()
		acctest.WriteFiles(env.T, dir, map[string]string{"a/main.tf": "# a", "b/main.tf": "# b"})
		return locals(env, "workspace", "workspaces") + fmt.Sprintf("locals {\n  code = %q\n}\n", dir) +
			`data "hcptf_source" "a" { source_dir = "${local.code}/a" }`
	},
	Base:        map[string]string{"workspace_id": "local.workspace_a", "files": `{ "main.tf" = "# $N" }`},
	Undeletable: "the API cannot delete a configuration version",
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		for _, version := range env.API.List("workspaces/" + state.Text("workspace_id") + "/configuration-versions") {
			if version.ID() == state.ID() {
				version["workspace"] = state["workspace_id"]
				return version
			}
		}
		return nil
	},
	Check: func(env *acctest.Env, change transition) {
		acctest.Equal(env.T, change.Step+": the status", change.Server.Text("attributes.status"), "uploaded")
		acctest.Equal(env.T, change.Step+": runs", len(env.API.List("workspaces/"+change.After.Text("workspace_id")+"/runs")), 0)
		same := func(name string) bool { return change.Before.Text(name) == change.After.Text(name) }
		acctest.Equal(env.T, change.Step+": an unchanged hash", same("content_hash"), same("files") && same("source_dir"))
	},
	Args: map[string]argument{
		"workspace_id": {A: "local.workspace_a", B: "local.workspace_b", Field: "workspace", Replaces: true},
		"source_dir":   {A: `"${local.code}/a"`, B: `"${local.code}/b"`, With: map[string]string{"files": ""}, Required: true, Replaces: true},
		"files":        {A: `{ "main.tf" = "# a" }`, B: `{ "main.tf" = "# b", "é/x.tf" = "" }`, Required: true, Replaces: true},
		"follow_symlinks": {
			A: "false", B: "true", With: map[string]string{"files": "", "source_dir": `"${local.code}/a"`}, Replaces: true,
		},
		// Only one hash fits the files, so the second value is another way to write it.
		"expected_hash": {A: "data.hcptf_source.a.content_hash", B: "lower(data.hcptf_source.a.content_hash)", With: map[string]string{
			"files": `{ "main.tf" = "# a" }`,
		}},
		"speculative": {A: "false", B: "true", Default: false, Field: "attributes.speculative", Replaces: true},
		"revision":    {A: `"1"`, B: `"2"`, Empty: `""`, Replaces: true},
	},
})
