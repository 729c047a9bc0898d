import {
  to = hcptf_team_member.ada
  identity = {
    id = "team-4KpW8sYd2NcR6vTe/ada"
  }
}
