data "hcptf_projects" "all" {}

output "project_ids" {
  value = { for project in data.hcptf_projects.all.projects : project.name => project.id }
}
