import {
  to = hcptf_ssh_key.modules
  identity = {
    id = "sshkey-3GpW9zLc5MvD8nRe"
  }
}
