resource "hcptf_variable" "plain" {
  workspace_id = hcptf_workspace.plain.id
  category     = "terraform"
  key          = "zones"
  value        = "[\"a\", \"b\"]"
  hcl          = true
  description  = "Where to run"
}

resource "hcptf_variable" "blank" {
  workspace_id = hcptf_workspace.plain.id
  category     = "env"
  key          = "BLANK"
}

resource "hcptf_variable" "sensitive" {
  workspace_id = hcptf_workspace.plain.id
  category     = "env"
  key          = "PASSWORD"
  value        = "example-password"
  sensitive    = true
}

resource "hcptf_variable" "write_only" {
  for_each = { hidden = true, shown = false }

  workspace_id     = hcptf_workspace.plain.id
  category         = "env"
  key              = upper(each.key)
  value_wo         = "example-write-only"
  value_wo_version = 3
  sensitive        = each.value
}

resource "hcptf_variable" "in_set" {
  variable_set_id = hcptf_variable_set.shared.id
  category        = "env"
  key             = "REGION"
  value           = "eu-west-1"
}
