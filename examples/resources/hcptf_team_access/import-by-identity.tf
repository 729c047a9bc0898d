import {
  to = hcptf_team_access.app
  identity = {
    id = "tws-5RkW2bNc8XqT4mZd"
  }
}
