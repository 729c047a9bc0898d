list "hcptf_agent_pool" "all" {
  provider = hcptf
}
