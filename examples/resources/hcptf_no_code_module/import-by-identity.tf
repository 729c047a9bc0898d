import {
  to = hcptf_no_code_module.network
  identity = {
    id = "nocode-9HdV3mPs6YfK2tQa"
  }
}
