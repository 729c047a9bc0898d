package migrate_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate"
)

const key = "resource \"tfe_ssh_key\" \"a\" {\n  name = \"a\"\n}\n"

func expectContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestWithoutWriteItPrintsADiff(t *testing.T) {
	t.Parallel()
	before := files{"main.tf": key + "\nresource \"tfe_stack\" \"a\" {}\n"}
	dir := before.write(t)
	result := run(t, dir)
	expectSame(t, "the files", read(t, dir), before)
	expectSame(t, "the exit status", result.status, 1)
	expectContains(t, result.stdout, "--- main.tf\n+++ main.tf\n", "-resource \"tfe_ssh_key\"", "+resource \"hcptf_ssh_key\"",
		"--- /dev/null\n+++ moved_from_tfe.tf\n")
	expectContains(t, result.stderr, "main.tf:5: tfe_stack.a stays on hashicorp/tfe")
}

func TestAFileThatDoesNotParseStopsItBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"z/broken.tf":         "locals {\n  secret = = \"hunter2\"\n}\n",
		"tests/a.tftest.hcl":  "run \"a\" {\n  secret \"hunter2\" = 1\n}\n",
		"z/generated.tf.json": "{\n  \"secret\" \"hunter2\"\n}\n",
	} {
		before := files{"main.tf": key, name: content}
		after, result := migrated(t, before)
		expectSame(t, "the files", after, before)
		expectSame(t, "the exit status", result.status, 2)
		expectContains(t, result.stderr, filepath.FromSlash(name)+":2: ")
		if strings.Contains(result.stderr, "hunter2") {
			t.Errorf("the error shows the file's content: %s", result.stderr)
		}
	}
}

func TestUntouchedLinesOfAnUnformattedFileStay(t *testing.T) {
	t.Parallel()
	after, _ := migrated(t, files{"main.tf": "resource   tfe_team   a {\n\tname=\"a\"   \n\tvisibility   = \"secret\"\n" +
		"\torganization_access {\n\t\tread_workspaces=true\n\t}\n}\n\n\n\nlocals {   a=tfe_team.a.id }"})
	expectSame(t, "the file", after["main.tf"], "resource   \"hcptf_team\"   a {\n\tname=\"a\"   \n\tvisibility   = \"secret\"\n"+
		"\torganization_access = {\n\t\tread_workspaces=true\n\t}\n}\n\n\n\nlocals {   a=hcptf_team.a.id }")
}

func TestLocalModulesOutsideTheFolderAreFollowed(t *testing.T) {
	t.Parallel()
	dir := files{"live/main.tf": `module "a" { source = "../common" }`, "common/main.tf": key, "other/main.tf": key}.write(t)
	run(t, filepath.Join(dir, "live"), "--write")
	after := read(t, dir)
	expectContains(t, after["common/main.tf"], "hcptf_ssh_key")
	expectSame(t, "the module that nothing calls", after["other/main.tf"], key)
}

func TestLinksAndPermissionsStay(t *testing.T) {
	t.Parallel()
	dir := files{"a/main.tf": key, "b/main.tf": key, "a/provider.tf": "provider \"tfe\" {}\n"}.write(t)
	must(t, os.Chmod(filepath.Join(dir, "a/main.tf"), 0o600))
	if err := os.Symlink("../a/provider.tf", filepath.Join(dir, "b/provider.tf")); err != nil {
		t.Skip(err)
	}

	must(t, os.WriteFile(filepath.Join(dir, "b/stack.tf"), []byte(`resource "tfe_stack" "a" {}`), 0o644))
	before := read(t, dir)
	expectContains(t, run(t, dir, "--write").stderr, "are one file")
	expectSame(t, "the files", read(t, dir), before)

	must(t, os.Remove(filepath.Join(dir, "b/stack.tf")))
	expectSame(t, "the exit status", run(t, dir, "--write").status, 0)
	expectSame(t, "the shared file", read(t, dir)["b/provider.tf"], "provider \"hcptf\" {}\n")
	_, err := os.Readlink(filepath.Join(dir, "b/provider.tf"))
	must(t, err)
	info, err := os.Stat(filepath.Join(dir, "a/main.tf"))
	must(t, err)
	expectSame(t, "the permissions", info.Mode().Perm(), 0o600)
}

func TestTFEIsDroppedOnceTheMovesAreDeleted(t *testing.T) {
	t.Parallel()
	after, _ := migrated(t, files{"main.tf": `terraform {
  required_providers {
    tfe = { source = "hashicorp/tfe" }
  }
}

provider "tfe" {
  hostname = "tfe.example.com"
}

resource "tfe_project" "a" { name = "a" }

resource "tfe_project_settings" "a" { project_id = tfe_project.a.id }
`})
	expectContains(t, after["main.tf"], `provider "tfe"`, `"hashicorp/tfe"`)
	delete(after, "moved_from_tfe.tf")
	after, _ = migrated(t, after)
	if rest := strings.ReplaceAll(after["main.tf"], "tfe.example.com", ""); strings.Contains(rest, "tfe") {
		t.Errorf("hashicorp/tfe is still named:\n%s", after["main.tf"])
	}
	expectContains(t, after["main.tf"], "provider \"hcptf\" {\n  hostname = \"tfe.example.com\"\n}")
}

func TestBadArgumentsSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	dir := files{"main.tf": key, "empty/README": ""}.write(t)
	for argument, want := range map[string]string{
		"--wirte":                     "flag provided but not defined: -wirte",
		filepath.Join(dir, "main.tf"): "is not a folder",
		filepath.Join(dir, "empty"):   "there are no .tf files",
		filepath.Join(dir, "absent"):  "absent",
	} {
		var output bytes.Buffer
		expectSame(t, "the exit status", migrate.Main(t.Context(), "dev", []string{argument}, &output, &output), 2)
		expectContains(t, output.String(), want)
	}
}
