# With no name, this is the provider's organization.
data "hcptf_organization" "this" {}

output "default_project_id" {
  value = data.hcptf_organization.this.default_project_id
}
