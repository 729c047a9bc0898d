resource "hcptf_organization" "research" {
  name                    = "acme-research"
  email                   = "platform@example.com"
  session_timeout_minutes = 480
}

# The reference makes Terraform create the organization first, and delete it last.
resource "hcptf_project" "experiments" {
  organization = hcptf_organization.research.name
  name         = "experiments"
}
