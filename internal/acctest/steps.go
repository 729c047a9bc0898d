package acctest

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

// Test runs steps through terraform-plugin-testing, which expects an empty plan after each and
// destroys at the end. Each step's Config goes through Env.Config.
func (e *Env) Test(steps ...resource.TestStep) {
	e.T.Helper()
	must(e.T, os.Setenv("TF_ACC_TERRAFORM_PATH", CLIPath(e.T)))
	for i := range steps {
		if steps[i].Config != "" {
			steps[i].Config = e.Config(steps[i].Config)
		}
	}
	resource.UnitTest(e.T, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"hcptf": func() (tfprotov6.ProviderServer, error) { return newServer(e.Timing)(), nil },
		},
		Steps: steps,
	})
}

// OnServer is a step's check of the server's side: see API.Expect. The object is read at
// collection/ID, with the ID of the resource at address.
func (e *Env) OnServer(address, collection string, want map[string]string) resource.TestCheckFunc {
	return func(state *terraform.State) error {
		e.API.Expect(collection+"/"+state.RootModule().Resources[address].Primary.ID, want)
		return nil
	}
}

var (
	versionOnce   sync.Once
	versionBanner string
)

func banner(t testing.TB) string {
	path := CLIPath(t)
	versionOnce.Do(func() {
		output, _ := exec.Command(path, "version").Output() // A blank banner fails below.
		versionBanner = string(output)
	})
	return versionBanner
}

// IsOpenTofu reports which CLI is under test.
func IsOpenTofu(t testing.TB) bool { return strings.HasPrefix(banner(t), "OpenTofu") }

// HasTerraform reports whether the CLI under test is Terraform of at least that version.
func HasTerraform(t testing.TB, minimum string) bool {
	t.Helper()
	actual, err := version.NewVersion(regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(banner(t)))
	must(t, err)
	return !IsOpenTofu(t) && actual.GreaterThanOrEqual(version.Must(version.NewVersion(minimum)))
}

// RequireTerraform skips a test of a feature that the CLI under test lacks.
func RequireTerraform(t testing.TB, minimum string) {
	t.Helper()
	if !HasTerraform(t, minimum) {
		t.Skipf("needs Terraform %s or later", minimum)
	}
}
