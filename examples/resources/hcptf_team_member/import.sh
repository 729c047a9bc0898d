# By the team's ID and the user name.
terraform import hcptf_team_member.ada team-4KpW8sYd2NcR6vTe/ada
# By organization, user name and team name.
terraform import hcptf_team_member.ada acme/ada/developers
