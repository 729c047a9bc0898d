resource "hcptf_project" "payments" {
  name = "payments"
}

# Only the workspaces of one project may use this pool.
resource "hcptf_agent_pool" "build" {
  name                = "build"
  organization_scoped = false
  allowed_project_ids = [hcptf_project.payments.id]
}
