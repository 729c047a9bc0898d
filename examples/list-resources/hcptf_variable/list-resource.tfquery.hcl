# The variables of every workspace. A config block narrows that to a workspace, a project or a variable set.
list "hcptf_variable" "all" {
  provider = hcptf
  limit    = 10000
}
