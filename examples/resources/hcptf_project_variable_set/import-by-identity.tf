import {
  to = hcptf_project_variable_set.credentials
  identity = {
    project_id      = "prj-7BcN2xKq5TzRw8Lm"
    variable_set_id = "varset-3FgH8jMn6PqS2vXy"
  }
}
