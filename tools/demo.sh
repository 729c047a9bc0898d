#!/bin/sh
# Applies examples/platform against the sandbox, in a temporary folder with a CLI configuration of its own.
#
# Usage: CLI=terraform PROVIDER=bin/terraform-provider-hcptf tools/demo.sh
set -eu
: "${CLI:?give the path of terraform or tofu}" "${PROVIDER:?give the path of the provider binary}"

# The script starts itself again inside the sandbox.
if [ "${1:-}" != --inside ]; then
	root=$(cd "$(dirname "$0")/.." && pwd)
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	trap 'exit 130' INT TERM

	plugin=$work/mirror/registry.terraform.io/terraformproviderhcptf/hcptf/0.0.1/$(go env GOOS)_$(go env GOARCH)
	mkdir -p "$plugin" "$work/platform"
	cp "$PROVIDER" "$plugin/terraform-provider-hcptf_v0.0.1"
	cp -R "$root"/examples/platform/*.tf "$root/examples/platform/code" "$work/platform"
	printf 'provider_installation {\n  filesystem_mirror {\n    path = "%s"\n  }\n}\n' "$work/mirror" >"$work/cli.tfrc"

	unset TF_DATA_DIR TF_PLUGIN_CACHE_DIR TF_WORKSPACE
	export TF_CLI_CONFIG_FILE="$work/cli.tfrc" CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_INPUT=0
	cd "$work/platform"
	"$PROVIDER" sandbox --cli "$CLI" -- "$root/tools/demo.sh" --inside
	exit
fi

# step TITLE ARGUMENTS... runs the CLI and shows its progress lines, or everything if it fails.
step() {
	printf '\n== %s\n' "$1"
	shift
	echo "\$ $(basename "$CLI") $*"
	if ! "$CLI" "$@" -no-color >step.log 2>&1; then
		cat step.log >&2
		exit 1
	fi
	grep -E 'complete after|complete!|^No changes|^app_|^Warning: This plan|must be replaced|successfully initialized' step.log
}

step "Install the provider" init
step "One apply brings up the platform and runs its three workspaces in order" apply -auto-approve
step "The next plan is empty" plan -detailed-exitcode
step "A new revision starts one new run" apply -auto-approve -var revision=2
[ "$(grep -c 'Creation complete' step.log)" = 1 ] || {
	echo "Expected exactly one new run." >&2
	exit 1
}
step "One destroy empties the workspaces in reverse order, then deletes them" destroy -auto-approve -var revision=2
