import {
  to = hcptf_team_members.developers
  identity = {
    id = "team-4KpW8sYd2NcR6vTe"
  }
}
