resource "hcptf_policy" "no_deletes" {
  name         = "no-deletes"
  kind         = "opa"
  query        = "data.terraform.no_deletes.deny"
  enforce_mode = "mandatory"

  policy = <<-REGO
    package terraform.no_deletes

    import rego.v1

    deny contains change.address if {
      some change in input.plan.resource_changes
      "delete" in change.change.actions
    }
  REGO
}
