# By the organization's name. The server never shows the secret again, so `token` is null.
terraform import hcptf_organization_token.this acme
