# By ID.
terraform import hcptf_team_access.app tws-5RkW2bNc8XqT4mZd
# By organization, workspace, and the team's name or the grant's ID.
terraform import hcptf_team_access.app acme/app/developers
terraform import hcptf_team_access.app acme/app/tws-5RkW2bNc8XqT4mZd
