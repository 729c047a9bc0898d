//go:build unix

// Command bench measures plans and applies of a fleet of workspaces against the sandbox.
// `make bench` runs it with CLI, PROVIDER and, optionally, TFE_PROVIDER set to binaries.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// servicePace is HCP Terraform's documented rate, with a guess at its delays.
var servicePace = sandbox.Pace{Rate: 30, Latency: 50 * time.Millisecond, ItemLatency: time.Millisecond}

type settings struct {
	cli, dir     string
	size, larger int
	plans        int
	cases        []string
}

func main() {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "terraform-provider-") {
		os.Exit(runMetered())
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	s := settings{cli: os.Getenv("CLI")}
	flag.IntVar(&s.size, "workspaces", 300, "workspaces in the fleet, each with five variables")
	flag.IntVar(&s.larger, "larger", 3000, "workspaces in the scale case")
	flag.IntVar(&s.plans, "plans", 5, "runs of each short plan, of which the median is reported")
	cases := flag.String("cases", "plan,apply,scale", "which of plan, apply and scale to measure")
	flag.Parse()
	s.cases = strings.Split(*cases, ",")
	if s.cli == "" || os.Getenv("PROVIDER") == "" {
		return errors.New("CLI and PROVIDER must name binaries; use `make bench`")
	}
	if s.size < 1 || s.larger < 1 || s.plans < 1 {
		return errors.New("-workspaces, -larger and -plans must be at least 1")
	}
	if s.dir, err = os.MkdirTemp("", "hcptf-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.dir)

	ours := contender{"hcptf", "registry.terraform.io/terraformproviderhcptf/hcptf", os.Getenv("PROVIDER")}
	contenders := []contender{floor, ours}
	if binary := os.Getenv("TFE_PROVIDER"); binary != "" {
		contenders = append(contenders, contender{"tfe", "registry.terraform.io/hashicorp/tfe", binary})
	}

	fmt.Println("| Work | Workspaces | Provider | Time | Requests | Provider CPU | Provider peak memory |\n|---|---|---|---|---|---|---|")
	for _, c := range contenders {
		if slices.Contains(s.cases, "plan") {
			err = errors.Join(err, s.measurePlans(c, s.size, s.plans, c == ours))
		}
		if slices.Contains(s.cases, "apply") {
			err = errors.Join(err, s.measureApply(c))
		}
	}
	if slices.Contains(s.cases, "scale") {
		err = errors.Join(err, s.measurePlans(floor, s.larger, 1, false), s.measurePlans(ours, s.larger, 1, false))
	}
	return err
}

func (s settings) measurePlans(c contender, size, repeats int, alsoWithoutInclude bool) error {
	f, err := newFleet(s, c, size)
	if err != nil {
		return err
	}
	defer f.close()
	if err := f.fill(); err != nil {
		return err
	}
	f.server.SetPace(servicePace)
	if err := f.report("Plan", repeats, "plan", "-detailed-exitcode"); err != nil || !alsoWithoutInclude {
		return err
	}
	f.server.SetQuirks(sandbox.Quirks{IncludeVars: sandbox.IncludeIgnored})
	return f.report("Plan, `include=vars` ignored", 1, "plan", "-detailed-exitcode")
}

func (s settings) measureApply(c contender) error {
	f, err := newFleet(s, c, s.size)
	if err != nil {
		return err
	}
	defer f.close()
	if err := f.configure(s.size); err != nil {
		return err
	}
	f.server.SetPace(servicePace)
	return f.report("First apply", 1, "apply", "-auto-approve")
}
