//go:build unix

package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const variablesEach = 5

var (
	fleetSize  = flag.Int("workspaces", 300, "workspaces in the fleet, each with five variables")
	largerSize = flag.Int("larger", 3000, "workspaces in the scale case")
)

func init() {
	register("plan", measureFleetPlan)
	register("apply", measureFleetApply)
	register("scale", measureFleetAtScale)
}

// fleet is a site with workspaces and variables alone, and one block for each.
type fleet struct {
	*site
	size int
}

// newFleets sets up a fleet for each contender. They are to be closed even after an error.
func newFleets(s settings, size int, setUp func(fleet) error, contenders ...contender) (fleets map[contender]fleet, _ error) {
	if size < 1 {
		return nil, errors.New("-workspaces and -larger must be at least 1")
	}
	fleets = map[contender]fleet{}
	for _, c := range contenders {
		at, err := newSite(s, c, sandbox.Options{})
		if err != nil {
			return fleets, err
		}
		fleets[c] = fleet{at, size}
		if err := setUp(fleets[c]); err != nil {
			return fleets, err
		}
		at.server.SetPace(servicePace)
	}
	return fleets, nil
}

func closeFleets(fleets map[contender]fleet) {
	for _, f := range fleets {
		f.close()
	}
}

func measureFleetPlan(s settings) error {
	fleets, err := newFleets(s, *fleetSize, fleet.fill, append([]contender{floor}, s.providers...)...)
	defer closeFleets(fleets)
	if err != nil {
		return err
	}
	if err := reportPlans(s, s.turns, fleets, s.providers...); err != nil {
		return err
	}
	// The rate limit decides this one, so one run is enough.
	fleets[s.ours].server.SetQuirks(sandbox.Quirks{IncludeVars: sandbox.IncludeIgnored})
	return reportInTurn(1, fleets[s.ours].emptyPlan("Plan, `include=vars` ignored", *fleetSize))
}

func measureFleetAtScale(s settings) error {
	fleets, err := newFleets(s, *largerSize, fleet.fill, floor, s.ours)
	defer closeFleets(fleets)
	if err != nil {
		return err
	}
	return reportPlans(s, 1, fleets, s.ours)
}

// reportPlans measures the providers beside the floor and the limit.
func reportPlans(s settings, turns int, fleets map[contender]fleet, providers ...contender) error {
	size := fleets[s.ours].size
	limit, err := fleets[s.ours].limit("Plan", size)
	if err != nil {
		return err
	}
	trials := []trial{fleets[floor].emptyPlan("Plan", size), limit}
	for _, c := range providers {
		trials = append(trials, fleets[c].emptyPlan("Plan", size))
	}
	return reportInTurn(turns, trials...)
}

func measureFleetApply(s settings) error {
	contenders := append([]contender{floor}, s.providers...)
	fleets, err := newFleets(s, *fleetSize, func(f fleet) error { return f.declare(f.size) }, contenders...)
	defer closeFleets(fleets)
	if err != nil {
		return err
	}
	var trials []trial
	for _, c := range contenders {
		trials = append(trials, fleets[c].trial("First apply", *fleetSize, "apply", "-auto-approve"))
	}
	return reportInTurn(1, trials...)
}

func workspaceName(number int) string { return fmt.Sprintf("fleet%05d", number) }

// declare configures the first workspaces of the fleet.
func (f fleet) declare(workspaces int) error {
	workspace := "resource \"terraform_data\" \"%[1]s\" {\n  input = %[1]q\n}\n"
	variable := "resource \"terraform_data\" \"%[1]s_%[2]d\" {\n  input = \"${terraform_data.%[1]s.id}-%[2]d\"\n}\n"
	if f.contender != floor {
		workspace = "resource \"" + f.prefix() + "_workspace\" \"%[1]s\" {\n  name = %[1]q\n}\n"
		variable = "resource \"" + f.prefix() + "_variable\" \"%[1]s_%[2]d\" {\n  workspace_id = " + f.prefix() + "_workspace.%[1]s.id\n" +
			"  category = \"terraform\"\n  key = \"key%[2]d\"\n  value = \"value%[2]d\"\n}\n"
	}
	var blocks strings.Builder
	for number := range workspaces {
		fmt.Fprintf(&blocks, workspace, workspaceName(number))
		for index := range variablesEach {
			fmt.Fprintf(&blocks, variable, workspaceName(number), index)
		}
	}
	return f.configure(blocks.String())
}
