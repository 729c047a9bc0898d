# With `sandbox --repo '*'`, the repository and the connection need not exist.
variables {
  name           = "shop"
  repository     = "acme/shop"
  oauth_token_id = "ot-hmAyP66qk2AMVdbJ"
}

run "creates_everything" {
  assert {
    condition     = tfe_workspace.this.vcs_repo[0].identifier == "acme/shop"
    error_message = "The workspace should follow the repository."
  }

  assert {
    condition     = tfe_team_access.this.permissions[0].runs == "apply"
    error_message = "The team should be able to apply."
  }

  assert {
    condition     = tfe_policy_set.this.workspace_ids == toset([tfe_workspace.this.id])
    error_message = "The policy set should cover the workspace."
  }
}

run "renames_in_place" {
  variables {
    name = "store"
  }

  assert {
    condition     = tfe_workspace.this.name == "store" && tfe_team.this.name == "store"
    error_message = "The workspace and the team should have the new name."
  }
}
