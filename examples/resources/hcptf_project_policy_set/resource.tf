resource "hcptf_policy_set" "security" {
  name = "security"
}

resource "hcptf_project" "payments" {
  name = "payments"
}

resource "hcptf_project_policy_set" "security" {
  policy_set_id = hcptf_policy_set.security.id
  project_id    = hcptf_project.payments.id
}
