package acctest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// CLI drives the real CLI in a working directory of its own, one command at a time. It runs
// far fewer commands than Env.Test, and can do what that cannot, such as interrupt an apply.
type CLI struct {
	Dir string
	// Environment is added to that of every command.
	Environment []string

	env       *Env
	t         T
	needsInit bool
	// afterCommand stands in for the exit of a provider that runs inside the test.
	afterCommand func()
}

// CLI returns a CLI that talks to a provider inside the test's process.
func (e *Env) CLI() *CLI {
	return (&CLI{Dir: e.T.TempDir(), env: e, t: e.T}).serveInProcess(e.Timing)
}

// ProcessCLI returns a CLI that installs the provider and starts it as a process, with
// QuickTiming. That is slower; use it to kill the provider, read its log or set its environment.
func (e *Env) ProcessCLI() *CLI {
	return &CLI{Dir: e.T.TempDir(), Environment: []string{serveFromMirror(e.T)}, env: e, t: e.T, needsInit: true}
}

// WriteFile writes a file beneath the working directory.
func (c *CLI) WriteFile(name, content string) {
	c.t.Helper()
	file := filepath.Join(c.Dir, name)
	must(c.t, os.MkdirAll(filepath.Dir(file), 0o755))
	must(c.t, os.WriteFile(file, []byte(content), 0o644))
}

// ReadFile reads a file beneath the working directory.
func (c *CLI) ReadFile(name string) string {
	c.t.Helper()
	content, err := os.ReadFile(filepath.Join(c.Dir, name))
	must(c.t, err)
	return string(content)
}

// Write replaces the configuration; see Env.Config.
func (c *CLI) Write(config string) *CLI {
	c.t.Helper()
	c.WriteFile("main.tf", c.env.Config(config))
	if c.needsInit {
		c.needsInit = false
		c.Run("init", "-no-color").OK()
	}
	return c
}

// Apply writes a configuration and applies it, which must succeed and leave an empty plan.
func (c *CLI) Apply(config string, args ...string) Result {
	c.t.Helper()
	result := c.Write(config).TryApply(args...).OK()
	c.ExpectEmptyPlan()
	return result
}

// TryApply applies the current configuration.
func (c *CLI) TryApply(args ...string) Result {
	c.t.Helper()
	return c.StartApply(args...).Wait()
}

// StartApply begins an apply and returns at once.
func (c *CLI) StartApply(args ...string) *Process {
	c.t.Helper()
	return c.Start(append([]string{"apply", "-json", "-auto-approve"}, args...)...)
}

// Plan plans the current configuration.
func (c *CLI) Plan(args ...string) Result {
	c.t.Helper()
	return c.Run(append([]string{"plan", "-json", "-input=false"}, args...)...)
}

// ExpectEmptyPlan fails the test if a plan would change any resource or output.
func (c *CLI) ExpectEmptyPlan() {
	c.t.Helper()
	if result := c.Plan("-detailed-exitcode"); result.ExitCode != 0 {
		c.t.Fatalf("the plan is not empty:\n%s", c.Run("plan", "-no-color", "-input=false").Output)
	}
}

// Destroy destroys everything.
func (c *CLI) Destroy(args ...string) Result {
	c.t.Helper()
	return c.TryApply(append([]string{"-destroy"}, args...)...)
}

// Run runs any command to its end.
func (c *CLI) Run(args ...string) Result {
	c.t.Helper()
	return c.Start(args...).Wait()
}

// Process is a command under way.
type Process struct {
	t      T
	cmd    *exec.Cmd
	output bytes.Buffer
	bound  context.Context
	cancel context.CancelFunc
	after  func()
}

// Start begins any command and returns at once.
func (c *CLI) Start(args ...string) *Process {
	c.t.Helper()
	// The bound only turns a hang into a failure that shows the output.
	ctx, cancel := context.WithTimeout(c.t.Context(), 4*time.Minute)
	p := &Process{t: c.t, cmd: exec.CommandContext(ctx, CLIPath(c.t), args...), bound: ctx, cancel: cancel, after: c.afterCommand}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = c.Dir, &p.output, &p.output, time.Second
	// The CLI spends much of a short run collecting garbage, and a plugin under the race detector
	// would sleep for a second at each exit.
	p.cmd.Env = append(append(os.Environ(), "TF_IN_AUTOMATION=1", "GOGC=400", "GORACE=atexit_sleep_ms=0"), c.Environment...)
	ownGroup(p.cmd)
	must(c.t, p.cmd.Start())
	return p
}

// Interrupt sends Ctrl-C to the CLI alone.
func (p *Process) Interrupt() { must(p.t, p.cmd.Process.Signal(os.Interrupt)) }

// InterruptAll is Ctrl-C at a terminal, which also reaches the provider of a ProcessCLI.
func (p *Process) InterruptAll() { must(p.t, interruptGroup(p.cmd)) }

// Kill ends the CLI, and the provider of a ProcessCLI, with no chance to clean up.
func (p *Process) Kill() { must(p.t, killGroup(p.cmd)) }

// Wait waits for the command to end.
func (p *Process) Wait() Result {
	p.t.Helper()
	defer p.cancel()
	if err := p.cmd.Wait(); p.cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	if p.after != nil {
		p.after()
	}
	if p.bound.Err() != nil {
		p.t.Fatalf("%v hung:\n%s", p.cmd.Args[1:], &p.output)
	}
	return newResult(p.t, p.cmd.Args[1:], p.cmd.ProcessState.ExitCode(), p.output.String())
}
