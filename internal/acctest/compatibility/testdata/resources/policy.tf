resource "hcptf_policy" "this" {
  name         = "no-deletes"
  description  = "Nothing is deleted"
  kind         = "opa"
  query        = "data.terraform.deny"
  policy       = "package terraform\n\ndeny := []\n"
  enforce_mode = "mandatory"
}

resource "hcptf_policy_set" "listed" {
  name                = "listed"
  description         = "Checks nothing yet"
  kind                = "opa"
  overridable         = true
  policy_tool_version = "0.61.0"
  policy_ids          = [hcptf_policy.this.id]
  workspace_ids       = []
}

resource "hcptf_policy_set" "fetched" {
  name                   = "fetched"
  policies_path          = "sentinel"
  policy_update_patterns = ["sentinel/**"]
  vcs_repo               = { identifier = "acme/policies", branch = "main", oauth_token_id = var.oauth_token_id }
}

resource "hcptf_policy_set" "uploaded" {
  name       = "uploaded"
  source_dir = "testdata/policies"
  revision   = "1"
}

resource "hcptf_policy_set_parameter" "this" {
  policy_set_id = hcptf_policy_set.fetched.id
  key           = "region"
  value         = "eu-west-1"
}

resource "hcptf_workspace_policy_set" "this" {
  policy_set_id = hcptf_policy_set.fetched.id
  workspace_id  = hcptf_workspace.checked.id
}

resource "hcptf_project_policy_set" "this" {
  policy_set_id = hcptf_policy_set.fetched.id
  project_id    = hcptf_project.checked.id
}

resource "hcptf_workspace_policy_set_exclusion" "this" {
  policy_set_id = hcptf_policy_set.uploaded.id
  workspace_id  = hcptf_workspace.checked.id
}

resource "hcptf_project_policy_set_exclusion" "this" {
  policy_set_id = hcptf_policy_set.uploaded.id
  project_id    = hcptf_project.checked.id
}

resource "hcptf_workspace" "checked" {
  name = "checked"
}

resource "hcptf_project" "checked" {
  name = "checked"
}
