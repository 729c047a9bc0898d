resource "hcptf_policy_set" "security" {
  name = "security"
}

resource "hcptf_workspace" "payments" {
  name = "payments"
}

resource "hcptf_workspace_policy_set" "security" {
  policy_set_id = hcptf_policy_set.security.id
  workspace_id  = hcptf_workspace.payments.id
}
