package export

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func writeFile(t *testing.T, dir, name, content string) {
	t.Helper()
	acctest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
}

func TestAnEarlierExportIsReplacedOnlyWhenAsked(t *testing.T) {
	env := acctest.NewSandbox(t)
	old := env.API.CreateNamed("projects", "old")
	dir := filepath.Join(t.TempDir(), "new", "folder")
	exportTo(t, env, dir)
	writeFile(t, dir, "backend.tf", "# Mine.\n")
	before := readDirectory(t, dir)

	env.API.Delete("projects/" + old)
	env.Sandbox.ResetRequests()
	refused := tryExport(t.Context(), t, env, dir)
	refused.says("holds an earlier export", "--overwrite")
	expectSame(t, "after a refusal", refused.files, before)
	acctest.Equal(t, "requests before the refusal", len(env.Requests()), 0)

	replaced := exportTo(t, env, dir, "--overwrite")
	replaced.says("the next plan destroys them: hcptf_project.old.")
	want := exportAnew(t, env).files
	want["backend.tf"] = "# Mine.\n"
	expectSame(t, "after --overwrite", replaced.files, want)
}

func TestOtherFilesAreNeverReplaced(t *testing.T) {
	env := acctest.NewSandbox(t)
	for _, name := range []string{"versions.tf", "Teams.TF", "organization.tofu"} {
		dir := t.TempDir()
		writeFile(t, dir, name, "# Mine.\n")
		result := tryExport(t.Context(), t, env, dir, "--overwrite")
		result.says(name + " is in the way")
		expectSame(t, "the directory", result.files, map[string]string{name: "# Mine.\n"})
		tryExport(t.Context(), t, env, filepath.Join(dir, name)).says("cannot export to")
	}
}

func TestAFailureOrAnInterruptChangesNoFile(t *testing.T) {
	env := acctest.NewSandbox(t)
	dir := t.TempDir()
	before := exportTo(t, env, dir).files
	env.API.CreateWorkspace("app")

	for _, path := range []string{"/run-triggers$", `/workspaces/ws-\w+$`} {
		remove := env.Sandbox.Inject(sandbox.Fault{Path: path, Status: http.StatusUnauthorized})
		failed := tryExport(t.Context(), t, env, dir, "--overwrite")
		failed.says(`"app"`, "401", "Nothing was written")
		acctest.Equal(t, "the status", failed.status, 1)
		expectSame(t, "after a failure", failed.files, before)
		remove()
	}

	ctx, interrupt := context.WithCancel(t.Context())
	env.Sandbox.Inject(sandbox.Fault{Path: `/workspaces/ws-\w+$`, Hang: true, Hook: func(*http.Request) { interrupt() }})
	interrupted := tryExport(ctx, t, env, dir, "--overwrite")
	interrupted.says("interrupted. Nothing was written")
	expectSame(t, "after an interrupt", interrupted.files, before)

	files, fresh := fileSet{}, filepath.Join(dir, "fresh")
	files.add("a.tf", "")
	if write(ctx, fresh, false, files) == nil {
		t.Error("files were written after an interrupt")
	}
	expectSame(t, "after an interrupt while writing", readDirectory(t, dir), before)
}

func TestMovesAreUndoneWhenOneFails(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "old", "1")
	writeFile(t, dir, "new", "2")
	in := func(from, to string) move { return move{filepath.Join(dir, from), filepath.Join(dir, to)} }
	if isUndone, err := moveAll([]move{in("old", "kept"), in("new", "old"), in("missing", "other")}); err == nil || !isUndone {
		t.Errorf("got %v and %v, want an error and everything undone", isUndone, err)
	}
	expectSame(t, "the directory", readDirectory(t, dir), map[string]string{"old": "1", "new": "2"})
}
