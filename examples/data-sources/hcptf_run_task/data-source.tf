data "hcptf_run_task" "scanner" {
  name = "scanner"
}
