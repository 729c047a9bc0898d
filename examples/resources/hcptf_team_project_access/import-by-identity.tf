import {
  to = hcptf_team_project_access.payments
  identity = {
    id = "tprj-6JtV9cLd3YrU7nAe"
  }
}
