# By ID.
terraform import hcptf_team_project_access.payments tprj-6JtV9cLd3YrU7nAe
# By organization, project and team.
terraform import hcptf_team_project_access.payments acme/payments/developers
