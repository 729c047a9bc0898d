resource "hcptf_policy_set" "security" {
  name   = "security"
  global = true
}

resource "hcptf_workspace" "experiments" {
  name = "experiments"
}

resource "hcptf_workspace_policy_set_exclusion" "security" {
  policy_set_id = hcptf_policy_set.security.id
  workspace_id  = hcptf_workspace.experiments.id
}
