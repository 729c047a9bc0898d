package sandbox

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

const usage = `Usage: terraform-provider-hcptf sandbox [flags] [-- COMMAND...]

Serves an in-memory HCP Terraform API on loopback and writes DIR/env when ready.
Given a command, runs it with that environment and exits with its status.

Flags:
`

// Main is the sandbox command. It takes the arguments after the word "sandbox" and returns the exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	opts := Options{Messages: stderr, Repositories: map[string]string{}, Members: map[string]string{}}
	flags := flag.NewFlagSet("sandbox", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		_, _ = io.WriteString(stderr, usage)
		flags.PrintDefaults()
	}
	flags.StringVar(&opts.Dir, "dir", "", "work `directory` (default: a temporary one, removed on exit)")
	flags.StringVar(&opts.Listen, "listen", "127.0.0.1:0", "loopback `address` to listen on")
	flags.StringVar(&opts.CLI, "cli", "", "`path` of the terraform or tofu that executes runs (default: from PATH)")
	flags.DurationVar(&opts.Latency, "latency", 0, "delay added to each API request")
	flags.DurationVar(&opts.ItemLatency, "item-latency", 0, "delay added for each item of a list page")
	flags.IntVar(&opts.Rate, "rate", 30, "requests allowed each second")
	flags.DurationVar(&opts.ForceCancelDelay, "force-cancel-delay", time.Minute, "time after a cancel before a run can be force-canceled")
	flags.BoolVar(&opts.Log, "log", false, "print a line for each request")
	flags.Func("organization", "`name` of an organization to start with; repeatable, and the first is exported (default sandbox)",
		func(name string) error {
			opts.Organizations = append(opts.Organizations, name)
			return nil
		})
	flags.Func("repo", "`IDENTIFIER=PATH` of a local Git repository to serve as VCS; repeatable. * accepts any other, as an empty one",
		opts.addRepository)
	flags.Func("member", "`NAME[=EMAIL]` of a user who is already in each starting organization; repeatable", opts.addMember)
	flags.BoolVar(&opts.AcceptInvitations, "accept-invitations", false, "make each invited member active at once")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	status, err := serveCommand(ctx, opts, flags.Args(), stdout, stderr)
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "sandbox:", err)
		return max(status, 1)
	}
	return status
}

func (o *Options) addMember(value string) error {
	name, email, _ := strings.Cut(value, "=")
	if jsonapi.CheckName(name) != nil {
		return errors.New("give a user name of letters, digits, - and _, and optionally =EMAIL")
	}
	o.Members[name] = cmp.Or(email, name+"@sandbox.test")
	return nil
}

func (o *Options) addRepository(value string) error {
	identifier, path, _ := strings.Cut(value, "=")
	switch {
	case value == "*":
		o.AnyRepository = true
		return nil
	case identifier == "" || path == "":
		return errors.New("give IDENTIFIER=PATH, such as acme/network=./network, or '*' in quotes")
	case o.Repositories[identifier] != "":
		return fmt.Errorf("%s is given twice", identifier)
	}
	o.Repositories[identifier] = path
	return nil
}

func serveCommand(ctx context.Context, opts Options, command []string, stdout, stderr io.Writer) (status int, err error) {
	if opts.CLI != "" {
		if _, err := engine.FindCLI(opts.CLI); err != nil {
			return 1, err
		}
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	opts.TerraformVersion = engine.CliVersion(ctx, opts.CLI)
	s, err := Start(opts)
	if err != nil {
		return 1, err
	}
	defer func() {
		// A stale env file would tell the next reader that a sandbox is ready.
		_ = os.Remove(s.envFile())
		err = errors.Join(err, s.Close())
	}()
	if len(command) > 0 {
		return runCommand(ctx, command, s.Env(), stdout, stderr)
	}
	_, _ = fmt.Fprintf(stdout, "The sandbox is serving %s. To use it from another shell:\n\n  . %q\n", s.kernel.URL(""), s.envFile())
	<-ctx.Done()
	return 0, nil
}

// interruptGrace is how long a command has to react to Ctrl-C before it is sent an interrupt.
// The terminal has already signalled it, and Terraform takes a second interrupt as an order to abort.
const interruptGrace = 10 * time.Second

// runCommand keeps the sandbox up until the command exits, so that an interrupted apply can still clean up.
func runCommand(ctx context.Context, command, env []string, stdout, stderr io.Writer) (int, error) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, stderr
	if err := cmd.Start(); err != nil {
		return 127, err
	}
	running, exited := context.WithCancel(context.WithoutCancel(ctx))
	defer exited()
	defer context.AfterFunc(ctx, func() {
		select {
		case <-interrupts:
			kernel.Sleep(running, interruptGrace)
		case <-time.After(50 * time.Millisecond):
		}
		if cmd.Process.Signal(os.Interrupt) != nil || kernel.Sleep(running, time.Minute) {
			_ = cmd.Process.Kill()
		}
	})()

	err := cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return 128 + int(status.Signal()), nil
		}
		return exit.ExitCode(), nil
	}
	return 0, err
}
