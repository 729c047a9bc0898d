terraform {
  required_providers {
    tfe = {
      source                = "hashicorp/tfe"
      configuration_aliases = [tfe.faraway]
    }
  }
}

resource "tfe_workspace" "this" { name = "app" }

resource "tfe_workspace" "faraway" {
  provider = tfe.faraway
  name     = "app"
}

resource "tfe_variable" "blank" {
  workspace_id = tfe_workspace.this.id
  category     = "env"
  key          = "BLANK"
}

output "workspace" {
  value = tfe_workspace.this
}
