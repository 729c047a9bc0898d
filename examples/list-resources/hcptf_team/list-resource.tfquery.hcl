list "hcptf_team" "all" {
  provider = hcptf
}
