terraform {
  required_providers {
    hcptf = { source = "terraformproviderhcptf/hcptf" }
  }
}

resource "hcptf_agent_pool" "kubernetes" {
  name = "kubernetes"
}

resource "hcptf_agent_token" "kubernetes" {
  agent_pool_id = hcptf_agent_pool.kubernetes.id
  description   = "Agents on Kubernetes"
}

output "agent_token" {
  value     = hcptf_agent_token.kubernetes.token
  sensitive = true
}
