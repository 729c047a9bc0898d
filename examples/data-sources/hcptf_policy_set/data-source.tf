data "hcptf_policy_set" "security" {
  name = "security"
}
