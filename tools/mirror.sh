#!/bin/sh
# Copies a build into the mirror that Terraform and OpenTofu both search without being told to.
#
# Usage: VERSION=X.Y.Z tools/mirror.sh PROVIDER_BINARY
set -eu

provider=${1:?give the path of the provider binary}
namespace=terraformproviderhcptf
mirror=$HOME/.terraform.d/plugins
if [ "$(go env GOOS)" = windows ]; then
	mirror=$APPDATA/terraform.d/plugins
fi

# Each CLI puts its own registry's host before a source that names none.
for host in registry.terraform.io registry.opentofu.org; do
	folder=$mirror/$host/$namespace/hcptf/${VERSION:?}/$(go env GOOS)_$(go env GOARCH)
	file=$folder/terraform-provider-hcptf_v$VERSION$(go env GOEXE)
	mkdir -p "$folder"
	# A file that is running cannot be overwritten, but it can be removed.
	rm -f "$file"
	cp "$provider" "$file"
done

cat <<MESSAGE
Installed version $VERSION in $mirror. Use it with:

  terraform {
    required_providers {
      hcptf = { source = "$namespace/hcptf" }
    }
  }

Where a configuration has locked an earlier build of $VERSION, remove its hcptf entry from
.terraform.lock.hcl and run init again.
MESSAGE
