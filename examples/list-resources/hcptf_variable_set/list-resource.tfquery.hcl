list "hcptf_variable_set" "all" {
  provider = hcptf
}
