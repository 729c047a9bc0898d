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
	command=$1
	shift
	if ! "$CLI" "$command" -no-color "$@" >step.log 2>&1; then
		cat step.log >&2
		exit 1
	fi
	grep -E 'complete after|complete!|^No changes|^app_|^Warning: (This plan|Plan in)|^  - replace |must be replaced|successfully initialized' step.log
}

step "Install the provider" init
step "One apply brings up the platform and runs its three workspaces in order" apply -auto-approve
step "The next plan is empty" plan -detailed-exitcode
step "A new revision starts one new run" apply -auto-approve -var revision=2
[ "$(grep -c 'Creation complete' step.log)" = 1 ] || {
	echo "Expected exactly one new run." >&2
	exit 1
}

deploy() {
	sed "s/shop:[0-9.]*/shop:$1/" code/app/main.tf >edited && mv edited code/app/main.tf
}
deploy 2.0
step "After an edit to the app's code, the plan names what its run will replace" plan -var revision=2 -out=reviewed
grep -q 'replace terraform_data.deployment' step.log

printf '\n== The saved plan refuses code that was edited after the review\n$ %s apply reviewed\n' "$(basename "$CLI")"
deploy 6.6
if "$CLI" apply -no-color reviewed >step.log 2>&1 || ! grep 'code is not what was reviewed' step.log; then
	cat step.log >&2
	exit 1
fi
deploy 2.0
step "With the edit undone, review again" plan -var revision=2 -out=reviewed
step "The apply does what was reviewed" apply reviewed
step "One destroy empties the workspaces in reverse order, then deletes them" destroy -auto-approve -var revision=2
