#!/bin/sh
# Prints the absolute path of the CLI to use: TF_ACC_TERRAFORM_PATH if it is set, else a terraform
# or tofu of version 1.11 or later from PATH, else the pinned Terraform.
set -eu

absolute() {
	echo "$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"
}

is_recent() {
	CHECKPOINT_DISABLE=1 "$1" version 2>/dev/null |
		awk -F '[ v.]+' '/^(Terraform|OpenTofu) v/ { recent = $2 > 1 || $2 == 1 && $3 >= 11 } END { exit !recent }'
}

if [ -n "${TF_ACC_TERRAFORM_PATH:-}" ]; then
	if ! cli=$(command -v "$TF_ACC_TERRAFORM_PATH") || ! is_recent "$cli"; then
		echo "$0: TF_ACC_TERRAFORM_PATH is $TF_ACC_TERRAFORM_PATH, which is not Terraform or OpenTofu 1.11 or later" >&2
		exit 1
	fi
	absolute "$cli"
	exit
fi

for name in terraform tofu; do
	if cli=$(command -v $name) && is_recent "$cli"; then
		absolute "$cli"
		exit
	fi
done
exec "$(dirname "$0")/pinned.sh" terraform
