resource "hcptf_variable_set" "defaults" {
  name        = "Defaults"
  description = "What every workspace starts from"
  global      = true
}

resource "hcptf_variable" "region" {
  variable_set_id = hcptf_variable_set.defaults.id
  category        = "env"
  key             = "AWS_REGION"
  value           = "eu-west-1"
}
