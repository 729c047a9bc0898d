import {
  to = hcptf_team.platform
  identity = {
    id = "team-4KpW8sYd2NcR6vTe"
  }
}
