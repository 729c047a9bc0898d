import {
  to = hcptf_run_trigger.app
  identity = {
    id = "rt-5LzU7qCn2DxJ9vMb"
  }
}
