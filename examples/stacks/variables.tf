variable "prefix" {
  description = "Start of every name, to keep them apart from the organization's others."
  type        = string
  default     = "acme"
}

variable "stacks" {
  description = "Where each stack executes, and the inputs of each of its components."
  type = map(object({
    execution_mode = optional(string, "remote")
    components     = map(map(string))
  }))
  default = {
    dev = {
      execution_mode = "local"
      components = {
        network = { cidr = "10.1.0.0/16" }
        app     = { replicas = 1 }
      }
    }
    prod = {
      components = {
        network = { cidr = "10.2.0.0/16" }
        app     = { replicas = 3 }
      }
    }
  }
}
