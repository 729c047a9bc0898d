variable "public_key" {
  description = "What gpg --armor --export prints for the RSA key that signs the releases."
  type        = string
}

resource "hcptf_registry_gpg_key" "releases" {
  ascii_armor = var.public_key
}

# Each release of a provider names the key that signed it.
output "key_id" {
  value = hcptf_registry_gpg_key.releases.id
}
