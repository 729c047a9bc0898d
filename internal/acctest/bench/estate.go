//go:build unix

package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func init() {
	register("estate", measureEstate)
	register("estate-runs", measureEstateWithRuns)
}

const estateSize = 60

// estateRoot calls the module for each workspace, and has every third workspace trigger the next two.
const estateRoot = `
module "workspace" {
  source = "./workspace"
  count  = SIZE
  name   = "estate${count.index}"
}
resource "PREFIX_run_trigger" "this" {
  for_each      = { for n in range(SIZE) : n => n if n % 3 != 0 }
  workspace_id  = module.workspace[each.value].id
  sourceable_id = module.workspace[each.value - each.value % 3].id
}
`

const estateModule = `
terraform {
  required_providers {
    PREFIX = { source = "SOURCE" }
  }
}
variable "name" {}
output "id" { value = PREFIX_workspace.this.id }

data "PREFIX_project" "this" { name = "platform" }
data "PREFIX_variable_set" "this" { name = "credentials" }
data "PREFIX_team" "this" {
  for_each = toset(["developers", "operators"])
  name     = each.key
}
resource "PREFIX_workspace" "this" {
  name       = var.name
  project_id = data.PREFIX_project.this.id
  tags       = { tier = "app" }
}
resource "PREFIX_variable" "this" {
  count        = 5
  workspace_id = PREFIX_workspace.this.id
  category     = "terraform"
  key          = "key${count.index}"
  value        = "value${count.index}"
}
resource "PREFIX_team_access" "this" {
  for_each     = { developers = "write", operators = "admin" }
  workspace_id = PREFIX_workspace.this.id
  team_id      = data.PREFIX_team.this[each.key].id
  access       = each.value
}
resource "PREFIX_workspace_variable_set" "this" {
  workspace_id    = PREFIX_workspace.this.id
  variable_set_id = data.PREFIX_variable_set.this.id
}
resource "PREFIX_notification_configuration" "this" {
  workspace_id     = PREFIX_workspace.this.id
  name             = "failures"
  destination_type = "email"
  triggers         = ["run:errored"]
}
`

// estateRun is what the module gains in the second workload.
const estateRun = `
locals {
  code = { "main.tf" = "# ${var.name}" }
}
data "hcptf_plan" "this" {
  workspace = var.name
  files     = local.code
}
resource "hcptf_configuration_version" "this" {
  workspace_id = hcptf_workspace.this.id
  files        = local.code
}
resource "hcptf_run" "this" {
  workspace_id             = hcptf_workspace.this.id
  configuration_version_id = hcptf_configuration_version.this.id
  depends_on               = [hcptf_variable.this, hcptf_workspace_variable_set.this]
}
output "preview" { value = data.hcptf_plan.this.status }
`

func measureEstate(s settings) error {
	var trials []trial
	for _, c := range s.providers {
		at, err := newSite(s, c, sandbox.Options{Record: true})
		if err != nil {
			return err
		}
		defer at.close()
		if err := at.applyEstate(estateModule); err != nil {
			return err
		}
		trials = append(trials, at.withinLimit(at.emptyPlan("Plan of the estate", estateSize), sandbox.Quirks{}))
		if c == s.ours {
			byTeam := at.emptyPlan("Plan of the estate, grants listed by team", estateSize)
			trials = append(trials, at.withinLimit(byTeam, sandbox.Quirks{ListsAccessOfTeam: true}))
		}
	}
	return reportInTurn(s.turns, trials...)
}

func measureEstateWithRuns(s settings) error {
	at, err := newSite(s, s.ours, sandbox.Options{Record: true})
	if err != nil {
		return err
	}
	defer at.close()
	at.server.ScriptAllRuns(sandbox.RunScript{})
	if err := at.applyEstate(estateModule + estateRun); err != nil {
		return err
	}
	plan := at.withinLimit(at.emptyPlan("Plan of the estate, with runs and previews", estateSize), sandbox.Quirks{})
	if err := reportInTurn(s.turns, plan); err != nil {
		return err
	}
	if slices.ContainsFunc(at.server.Requests(), func(r sandbox.Request) bool { return r.Method != http.MethodGet }) {
		return fmt.Errorf("a preview of %s was not unchanged", at.name)
	}
	return nil
}

func (at *site) applyEstate(module string) error {
	for _, object := range [][2]string{
		{"projects", "platform"}, {"varsets", "credentials"}, {"teams", "developers"}, {"teams", "operators"},
	} {
		if _, err := at.createNamed(object[0], object[1]); err != nil {
			return err
		}
	}
	fill := strings.NewReplacer("PREFIX", at.prefix(), "SOURCE", at.source, "SIZE", fmt.Sprint(estateSize))
	if err := at.write("workspace/main.tf", fill.Replace(module)); err != nil {
		return err
	}
	if err := at.configure(fill.Replace(estateRoot)); err != nil {
		return err
	}
	if err := at.command("apply", "-auto-approve"); err != nil {
		return err
	}
	// hashicorp/tfe learns some attributes only at the first refresh.
	if err := at.command("apply", "-auto-approve", "-refresh-only"); err != nil {
		return err
	}
	at.server.SetPace(servicePace)
	return nil
}

// withinLimit starts a trial with the whole rate limit unused, and fails it if hcptf is refused a request. The site must record.
func (at *site) withinLimit(t trial, quirks sandbox.Quirks) trial {
	run := t.run
	t.run = func() (measurement, error) {
		time.Sleep(time.Second)
		at.server.SetQuirks(quirks)
		at.server.ResetRequests()
		m, err := run()
		refused := func(r sandbox.Request) bool { return r.Status == http.StatusTooManyRequests }
		if err == nil && at.prefix() == "hcptf" && slices.ContainsFunc(at.server.Requests(), refused) {
			err = fmt.Errorf("%s overran the rate limit in %q", at.name, t.work)
		}
		return m, err
	}
	return t
}
