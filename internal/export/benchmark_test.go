//go:build linux

package export

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// refusalCounter counts the 429s in the sandbox's log.
type refusalCounter struct{ atomic.Int64 }

func (c *refusalCounter) Write(line []byte) (int, error) {
	c.Add(int64(strings.Count(string(line), " 429")))
	return len(line), nil
}

// serial lets a benchmark use the harness of the tests.
type serial struct{ *testing.B }

func (serial) Parallel() {}

// BenchmarkExport runs the real binary against workspaces with five variables each, at the service's rate limit.
func BenchmarkExport(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "terraform-provider-hcptf")
	if output, err := exec.Command("go", "build", "-o", binary, "../..").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	for _, size := range []int{33, 3000} {
		for name, types := range map[string]string{"every-type": usualTypes, "two-types": "workspace,variable"} {
			b.Run(fmt.Sprintf("%d/%s", size, name), func(b *testing.B) { measure(b, binary, size, types) })
		}
	}
}

func measure(b *testing.B, binary string, size int, types string) {
	var refusals refusalCounter
	env := acctest.NewSandbox(serial{b}, func(o *sandbox.Options) { o.Record, o.Log, o.Messages = false, true, &refusals })
	var projectID string
	for i := range size {
		if i%100 == 0 {
			projectID = env.API.CreateNamed("projects", fmt.Sprint("project-", i/100))
		}
		id := addWorkspace(env, projectID, fmt.Sprintf("workspace-%04d", i))
		for j := range 5 {
			addVariable(env, id, acctest.Object{"key": fmt.Sprint("key", j), "value": fmt.Sprint("value-", i, "-", j)})
		}
	}
	// With a team, its access has to be looked for.
	env.API.CreateNamed("teams", "developers")
	env.Sandbox.SetPace(sandbox.Pace{Rate: 30})
	time.Sleep(2 * time.Second) // The filling has used up the present window.

	for b.Loop() {
		dir, before := b.TempDir(), env.Sandbox.RequestCount()
		refusals.Store(0)
		cmd := exec.Command(binary, "export", "--dir", dir, "--type", types)
		cmd.Env = append(os.Environ(), env.Sandbox.Env()...)
		var output strings.Builder
		cmd.Stdout, cmd.Stderr = &output, &output
		acctest.Must(b, cmd.Start())
		peak := peakMiB(cmd.Process.Pid)
		if err := cmd.Wait(); err != nil {
			b.Fatalf("%v\n%s", err, &output)
		}
		files := slices.Collect(maps.Values(readDirectory(b, dir)))
		imports := acctest.ReadFile(b, filepath.Join(dir, importsFile))
		b.ReportMetric(float64(strings.Count(imports, "import {")), "objects")
		b.ReportMetric(float64(strings.Count(strings.Join(files, ""), "\n")), "lines")
		b.ReportMetric(float64(strings.Count(imports, "\n")), "import-lines")
		b.ReportMetric(float64(env.Sandbox.RequestCount()-before), "requests")
		b.ReportMetric(float64(refusals.Load()), "429s")
		b.ReportMetric(peak, "peak-MiB")
		b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
	}
}

var peakPattern = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// peakMiB watches a process until it ends. Its resource usage would not do: that counts the memory of the process that started it.
func peakMiB(pid int) (peak float64) {
	for ; ; time.Sleep(5 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // One that has ended has no such line.
		match := peakPattern.FindSubmatch(status)
		if match == nil {
			return peak
		}
		kiB, _ := strconv.ParseFloat(string(match[1]), 64)
		peak = kiB / 1024
	}
}
