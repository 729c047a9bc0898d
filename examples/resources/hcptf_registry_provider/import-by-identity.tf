import {
  to = hcptf_registry_provider.widget
  identity = {
    id = "prov-5JnB7xCw3UeM9rGd"
  }
}
