#!/bin/sh
# Rehearses a release for this platform: builds and signs it with a throwaway key, verifies it as
# a registry would, installs the zip from a mirror, and applies examples/platform with both CLIs.
#
# Usage: VERSION=X.Y.Z tools/release-check.sh
set -eu

cd "$(dirname "$0")/.."
root=$PWD
goreleaser=$(tools/pinned.sh goreleaser)
terraform=$(tools/pinned.sh terraform)
tofu=$(tools/pinned.sh tofu)
os=$(go env GOHOSTOS) arch=$(go env GOHOSTARCH)
release=terraform-provider-hcptf_${VERSION:?}
archive=${release}_${os}_$arch.zip
sums=${release}_SHA256SUMS

fail() {
	echo "$0: $*" >&2
	exit 1
}

work=$(mktemp -d)
export GNUPGHOME="$work/gnupg" CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1
unset TF_DATA_DIR TF_PLUGIN_CACHE_DIR
trap 'gpgconf --homedir "$work/gnupg" --kill gpg-agent; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

mkdir -m 700 "$GNUPGHOME"
gpg --batch --quiet --passphrase '' --quick-generate-key 'Release check' rsa3072 sign 1d
GPG_FINGERPRINT=$(gpg --list-secret-keys --with-colons | awk -F : '$1 == "fpr" { print $10; exit }')
export GPG_FINGERPRINT

{
	sed -e "s/^\( *goos:\).*/\1 [$os]/" -e "s/^\( *goarch:\).*/\1 [$arch]/" .goreleaser.yml
	echo "dist: $work/dist"
} >"$work/goreleaser.yml"
"$goreleaser" release --snapshot --config "$work/goreleaser.yml"

cd "$work/dist"
# Only publishing gives the manifest its release name.
cp "$root/terraform-registry-manifest.json" "${release}_manifest.json"
for file in "$archive" "${release}_manifest.json"; do
	grep -q "  $file\$" "$sums" || fail "$sums does not cover $file"
done
if command -v sha256sum >/dev/null; then sha256sum -c "$sums"; else shasum -a 256 -c "$sums"; fi
gpg --verify "$sums.sig" "$sums"
if grep -q 'BEGIN PGP' "$sums.sig"; then
	fail "the signature is ASCII-armored, and the registries need a binary one"
fi

unzip -q "$archive" -d "$work/unpacked"
provider=$work/unpacked/terraform-provider-hcptf_v$VERSION
[ "$("$provider" version)" = "terraform-provider-hcptf $VERSION" ] || fail "the binary does not report version $VERSION"

for host in registry.terraform.io registry.opentofu.org; do
	mkdir -p "$work/mirror/$host/terraformproviderhcptf/hcptf"
	cp "$archive" "$work/mirror/$host/terraformproviderhcptf/hcptf/"
done
export TF_CLI_CONFIG_FILE="$work/cli.tfrc"
cat >"$TF_CLI_CONFIG_FILE" <<CONFIG
provider_installation {
  filesystem_mirror {
    path = "$work/mirror"
  }
}
CONFIG

for cli in "$terraform" "$tofu"; do
	copy=$work/$(basename "$cli")
	cp -R "$root/examples/platform" "$copy"
	cd "$copy"
	rm -rf .terraform .terraform.lock.hcl terraform.tfstate*
	# shellcheck disable=SC2016 # The inner shell expands $0.
	"$provider" sandbox --cli "$cli" -- sh -ec '
		"$0" init -input=false
		"$0" apply -input=false -auto-approve -no-color
		"$0" plan -input=false -detailed-exitcode' "$cli" >"$work/log" 2>&1 || {
		cat "$work/log" >&2
		fail "$cli could not apply examples/platform in one go with $archive"
	}
	echo "$(basename "$cli"): $(grep -a 'Apply complete' "$work/log")"
done
echo "The release of $VERSION for $os/$arch is sound."
