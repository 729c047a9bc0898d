//go:build unix

// Command bench measures plans and applies against the sandbox.
// `make bench` runs it with CLI, PROVIDER and, optionally, TFE_PROVIDER set to binaries.
//
// A case registers itself from its own file. It sets up a site for each contender, and hands
// its trials to reportInTurn.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type settings struct {
	cli, dir string
	turns    int
	ours     contender
	// providers is ours and, if a binary was given, hashicorp/tfe.
	providers []contender
}

var cases = map[string]func(settings) error{}

// register adds a name to the choices of -cases.
func register(name string, measure func(settings) error) { cases[name] = measure }

func main() {
	switch name := filepath.Base(os.Args[0]); {
	case strings.HasPrefix(name, "terraform-provider-"):
		os.Exit(runMetered())
	case name == recorderName:
		os.Exit(runRecorder())
	case name == standInName:
		os.Exit(runStandIn())
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	s := settings{cli: os.Getenv("CLI")}
	known := strings.Join(slices.Sorted(maps.Keys(cases)), ",")
	flag.IntVar(&s.turns, "plans", 5, "turns that each contender takes, of which the median is reported")
	list := flag.String("cases", known, "which cases to measure")
	flag.Parse()
	chosen := strings.Split(*list, ",")
	for _, name := range chosen {
		if cases[name] == nil {
			return fmt.Errorf("there is no case %q; choose from %s", name, known)
		}
	}
	if s.cli == "" || os.Getenv("PROVIDER") == "" {
		return errors.New("CLI and PROVIDER must name binaries; use `make bench`")
	}
	if s.turns < 1 {
		return errors.New("-plans must be at least 1")
	}
	if s.dir, err = os.MkdirTemp("", "hcptf-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.dir)

	s.ours = contender{"hcptf", "registry.terraform.io/terraformproviderhcptf/hcptf", os.Getenv("PROVIDER")}
	s.providers = []contender{s.ours}
	if binary := os.Getenv("TFE_PROVIDER"); binary != "" {
		s.providers = append(s.providers, contender{"tfe", "registry.terraform.io/hashicorp/tfe", binary})
	}

	fmt.Println(tableHeading)
	for _, name := range chosen {
		err = errors.Join(err, cases[name](s))
	}
	return err
}
