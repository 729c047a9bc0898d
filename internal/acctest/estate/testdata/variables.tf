variable "given" {
  type = map(string)
}

variable "revision" {
  type    = string
  default = null
}
