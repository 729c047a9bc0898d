# The triggers of every workspace. A config block narrows that to a workspace or a project.
list "hcptf_run_trigger" "all" {
  provider = hcptf
  limit    = 1000
}
