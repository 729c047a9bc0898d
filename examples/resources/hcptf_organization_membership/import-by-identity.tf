import {
  to = hcptf_organization_membership.ada
  identity = {
    id = "ou-9HbL3xQm7ZfA5uJw"
  }
}
