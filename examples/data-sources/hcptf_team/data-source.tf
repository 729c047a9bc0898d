data "hcptf_team" "owners" {
  name = "owners"
}
