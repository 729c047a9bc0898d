# Each run's outputs become the next workspace's variables. A run names the version of its
# variable as a trigger, so it waits for the variable and runs again when that changes.
# Each teardown comes after its variable and code, which a destroy run needs, and before its run,
# which may fail halfway. A destroy goes through them in reverse order.

resource "hcptf_variable" "cidr" {
  workspace_id = hcptf_workspace.component["network"].id
  category     = "terraform"
  key          = "cidr"
  value        = "10.0.0.0/16"
}

resource "hcptf_teardown" "network" {
  workspace_id = hcptf_workspace.component["network"].id
  depends_on   = [hcptf_variable.cidr, hcptf_configuration_version.component]
}

resource "hcptf_run" "network" {
  workspace_id             = hcptf_workspace.component["network"].id
  configuration_version_id = hcptf_configuration_version.component["network"].id
  triggers                 = { cidr = hcptf_variable.cidr.value_id }
  depends_on               = [hcptf_teardown.network]
}

resource "hcptf_variable" "subnet" {
  workspace_id = hcptf_workspace.component["cluster"].id
  category     = "terraform"
  key          = "subnet"
  value        = hcptf_run.network.outputs.subnet
}

resource "hcptf_teardown" "cluster" {
  workspace_id = hcptf_workspace.component["cluster"].id
  depends_on   = [hcptf_variable.subnet, hcptf_configuration_version.component]
}

resource "hcptf_run" "cluster" {
  workspace_id             = hcptf_workspace.component["cluster"].id
  configuration_version_id = hcptf_configuration_version.component["cluster"].id
  triggers                 = { subnet = hcptf_variable.subnet.value_id }
  depends_on               = [hcptf_teardown.cluster]
}

resource "hcptf_variable" "endpoint" {
  workspace_id = hcptf_workspace.component["app"].id
  category     = "terraform"
  key          = "endpoint"
  value        = hcptf_run.cluster.outputs.endpoint
}

resource "hcptf_teardown" "app" {
  workspace_id = hcptf_workspace.component["app"].id
  when_blocked = "discard"
  depends_on   = [hcptf_variable.endpoint, hcptf_configuration_version.component]
}

# The outer plan shows what the app's run will do, and approved_plan holds the run to that.
data "hcptf_plan" "app" {
  workspace  = "platform-app"
  source_dir = "${path.module}/code/app"
  revision   = var.revision
}

resource "hcptf_run" "app" {
  workspace_id             = hcptf_workspace.component["app"].id
  configuration_version_id = hcptf_configuration_version.component["app"].id
  revision                 = var.revision
  triggers                 = { endpoint = hcptf_variable.endpoint.value_id }
  approved_plan            = data.hcptf_plan.app.approval
  depends_on               = [hcptf_teardown.app]

  # A run that the trigger below queued would hold the workspace until someone confirmed it.
  when_blocked = "discard"
}

# Whenever anybody applies the cluster, the app gets a plan to review. The trigger comes after
# the first runs and goes before the teardowns, so it sets off none of them.
resource "hcptf_run_trigger" "app_follows_cluster" {
  sourceable_id = hcptf_workspace.component["cluster"].id
  workspace_id  = hcptf_workspace.component["app"].id
  depends_on    = [hcptf_run.app]
}
