//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// servicePace is HCP Terraform's documented rate, with a guess at its delays.
var servicePace = sandbox.Pace{Rate: 30, Latency: 50 * time.Millisecond, ItemLatency: time.Millisecond}

type contender struct{ name, source, binary string }

// floor stands for a graph of terraform_data resources, which needs no provider.
var floor = contender{name: "none (`terraform_data`)"}

// prefix is what the contender's resource types begin with.
func (c contender) prefix() string { return path.Base(c.source) }

// site is a contender's own sandbox and working directory.
type site struct {
	contender
	cli, dir string
	server   *sandbox.Server
	// env is added to the environment of each command.
	env []string
}

// newSite starts a sandbox that answers at full speed, for setting up. Call SetPace on it before measuring.
func newSite(s settings, c contender, options sandbox.Options) (*site, error) {
	dir, err := os.MkdirTemp(s.dir, "")
	if err != nil {
		return nil, err
	}
	options.CLI, options.Rate = s.cli, cmp.Or(options.Rate, 1_000_000)
	server, err := sandbox.Start(options)
	if err != nil {
		return nil, err
	}
	at := &site{contender: c, cli: s.cli, dir: dir, server: server}
	if err := at.install(); err != nil {
		at.close()
		return nil, err
	}
	return at, nil
}

func (at *site) close() { _ = at.server.Close() }

func (at *site) file(name string) string { return filepath.Join(at.dir, name) }

func (at *site) write(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(at.file(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(at.file(name), []byte(content), 0o600)
}

// install puts this program in a mirror in the provider's place; see runMetered.
func (at *site) install() error {
	config := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", at.file("mirror"))
	if err := at.write("cli.tfrc", config); err != nil || at.contender == floor {
		return err
	}
	folder := filepath.Join(at.file("mirror"), at.source, "0.0.1", runtime.GOOS+"_"+runtime.GOARCH)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return os.Symlink(self, filepath.Join(folder, "terraform-provider-"+at.prefix()+"_v0.0.1"))
}

// configure writes the root module, with the contender's required_providers block, and initializes it.
func (at *site) configure(blocks string) error {
	if at.contender != floor {
		blocks = fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n", at.prefix(), at.source) + blocks
	}
	if err := at.write("main.tf", blocks); err != nil {
		return err
	}
	return at.command("init")
}

// command runs the CLI.
func (at *site) command(args ...string) error {
	_, err := at.measure(args...)
	return err
}

// measure runs the CLI, and says what that cost.
func (at *site) measure(args ...string) (measurement, error) {
	binary, err := filepath.Abs(at.binary)
	if err != nil {
		return measurement{}, err
	}
	cmd := exec.Command(at.cli, slices.Concat(args[:1], []string{"-no-color", "-input=false"}, args[1:])...)
	cmd.Dir = at.dir
	cmd.Env = slices.Concat(os.Environ(), at.server.Env(), at.env, []string{
		"CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=" + at.file("cli.tfrc"),
		meteredVariable + "=" + binary, usageVariable + "=" + at.file("usage"),
	})
	_ = os.Remove(at.file("usage")) // There is none before the first run.
	requests, started := at.server.RequestCount(), time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		return measurement{}, fmt.Errorf("%s with %s: %w\n%s", args[0], at.name, err, output[max(0, len(output)-3000):])
	}
	m := measurement{elapsed: time.Since(started), requests: at.server.RequestCount() - requests, provider: readUsage(at.file("usage"))}
	// A process is charged with the time of its children.
	m.cliCPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime() - m.provider.cpu
	return m, nil
}
