# By the IDs of the team and the membership.
terraform import hcptf_team_organization_member.ada team-4KpW8sYd2NcR6vTe/ou-9HbL3xQm7ZfA5uJw
# By organization, email address and team name.
terraform import hcptf_team_organization_member.ada acme/ada@acme.example/developers
