variable "github_organization" {
  type = string
}

data "hcptf_github_app_installation" "this" {
  name = var.github_organization
}

output "github_app_installation_id" {
  value = data.hcptf_github_app_installation.this.id
}
