# The file names here are the ones that the Terraform and OpenTofu registries look for.
version: 2
project_name: terraform-provider-hcptf

builds:
  - binary: "{{ .ProjectName }}_v{{ .Version }}"
    # tools/release-check.sh rewrites these two lines, so keep each list on one.
    goos: [darwin, freebsd, linux, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  algorithm: sha256
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

release:
  prerelease: auto
  extra_files: *manifest

# A CLI selects a prerelease only when asked for it by name, so a snapshot has a plain version.
snapshot:
  version_template: '{{ envOrDefault "VERSION" "0.0.1" }}'
