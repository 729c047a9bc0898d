import {
  to = hcptf_team_organization_member.ada
  identity = {
    id = "team-4KpW8sYd2NcR6vTe/ou-9HbL3xQm7ZfA5uJw"
  }
}
