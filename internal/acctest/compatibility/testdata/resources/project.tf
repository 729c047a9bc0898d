resource "hcptf_project" "this" {
  name                           = "payments"
  description                    = "Every setting"
  auto_destroy_activity_duration = "14d"
  default_execution_mode         = "remote"
  tags                           = { team = "payments" }
}
