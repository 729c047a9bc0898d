package configuration_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const (
	sourceAddress = "data.hcptf_source.test"
	expectSource  = "expected_hash = " + sourceAddress + ".content_hash\n"
)

func source(arguments string) string {
	return fmt.Sprintf("data \"hcptf_source\" \"test\" {\n  %s\n}\n", arguments)
}

// lastUpload returns the files and links of the last archive that the server received, as a JSON list.
func lastUpload(env *acctest.Env) string {
	env.T.Helper()
	var body []byte
	for _, request := range env.Requests() {
		if request.Method == http.MethodPut {
			body = request.Body
		}
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(body))
	acctest.Must(env.T, err)
	var names []string
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return acctest.JSON(names)
		}
		acctest.Must(env.T, err)
		if header.Typeflag != tar.TypeDir {
			names = append(names, header.Name)
		}
	}
}

func TestSavedPlanRefusesCodeThatWasEditedSince(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	cli := env.CLI()
	editAfterPlan := func(arguments, action string, versions int) {
		t.Helper()
		cli.Write(source(inFolder(cli)) + version(workspace, inFolder(cli)+expectSource+arguments))
		reviewed := fmt.Sprint("# reviewed ", versions)
		cli.WriteFile("code/main.tf", reviewed)
		cli.Plan("-out=saved").OK().Planned(map[string]string{address: action})
		cli.WriteFile("code/main.tf", "# edited")
		env.ExpectNoWrites(func() {
			refused := cli.Run("apply", "-json", "saved").
				Fails("The code is not what was expected", "expected_hash =", "nothing was uploaded")
			acctest.Equal(t, "an inconsistent plan", strings.Contains(refused.Output, "inconsistent"), false)
		})
		acctest.Equal(t, "versions", len(env.API.List("workspaces/"+workspace+"/configuration-versions")), versions)

		cli.WriteFile("code/main.tf", reviewed)
		cli.Plan("-out=saved").OK()
		cli.Run("apply", "saved").OK()
		acctest.Equal(t, "the hash", cli.Attribute(address, "content_hash"), cli.Attribute(sourceAddress, "content_hash"))
	}
	editAfterPlan("", "create", 0)
	editAfterPlan("", "replace", 1)
	// With a revision, the check is left to the upload.
	editAfterPlan("revision = 1\nlifecycle { create_before_destroy = true }", "replace", 2)
	cli.Write(version(workspace, inFolder(cli)+"revision = 1")).ExpectEmptyPlan()
}

func TestWrongHashIsRefusedAtPlanTime(t *testing.T) {
	env := acctest.NewSandbox(t)
	const files = "workspace_id = \"ws-1\"\nfiles = { a = \"\" }\n"
	env.ExpectInvalid(typeName, map[string]string{
		files + `expected_hash = ""`:     "must be a content_hash",
		files + `follow_symlinks = true`: "applies only to source_dir",
	})
	env.ExpectInvalid(typeName, map[string]string{files + `expected_hash = sha256("other")`: "not what was expected"})
	env.CLI().Write(source(`source_dir = "absent"`)).Plan().Fails(`Cannot read the folder "absent"`, "depends_on")
}

func TestFollowSymlinksUploadsWhatSourceShows(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	cli := env.CLI()
	acctest.WriteFiles(t, cli.Dir, map[string]string{
		"code/main.tf": "", "code/a.log": "", "code/.terraformignore": "*.log", "common/shared.tf": "",
	})
	acctest.Must(t, os.Symlink("../common/shared.tf", filepath.Join(cli.Dir, "code/shared.tf")))
	cli.Write(source(inFolder(cli))).Plan().Fails(`link "shared.tf"`, "follow_symlinks = true")
	acctest.Equal(t, "requests", len(env.Requests()), 0)

	following := inFolder(cli) + "follow_symlinks = true\n"
	cli.Apply(source(following) + version(workspace, following+expectSource))
	acctest.Equal(t, "the upload", lastUpload(env), `[".terraformignore","main.tf","shared.tf"]`)
	acctest.Equal(t, "paths", cli.Attribute(sourceAddress, "paths"), lastUpload(env))
	cli.WriteFile("common/shared.tf", "# edited")
	cli.Plan().OK().Planned(map[string]string{address: "replace"})
}

func TestStateWithoutFollowSymlinksPlansNothing(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.WriteFile("code/main.tf", "")
	cli.Write(version(env.API.CreateWorkspace("app"), inFolder(cli))).TryApply().OK()
	state := cli.ReadFile("terraform.tfstate")
	older := regexp.MustCompile(`"(follow_symlinks|expected_hash)": ?\w+,`).ReplaceAllString(state, "")
	acctest.Equal(t, "the argument in the older state", strings.Contains(older, "follow_symlinks"), false)
	cli.WriteFile("terraform.tfstate", older)
	cli.Plan("-refresh=false", "-detailed-exitcode").OK()
	cli.ExpectEmptyPlan()
}
