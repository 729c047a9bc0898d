import {
  to = hcptf_policy.no_deletes
  identity = {
    id = "pol-9XbT3vRn6KqM2wZa"
  }
}
