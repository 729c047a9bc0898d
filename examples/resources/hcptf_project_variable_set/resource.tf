resource "hcptf_variable_set" "credentials" {
  name = "Cloud credentials"
}

resource "hcptf_project" "payments" {
  name = "payments"
}

resource "hcptf_project_variable_set" "credentials" {
  project_id      = hcptf_project.payments.id
  variable_set_id = hcptf_variable_set.credentials.id
}
