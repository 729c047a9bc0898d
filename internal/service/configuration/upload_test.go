package configuration_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestWhatTheCLIWritesIntoTheFolderStaysOut(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	cli := env.ProcessCLI()
	cli.Environment = append(cli.Environment, "TF_DATA_DIR=data")
	cli.WriteFile(".terraformignore", "*\n!**")
	const here = "source_dir = path.module\n"
	cli.Write(source(here) + version(workspace, here+expectSource))

	cli.Plan("-out=notes.txt").OK()
	cli.WriteFile("review.json", cli.Run("show", "-json", "notes.txt").OK().Raw)
	cli.Run("apply", "notes.txt").OK()
	acctest.Equal(t, "the upload", lastUpload(env), `[".terraform.lock.hcl",".terraformignore","main.tf"]`)

	cli.WriteFile("backup", cli.Run("state", "pull").OK().Raw)
	cli.WriteFile("shown", cli.Run("show", "-json").OK().Raw)
	cli.Plan("-out=another").OK().Planned(nil).Says(`"backup" \(state\), "review.json" \(a plan or state as JSON\), "shown"`)
	if acctest.IsOpenTofu(t) {
		cli.Environment = append(cli.Environment, `TF_ENCRYPTION=
			key_provider "pbkdf2" "test" {
				passphrase = "sixteen characters"
				iterations = 200000
			}
			method "aes_gcm" "test" { keys = key_provider.pbkdf2.test }
			plan { method = method.aes_gcm.test }`)
		cli.Plan("-out=encrypted").OK()
	}
	cli.ExpectEmptyPlan()
	acctest.Equal(t, "versions", len(env.API.List("workspaces/"+workspace+"/configuration-versions")), 1)
}

func TestCodeWithoutTheWorkingDirectoryIsNotUploaded(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	env.API.Patch("workspaces/"+workspace, "workspaces", `{"working-directory":"envs/prod"}`)
	cli := env.CLI()
	cli.WriteFile("code/envs/prod/main.tf", "")
	cli.WriteFile("code/.terraformignore", `keys\prod`)
	env.ExpectNoWrites(func() {
		cli.Write(version(workspace, fmt.Sprintf("source_dir = %q", filepath.Join(cli.Dir, "code/envs/prod")))).TryApply().
			Fails(`source_dir = `, `no files in the workspace's working_directory, "envs/prod"`)
		cli.Write(version(workspace, `files = { "main.tf" = "" }`)).TryApply().Fails(`files = `, "no files in the workspace's")
	})
	cli.Write(version(workspace, inFolder(cli))).TryApply().OK().Says(`Line 1 of .terraformignore, keys\\prod, has a backslash`)
	acctest.Equal(t, "the upload", lastUpload(env), `[".terraformignore","envs/prod/main.tf"]`)
}
