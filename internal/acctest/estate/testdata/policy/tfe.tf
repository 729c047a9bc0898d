resource "tfe_policy" "sentinel" {
  name   = "always"
  policy = "main = rule { true }\n"
}

resource "tfe_policy" "opa" {
  name         = "no-deletes"
  description  = "Nothing is deleted"
  kind         = "opa"
  query        = "data.terraform.deny"
  policy       = "package terraform\r\n\r\ndeny := []\r\n"
  enforce_mode = "mandatory"
}

resource "tfe_policy_set" "listed" {
  name          = "listed"
  policy_ids    = [tfe_policy.sentinel.id]
  workspace_ids = [tfe_workspace.full.id]
}

resource "tfe_policy_set" "opa" {
  name                = "opa"
  description         = "For every workspace that asks"
  kind                = "opa"
  overridable         = true
  policy_tool_version = "0.61.0"
  policy_ids          = [tfe_policy.opa.id]
}

resource "tfe_policy_set" "fetched" {
  name                   = "fetched"
  agent_enabled          = true
  policies_path          = "sentinel"
  policy_update_patterns = ["sentinel/**"]

  vcs_repo {
    identifier     = "acme/policies"
    branch         = "main"
    oauth_token_id = var.given.oauth_token
  }
}

resource "tfe_policy_set" "global" {
  name   = "global"
  global = true
}

resource "tfe_policy_set_parameter" "plain" {
  policy_set_id = tfe_policy_set.listed.id
  key           = "region"
  value         = "eu-west-1"
}

resource "tfe_policy_set_parameter" "sensitive" {
  policy_set_id = tfe_policy_set.listed.id
  key           = "password"
  value         = "example-password"
  sensitive     = true
}

resource "tfe_policy_set_parameter" "write_only" {
  policy_set_id    = tfe_policy_set.listed.id
  key              = "token"
  value_wo         = "example-write-only"
  value_wo_version = 3
  sensitive        = true
}

resource "tfe_workspace_policy_set" "fetched" {
  policy_set_id = tfe_policy_set.fetched.id
  workspace_id  = tfe_workspace.plain.id
}

resource "tfe_project_policy_set" "fetched" {
  policy_set_id = tfe_policy_set.fetched.id
  project_id    = tfe_project.plain.id
}

resource "tfe_workspace_policy_set_exclusion" "global" {
  policy_set_id = tfe_policy_set.global.id
  workspace_id  = tfe_workspace.plain.id
}

resource "tfe_project_policy_set_exclusion" "global" {
  policy_set_id = tfe_policy_set.global.id
  project_id    = tfe_project.plain.id
}
