# By ID.
terraform import hcptf_team.platform team-4KpW8sYd2NcR6vTe
# By organization and name.
terraform import hcptf_team.platform acme/platform
