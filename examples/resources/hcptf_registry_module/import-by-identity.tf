import {
  to = hcptf_registry_module.network
  identity = {
    id = "mod-4RkT8wZq2NcX7bLe"
  }
}
