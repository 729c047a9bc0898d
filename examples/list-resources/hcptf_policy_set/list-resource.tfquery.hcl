list "hcptf_policy_set" "all" {
  provider = hcptf
}
