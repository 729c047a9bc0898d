policy "small-fleet" {
  query             = "data.terraform.small_fleet.deny"
  enforcement_level = "mandatory"
}
