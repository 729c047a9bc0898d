variable "text" {
  default = "first"
}

resource "hcptf_workspace" "plain" {
  name = "plain"
}

resource "hcptf_workspace" "tagged" {
  name                   = "tagged"
  description            = var.text
  execution_mode         = "local"
  tags                   = { env = var.text }
  tag_names              = ["app"]
  ignore_additional_tags = true
}
