# terraform output -raw backend > ../network/backend.tf.json
output "backend" {
  value = provider::hcptf::cloud_block({
    hostname     = "app.terraform.io"
    organization = "acme"
    name         = "prod-network"
  })
}
