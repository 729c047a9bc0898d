# A module for hashicorp/tfe. Nothing in it knows of the sandbox.
terraform {
  required_providers {
    tfe = { source = "hashicorp/tfe" }
  }
}

variable "name" {
  type = string
}

variable "repository" {
  type = string
}

variable "oauth_token_id" {
  type = string
}

resource "tfe_workspace" "this" {
  name           = var.name
  queue_all_runs = false

  vcs_repo {
    identifier     = var.repository
    oauth_token_id = var.oauth_token_id
  }
}

resource "tfe_team" "this" {
  name = var.name
}

resource "tfe_team_access" "this" {
  team_id      = tfe_team.this.id
  workspace_id = tfe_workspace.this.id
  access       = "write"
}

resource "tfe_policy" "no_deletes" {
  name         = "no-deletes"
  kind         = "opa"
  query        = "data.terraform.deny"
  policy       = file("${path.module}/policies/no_deletes.rego")
  enforce_mode = "mandatory"
}

resource "tfe_policy_set" "this" {
  name          = var.name
  kind          = "opa"
  policy_ids    = [tfe_policy.no_deletes.id]
  workspace_ids = [tfe_workspace.this.id]
}
