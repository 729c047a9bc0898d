# By ID. The server never shows the secret again, so `token` is null.
terraform import hcptf_team_token.ci at-6RkD2wYh8NcV4mQs
# By the names of the organization and the team, and the description.
terraform import hcptf_team_token.ci 'acme/deployers/CI 1'
# A team's legacy token, which has no description, by the team's ID.
terraform import hcptf_team_token.ci team-4TnB7xKe3WgZ9pLc
