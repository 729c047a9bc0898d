data "hcptf_variable_set" "credentials" {
  name = "Cloud credentials"
}
