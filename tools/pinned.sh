#!/bin/sh
# Prints the path of this project's pinned version of a tool, after installing it into .tools/ if
# it is not there: from conda-forge where micromamba exists, and otherwise from its maker.
#
# Usage: tools/pinned.sh NAME
set -eu

fail() {
	echo "$0: $*" >&2
	exit 1
}

name=${1:-}
package=$name module='' releases=''
case $name in
terraform)
	version=1.15.5
	releases=${TERRAFORM_RELEASES:-https://releases.hashicorp.com/terraform}/$version
	;;
tofu)
	version=1.11.5 package=opentofu
	releases=${TOFU_RELEASES:-https://github.com/opentofu/opentofu/releases/download}/v$version
	;;
golangci-lint) version=2.12.2 module=github.com/golangci/golangci-lint/v2/cmd/golangci-lint ;;
goreleaser) version=2.11.2 module=github.com/goreleaser/goreleaser/v2 ;;
opa) version=1.17.0 module=github.com/open-policy-agent/opa ;;
actionlint) version=1.7.12 module=github.com/rhysd/actionlint/cmd/actionlint ;;
*) fail "name one of terraform, tofu, opa, golangci-lint, goreleaser and actionlint" ;;
esac

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
prefix=$tools/$name-$version
program=$prefix/bin/$name$(go env GOEXE)

download_release() {
	archive=${name}_${version}_$(go env GOHOSTOS)_$(go env GOHOSTARCH).zip
	sums=${name}_${version}_SHA256SUMS
	for file in "$archive" "$sums"; do
		curl --fail --silent --show-error --location --retry 3 --output "$prefix/$file" "$releases/$file" ||
			fail "cannot download $releases/$file. Install $name yourself, and put it on PATH"
	done
	want=$(awk -v file="$archive" '$2 == file { print $1 }' "$prefix/$sums")
	got=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$prefix/$archive")
	[ "${got%% *}" = "$want" ] || fail "$archive does not match its published checksum, so it was not installed"
	unzip -q "$prefix/$archive" "$(basename "$program")" -d "$prefix/bin"
	rm "$prefix/$archive" "$prefix/$sums"
}

# The marker comes last, so that an interrupted installation is started afresh.
if [ ! -e "$prefix/installed" ]; then
	echo "Installing $name $version into $prefix" >&2
	rm -rf "$prefix"
	if command -v micromamba >/dev/null; then
		micromamba create --yes --quiet --root-prefix "$tools/mamba" --prefix "$prefix" \
			--override-channels --channel conda-forge "$package==$version" >&2
	elif [ -n "$module" ]; then
		GOBIN=$prefix/bin go install "$module@v$version"
	else
		mkdir -p "$prefix"
		download_release
	fi
	[ -x "$program" ] || fail "the installation left no $program"
	touch "$prefix/installed"
fi
echo "$program"
