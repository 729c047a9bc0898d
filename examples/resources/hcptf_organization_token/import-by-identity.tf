import {
  to = hcptf_organization_token.this
  identity = {
    organization = "acme"
    id           = "at-9HsF3cXm5JdP7vRn"
  }
}
