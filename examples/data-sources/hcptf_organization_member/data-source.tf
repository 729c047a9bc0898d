data "hcptf_organization_member" "on_call" {
  email = "on-call@acme.example"
}

output "on_call_user_id" {
  value = data.hcptf_organization_member.on_call.user_id
}
