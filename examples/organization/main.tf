# From nothing to an organization with teams, a VCS-backed workspace, and a run that a policy checks.
# It needs a user's token, since no other kind can create an organization.
#
# To try it with no account, and with opa on PATH:
#
#   cp -r code /tmp/shop && git -C /tmp/shop init && git -C /tmp/shop add . && git -C /tmp/shop commit -m Start
#   terraform init
#   terraform-provider-hcptf sandbox --repo acme/shop=/tmp/shop -- \
#     sh -c 'terraform apply -var github_token=any && terraform destroy -var github_token=any'
terraform {
  required_providers {
    hcptf = { source = "registry.terraform.io/terraformproviderhcptf/hcptf" }
  }
}

variable "name" {
  description = "Name of the new organization. It must be unique on the server."
  type        = string
  default     = "acme"
}

variable "repository" {
  description = "A GitHub repository that holds the files in code/."
  type        = string
  default     = "acme/shop"
}

variable "github_token" {
  type      = string
  ephemeral = true
}

variable "teams" {
  description = "Each team's members, and its access to the workspace."
  type        = map(object({ access = string, members = set(string) }))
  default = {
    developers = { access = "write", members = ["ada@example.com", "grace@example.com"] }
    auditors   = { access = "read", members = ["grace@example.com"] }
  }
}

resource "hcptf_organization" "this" {
  name  = var.name
  email = "platform@example.com"
}

resource "hcptf_organization_membership" "this" {
  for_each     = toset(flatten(values(var.teams)[*].members))
  organization = hcptf_organization.this.name
  email        = each.key
}

resource "hcptf_team" "this" {
  for_each     = var.teams
  organization = hcptf_organization.this.name
  name         = each.key
}

resource "hcptf_team_organization_members" "this" {
  for_each                    = var.teams
  team_id                     = hcptf_team.this[each.key].id
  organization_membership_ids = [for email in each.value.members : hcptf_organization_membership.this[email].id]
}

resource "hcptf_oauth_client" "github" {
  organization           = hcptf_organization.this.name
  name                   = "github"
  service_provider       = "github"
  http_url               = "https://github.com"
  api_url                = "https://api.github.com"
  oauth_token_wo         = var.github_token
  oauth_token_wo_version = 1
}

resource "hcptf_workspace" "shop" {
  organization = hcptf_organization.this.name
  name         = "shop"
  vcs_repo = {
    identifier     = var.repository
    oauth_token_id = hcptf_oauth_client.github.oauth_token_id
  }
}

resource "hcptf_team_access" "shop" {
  for_each     = var.teams
  team_id      = hcptf_team.this[each.key].id
  workspace_id = hcptf_workspace.shop.id
  access       = each.value.access
}

resource "hcptf_policy_set" "guardrails" {
  organization  = hcptf_organization.this.name
  name          = "guardrails"
  kind          = "opa"
  source_dir    = "${path.module}/policies"
  workspace_ids = [hcptf_workspace.shop.id]
}

variable "size" {
  description = "The policy refuses more than 10."
  type        = number
  default     = 3
}

resource "hcptf_variable" "size" {
  workspace_id = hcptf_workspace.shop.id
  category     = "terraform"
  key          = "size"
  value        = var.size
}

# `terraform destroy` empties the workspace while its variable and its policies are still there.
resource "hcptf_teardown" "shop" {
  workspace_id = hcptf_workspace.shop.id
  depends_on   = [hcptf_variable.size, hcptf_policy_set.guardrails]
}

resource "hcptf_run" "shop" {
  workspace_id = hcptf_workspace.shop.id
  triggers     = { size = hcptf_variable.size.value_id }
  depends_on   = [hcptf_teardown.shop]
}

output "servers" {
  value = hcptf_run.shop.outputs.servers
}
