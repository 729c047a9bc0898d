resource "hcptf_policy" "no_deletes" {
  name         = "no-deletes"
  kind         = "opa"
  query        = "data.terraform.no_deletes.deny"
  enforce_mode = "mandatory"

  policy = <<-REGO
    package terraform.no_deletes

    import rego.v1

    deny contains change.address if {
      some change in input.plan.resource_changes
      "delete" in change.change.actions
    }
  REGO
}

resource "hcptf_workspace" "database" {
  name = "database"
}

resource "hcptf_policy_set" "production" {
  name          = "production"
  kind          = "opa"
  overridable   = true
  workspace_ids = [hcptf_workspace.database.id]
  policy_ids    = [hcptf_policy.no_deletes.id]

  # In place of policy_ids, upload a folder:
  #   source_dir = "${path.module}/policies"
  # Or follow a repository:
  #   vcs_repo = { identifier = "acme/policies", oauth_token_id = var.oauth_token_id }
}
