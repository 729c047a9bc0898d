resource "hcptf_policy_set" "residency" {
  name = "residency"
}

resource "hcptf_policy_set_parameter" "regions" {
  policy_set_id = hcptf_policy_set.residency.id
  key           = "allowed_regions"
  value         = jsonencode(["eu-west-1", "eu-central-1"])
}
