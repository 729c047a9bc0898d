//go:build unix

package collector_test

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/collector"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestSIGTERMStopsItCleanlyInTheMiddleOfAPoll(t *testing.T) {
	// The harness clears these variables on start, so they reach the child under another name.
	if settings := os.Getenv("COLLECTOR_SETTINGS"); settings != "" {
		for setting := range strings.SplitSeq(settings, "\n") {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
		}
		acctest.Equal(t, "the exit status",
			collector.Main(t.Context(), "test", []string{"--agent-pool=pool", "--listen=127.0.0.1:0"}, os.Stderr), 0)
		return
	}

	env := acctest.NewSandbox(t)
	env.NewPool("pool")
	env.Sandbox.Inject(sandbox.Fault{Path: runList, Hang: true})
	e := &endpoint{t: t}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "COLLECTOR_SETTINGS="+strings.Join(env.Sandbox.Env(), "\n"))
	child.Stdout, child.Stderr = e, e
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	acctest.Eventually(t, "a poll hangs", func() bool { return env.Count(http.MethodGet, runList) > 0 })
	acctest.Equal(t, "the health", e.health(), http.StatusServiceUnavailable)

	if err := child.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := child.Wait(); err != nil || strings.Contains(e.log.String(), "ERROR") {
		t.Errorf("it ended with %v, and logged:\n%s", err, &e.log)
	}
}
