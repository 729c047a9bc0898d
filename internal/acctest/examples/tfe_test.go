package examples_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestAModuleForTFEPassesItsTestsInTheSandbox(t *testing.T) {
	binary := os.Getenv("TFE_PROVIDER")
	if binary == "" {
		t.Skip("set TFE_PROVIDER to the path of a hashicorp/tfe binary")
	}
	cli, dir := acctest.CLIPath(t), t.TempDir()
	acctest.Must(t, os.CopyFS(dir, os.DirFS(root+"/tested-with-tfe")))
	settings := filepath.Join(t.TempDir(), "cli.tfrc")
	acctest.Must(t, os.WriteFile(settings,
		fmt.Appendf(nil, "provider_installation {\n  dev_overrides {\n    \"hashicorp/tfe\" = %q\n  }\n}\n", filepath.Dir(binary)), 0o600))
	t.Setenv("TF_CLI_CONFIG_FILE", settings)
	t.Setenv("CHECKPOINT_DISABLE", "1")

	var output, log strings.Builder
	status := sandbox.Main(t.Context(), []string{"--cli", cli, "--repo", "*", "--log", "--", cli, "-chdir=" + dir, "test", "-no-color"},
		&output, &log)
	if status != 0 || !strings.Contains(output.String(), "2 passed, 0 failed") || strings.Contains(log.String(), "not emulated") {
		t.Fatalf("the status was %d:\n%s\n%s", status, &output, &log)
	}
	for _, collection := range []string{"workspaces", "teams", "policy-sets"} {
		if !strings.Contains(log.String(), "POST /api/v2/organizations/sandbox/"+collection+" 20") {
			t.Errorf("the server created no %s:\n%s", collection, &log)
		}
	}
}
