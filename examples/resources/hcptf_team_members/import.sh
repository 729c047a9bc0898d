# By the team's ID.
terraform import hcptf_team_members.developers team-4KpW8sYd2NcR6vTe
# By organization and team name.
terraform import hcptf_team_members.developers acme/developers
