//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const variablesEach = 5

type contender struct{ name, source, binary string }

// floor is as many terraform_data resources in the same graph: the CLI's own cost.
var floor = contender{name: "none (`terraform_data`)"}

// fleet is a sandbox and a working directory with one block for each object.
type fleet struct {
	contender
	cli, dir string
	size     int
	server   *sandbox.Server
}

func newFleet(s settings, c contender, size int) (*fleet, error) {
	dir, err := os.MkdirTemp(s.dir, "")
	if err != nil {
		return nil, err
	}
	server, err := sandbox.Start(sandbox.Options{CLI: s.cli, Rate: 1_000_000})
	if err != nil {
		return nil, err
	}
	f := &fleet{contender: c, cli: s.cli, dir: dir, size: size, server: server}
	if err := f.install(); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *fleet) close() { _ = f.server.Close() }

// install puts this program in a mirror in the provider's place; see runMetered.
func (f *fleet) install() error {
	mirror := filepath.Join(f.dir, "mirror")
	config := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror)
	if err := os.WriteFile(filepath.Join(f.dir, "cli.tfrc"), []byte(config), 0o600); err != nil || f.contender == floor {
		return err
	}
	folder := filepath.Join(mirror, f.source, "0.0.1", runtime.GOOS+"_"+runtime.GOARCH)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return os.Symlink(self, filepath.Join(folder, "terraform-provider-"+f.name+"_v0.0.1"))
}

func workspaceName(number int) string { return fmt.Sprintf("fleet%05d", number) }

func (f *fleet) configure(size int) error {
	var text strings.Builder
	workspace := "resource \"terraform_data\" \"%[1]s\" {\n  input = %[1]q\n}\n"
	variable := "resource \"terraform_data\" \"%[1]s_%[2]d\" {\n  input = \"${terraform_data.%[1]s.id}-%[2]d\"\n}\n"
	if f.contender != floor {
		fmt.Fprintf(&text, "terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n", f.name, f.source)
		workspace = "resource \"" + f.name + "_workspace\" \"%[1]s\" {\n  name = %[1]q\n}\n"
		variable = "resource \"" + f.name + "_variable\" \"%[1]s_%[2]d\" {\n  workspace_id = " + f.name + "_workspace.%[1]s.id\n" +
			"  category = \"terraform\"\n  key = \"key%[2]d\"\n  value = \"value%[2]d\"\n}\n"
	}
	for number := range size {
		fmt.Fprintf(&text, workspace, workspaceName(number))
		for index := range variablesEach {
			fmt.Fprintf(&text, variable, workspaceName(number), index)
		}
	}
	if err := os.WriteFile(filepath.Join(f.dir, "main.tf"), []byte(text.String()), 0o600); err != nil {
		return err
	}
	return f.command("init")
}

func (f *fleet) command(args ...string) error {
	cmd := exec.Command(f.cli, append(args, "-no-color", "-input=false")...)
	cmd.Dir = f.dir
	binary, err := filepath.Abs(f.binary)
	if err != nil {
		return err
	}
	cmd.Env = slices.Concat(os.Environ(), f.server.Env(), []string{
		"CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=" + filepath.Join(f.dir, "cli.tfrc"),
		meteredVariable + "=" + binary, usageVariable + "=" + f.usageFile(),
	})
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s with %s: %w\n%s", args[0], f.name, err, output[max(0, len(output)-3000):])
	}
	return nil
}

func (f *fleet) usageFile() string { return filepath.Join(f.dir, "usage") }

type measurement struct {
	elapsed  time.Duration
	requests int
	usage
}

// report prints the run of median time. Long runs are not repeated.
func (f *fleet) report(work string, repeats int, args ...string) error {
	var runs []measurement
	for len(runs) < repeats && (len(runs) == 0 || runs[0].elapsed < 30*time.Second) {
		_ = os.Remove(f.usageFile()) // There is none before the first run.
		requests, started := f.server.RequestCount(), time.Now()
		if err := f.command(args...); err != nil {
			return err
		}
		runs = append(runs, measurement{time.Since(started), f.server.RequestCount() - requests, readUsage(f.usageFile())})
	}
	slices.SortFunc(runs, func(a, b measurement) int { return cmp.Compare(a.elapsed, b.elapsed) })
	median := runs[len(runs)/2]
	cost := "| |"
	if f.contender != floor {
		cost = fmt.Sprintf("%d | %.1f s | %d MiB", median.requests, median.cpu.Seconds(), median.peakBytes>>20)
	}
	fmt.Printf("| %s | %d | %s | %.1f s | %s |\n", work, f.size, f.name, median.elapsed.Seconds(), cost)
	return nil
}
