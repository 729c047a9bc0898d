output "backends" {
  description = "The backend.tf.json of each STACK/COMPONENT."
  value = {
    for key, workspace in hcptf_workspace.instance : key => provider::hcptf::cloud_block({
      hostname     = split("/", workspace.html_url)[2]
      organization = workspace.organization
      project      = hcptf_project.stacks.name
      name         = workspace.name
    })
  }
}

# A file serves both execution modes; workspace variables reach only remote runs.
output "variables" {
  description = "The stack.auto.tfvars.json of each STACK/COMPONENT."
  value       = { for key, instance in local.instances : key => jsonencode(merge(instance.inputs, { stack = instance.stack })) }
}
