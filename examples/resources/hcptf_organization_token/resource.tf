# This fails if the organization has a token already. A new revision rotates the token.
resource "hcptf_organization_token" "this" {
  revision = "1"
}

output "token" {
  value     = hcptf_organization_token.this.token
  sensitive = true
}
