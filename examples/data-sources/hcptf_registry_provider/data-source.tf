data "hcptf_registry_provider" "widget" {
  name = "widget"
}

output "provider_id" {
  value = data.hcptf_registry_provider.widget.id
}
