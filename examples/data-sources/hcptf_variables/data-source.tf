data "hcptf_variable_set" "credentials" {
  name = "Cloud credentials"
}

data "hcptf_variables" "credentials" {
  variable_set_id = data.hcptf_variable_set.credentials.id
}

output "environment" {
  value = { for variable in data.hcptf_variables.credentials.env : variable.name => variable.value if !variable.sensitive }
}
