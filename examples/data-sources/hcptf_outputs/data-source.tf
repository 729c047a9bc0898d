data "hcptf_outputs" "database" {
  workspace       = "database"
  sensitive_names = ["password"]
}

output "host" {
  value = data.hcptf_outputs.database.values.host
}

output "password" {
  value     = data.hcptf_outputs.database.sensitive_values.password
  sensitive = true
}
