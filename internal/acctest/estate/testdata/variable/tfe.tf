resource "tfe_variable" "plain" {
  workspace_id = tfe_workspace.plain.id
  category     = "terraform"
  key          = "zones"
  value        = "[\"a\", \"b\"]"
  hcl          = true
  description  = "Where to run"
}

resource "tfe_variable" "blank" {
  workspace_id = tfe_workspace.plain.id
  category     = "env"
  key          = "BLANK"
}

resource "tfe_variable" "sensitive" {
  workspace_id = tfe_workspace.plain.id
  category     = "env"
  key          = "PASSWORD"
  value        = "example-password"
  sensitive    = true
}

resource "tfe_variable" "write_only" {
  for_each = { hidden = true, shown = false }

  workspace_id     = tfe_workspace.plain.id
  category         = "env"
  key              = upper(each.key)
  value_wo         = "example-write-only"
  value_wo_version = 3
  sensitive        = each.value
}

resource "tfe_variable" "in_set" {
  variable_set_id = tfe_variable_set.shared.id
  category        = "env"
  key             = "REGION"
  value           = "eu-west-1"
}
