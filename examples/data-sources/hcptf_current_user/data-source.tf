data "hcptf_current_user" "this" {}

output "applied_by" {
  value = data.hcptf_current_user.this.username
}
