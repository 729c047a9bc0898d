#!/bin/sh
# Generates docs/ from the schemas, templates/ and examples/. With --check it changes nothing,
# and fails if docs/ is not current.
#
# Usage: tools/docs.sh PROVIDER_BINARY [--check]
set -eu

provider=${1:?give the path of the provider binary}
cd "$(dirname "$0")/.."
root=$PWD

# Always the same Terraform: older ones, and OpenTofu, leave list resources and actions out of the schema.
terraform=$(tools/pinned.sh terraform)
work=$(mktemp -d .tools/docs.XXXXXX)
trap 'rm -rf "${root:?}/$work"' EXIT
trap 'exit 130' INT TERM

# tfplugindocs looks for the schema under the hashicorp namespace, whatever the provider's own is.
folder=$work/mirror/registry.terraform.io/hashicorp/hcptf/0.0.1/$(go env GOOS)_$(go env GOARCH)
mkdir -p "$folder"
cp "$provider" "$folder/"
echo 'provider "hcptf" {}' >"$work/main.tf"
: >"$work/cli.tfrc"
export CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE="$root/$work/cli.tfrc"
unset TF_DATA_DIR TF_PLUGIN_CACHE_DIR
"$terraform" -chdir="$work" init -plugin-dir=mirror >/dev/null
"$terraform" -chdir="$work" providers schema -json >"$work/schema.json"

tfplugindocs() {
	if ! go -C tools tool tfplugindocs "$@" --provider-name terraform-provider-hcptf \
		--providers-schema "$root/$work/schema.json" >"$work/log" 2>&1; then
		cat "$work/log" >&2
		exit 1
	fi
}
tfplugindocs generate --provider-dir "$root" --rendered-provider-name hcptf --rendered-website-dir "$work/docs"
tfplugindocs validate --provider-dir "$root/$work"

if [ "${2:-}" != --check ]; then
	rm -rf docs
	mv "$work/docs" docs
elif ! diff -ru docs "$work/docs"; then
	echo "docs/ is not current. Run 'make docs', and commit the result." >&2
	exit 1
fi
