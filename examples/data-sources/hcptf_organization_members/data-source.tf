data "hcptf_organization_members" "all" {}

output "unanswered_invitations" {
  value = data.hcptf_organization_members.all.members_waiting[*].email
}
