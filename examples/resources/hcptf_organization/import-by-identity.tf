import {
  to = hcptf_organization.research
  identity = {
    id = "acme-research"
  }
}
