import {
  to = hcptf_registry_gpg_key.releases
  identity = {
    organization = "acme"
    id           = "7C1E5A90D34B62F8"
  }
}
