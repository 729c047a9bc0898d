resource "hcptf_workspace" "subnets" {
  name = "subnets"
}

resource "hcptf_module" "subnets" {
  workspace_id = hcptf_workspace.subnets.id
  source       = "hashicorp/subnets/cidr"
  version      = "1.0.0"

  inputs = {
    base_cidr_block = "10.0.0.0/16"
    networks = [
      { name = "public", new_bits = 8 },
      { name = "private", new_bits = 4 },
    ]
  }
  output_names = ["network_cidr_blocks"]
}

output "private_cidr" {
  value = hcptf_module.subnets.outputs.network_cidr_blocks["private"]
}
