import {
  to = hcptf_organization_default_settings.this
  identity = {
    id = "org-4TnV8cQe2LbW6yHd"
  }
}
