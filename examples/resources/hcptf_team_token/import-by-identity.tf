import {
  to = hcptf_team_token.ci
  identity = {
    id = "at-6RkD2wYh8NcV4mQs"
  }
}
