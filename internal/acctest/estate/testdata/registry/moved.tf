resource "hcptf_registry_module" "from_tags" {
  vcs_repo = {
    identifier         = "acme/terraform-aws-tagged"
    display_identifier = "acme/terraform-aws-tagged"
    oauth_token_id     = var.given.oauth_token
  }
}

resource "hcptf_registry_module" "from_branch" {
  organization    = "sandbox"
  name            = "queue"
  module_provider = "aws"
  initial_version = "1.0.0"
  vcs_repo = {
    identifier                 = "acme/modules"
    display_identifier         = "acme/modules"
    github_app_installation_id = var.given.github_app
    branch                     = "main"
    tags                       = false
    source_directory           = "queue"
  }
  test_config = {
    tests_enabled = true
  }
}

resource "hcptf_registry_module" "recommended" {
  organization    = "sandbox"
  registry_name   = "public"
  namespace       = "terraform-aws-modules"
  name            = "vpc"
  module_provider = "aws"
}

resource "hcptf_no_code_module" "plain" {
  registry_module = hcptf_registry_module.recommended.id
}

resource "hcptf_no_code_module" "with_options" {
  registry_module = var.given.published_module
  version_pin     = "1.0.0"
  variable_options = [
    { name = "size", type = "string", options = ["small", "large"] },
    { name = "owner", type = "string" },
  ]
}

resource "hcptf_registry_provider" "own" {
  name = "widget"
}

resource "hcptf_registry_provider" "recommended" {
  registry_name = "public"
  namespace     = "hashicorp"
  name          = "aws"
}

resource "hcptf_registry_gpg_key" "releases" {
  ascii_armor = <<-EOT
    -----BEGIN PGP PUBLIC KEY BLOCK-----

    xo0Eay6PTAEEAMS78CILe5kIJWcrbfnYOhbADM8Pf33WhnnirRohATudBouRSJm7
    dTD3A4+OZm7YcmCMilnPVjTn5AiU0wZr31PBw75gvdCBMflTOEKo4sID5JHPSuyt
    LDBHivxFo+s3ZYUmn1ZHXGQmS7KKLrSu0hgBGqFU1T7cJfZz6XcJlMFxABEBAAHN
    HkV4YW1wbGUgPHJlbGVhc2VzQGV4YW1wbGUuY29tPsLAOwQTAQgAbwWCay6PTAIL
    BwkQK2KJ9FPfQ/41FAAAAAAAHAAQc2FsdEBub3RhdGlvbnMub3BlbnBncGpzLm9y
    ZywENe1eYD3Ozl3tZg8t1pACFQgCFgACGQECmwMCHgEWIQShw/5EW2zbBB5Mn04r
    Yon0U99D/gAAjHwEAIgEhDqQmIAOUbrIKddUbjEH9P9lWE/Sc9KHR64fnv6zCfuc
    XEiIHUn3VcSUGLUn5MrmIGFx4DeZCwN/82hutv4A3p1l4wOS/s/nK25LtkFE7t0R
    xoWAZyPBsWjdvbRGL5a6jRC9Sndm3K4CRGw255zQf8tdKNxT6gKOZ16UsSQd
    =msRv
    -----END PGP PUBLIC KEY BLOCK-----
  EOT
}
