resource "hcptf_policy_set" "security" {
  name   = "security"
  global = true
}

resource "hcptf_project" "experiments" {
  name = "experiments"
}

resource "hcptf_project_policy_set_exclusion" "security" {
  policy_set_id = hcptf_policy_set.security.id
  project_id    = hcptf_project.experiments.id
}
