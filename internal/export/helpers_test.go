package export

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// outcome is how one export ended, and what its directory then held.
type outcome struct {
	t              *testing.T
	status         int
	stdout, stderr string
	files          map[string]string
}

func tryExport(ctx context.Context, t *testing.T, env *acctest.Env, dir string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	c := command{version: "1.2.3", timing: env.Timing, stdout: &stdout, stderr: &stderr, settings: map[string]string{
		"hostname": env.Hostname, "token": env.Token, "organization": env.Organization, "ca_cert_file": env.CACertFile,
	}}
	var status int
	env.ExpectNoWrites(func() { status = c.main(ctx, append([]string{"--dir", dir}, args...)) })
	return outcome{t, status, stdout.String(), stderr.String(), readDirectory(t, dir)}
}

func exportTo(t *testing.T, env *acctest.Env, dir string, args ...string) outcome {
	t.Helper()
	result := tryExport(t.Context(), t, env, dir, args...)
	if result.status != 0 {
		t.Fatalf("export %q exited with %d:\n%s", args, result.status, result.stderr)
	}
	return result
}

func exportAnew(t *testing.T, env *acctest.Env, args ...string) outcome {
	t.Helper()
	return exportTo(t, env, t.TempDir(), args...)
}

func readDirectory(t testing.TB, dir string) map[string]string {
	t.Helper()
	entries, _ := os.ReadDir(dir) // A failed export makes none.
	files := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // A folder counts as blank.
		files[entry.Name()] = string(content)
	}
	return files
}

func collapsed(text string) string { return strings.Join(strings.Fields(text), " ") }

// has checks for passages of a file, whatever their white space.
func (o outcome) has(file string, passages ...string) {
	o.t.Helper()
	for _, passage := range passages {
		if !strings.Contains(collapsed(o.files[file]), collapsed(passage)) {
			o.t.Errorf("%s lacks %s:\n%s", file, passage, o.files[file])
		}
	}
}

// lacks checks that no file matches a regular expression.
func (o outcome) lacks(pattern string, except ...string) {
	o.t.Helper()
	for name, content := range o.files {
		if found := regexp.MustCompile(pattern).FindString(content); found != "" && !strings.Contains(strings.Join(except, " "), name) {
			o.t.Errorf("%s has %q:\n%s", name, found, content)
		}
	}
}

func (o outcome) says(passages ...string) {
	o.t.Helper()
	for _, passage := range passages {
		if !strings.Contains(o.stderr+o.stdout, passage) {
			o.t.Errorf("the export did not say %q:\n%s%s", passage, o.stderr, o.stdout)
		}
	}
}

// addresses returns what the export imports.
func (o outcome) addresses() (all []string) {
	for _, match := range importPattern.FindAllStringSubmatch(o.files[importsFile], -1) {
		all = append(all, match[1]+"."+match[2])
	}
	return all
}

func addVariable(env *acctest.Env, workspaceID string, attributes acctest.Object) string {
	if attributes["category"] == nil {
		attributes["category"] = "terraform"
	}
	return env.API.Create("workspaces/"+workspaceID+"/vars", "vars", acctest.JSON(attributes)).ID()
}

func addWorkspace(env *acctest.Env, projectID, name string) string {
	return env.API.Do("POST", env.API.In("workspaces"), acctest.JSON(acctest.Object{"data": acctest.Object{
		"type": "workspaces", "attributes": acctest.Object{"name": name},
		"relationships": acctest.Object{"project": acctest.Object{"data": acctest.Object{"type": "projects", "id": projectID}}},
	}})).ID()
}
