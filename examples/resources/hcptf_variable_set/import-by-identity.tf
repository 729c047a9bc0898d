import {
  to = hcptf_variable_set.defaults
  identity = {
    id = "varset-3FgH8jMn6PqS2vXy"
  }
}
