variable "team" {
  type    = string
  default = "owners"
}

data "hcptf_team" "this" {
  name = var.team
}

resource "hcptf_project" "payments" {
  name = "payments"
}

resource "hcptf_team_project_access" "payments" {
  project_id = hcptf_project.payments.id
  team_id    = data.hcptf_team.this.id
  access     = "custom"

  project_access = {
    variable_sets = "read"
  }

  workspace_access = {
    runs      = "apply"
    variables = "write"
    create    = true
  }
}
