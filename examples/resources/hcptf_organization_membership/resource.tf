resource "hcptf_organization_membership" "ada" {
  email = "ada@acme.example"
}
