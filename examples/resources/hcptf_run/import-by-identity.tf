import {
  to       = hcptf_run.network
  identity = { id = "run-CZcmD7eagjhyX0vN" }
}
