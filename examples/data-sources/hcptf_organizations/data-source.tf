data "hcptf_organizations" "all" {}

output "organizations" {
  value = data.hcptf_organizations.all.names
}
