import {
  to = hcptf_project.previews
  identity = {
    id = "prj-7YcN2wLq5TgB8xKe"
  }
}
