list "hcptf_project" "all" {
  provider = hcptf
}
