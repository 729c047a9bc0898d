version: "2"
run:
  timeout: 10m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forcetypeassert
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        below-the-framework:
          files: ["**/internal/api/**", "**/internal/runner/**", "**/internal/collector/**", "!$test"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
              desc: the API layer and the runner also serve commands that are not plugins
        tfkit:
          files: ["**/internal/tfkit/**", "!$test"]
          deny:
            - pkg: github.com/hashicorp/go-tfe
              desc: tfkit knows nothing of the API
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api
              desc: tfkit knows nothing of the API
        sandbox:
          files: ["**/internal/sandbox/**", "!$test"]
          deny:
            - pkg: github.com/hashicorp/go-tfe
              desc: the sandbox shares no code with the client, so that one mistake cannot make both agree
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api
              desc: the sandbox shares no code with the client, so that one mistake cannot make both agree
        services:
          files: ["**/internal/service/**", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service
              desc: services do not import each other
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [forcetypeassert]
formatters:
  enable: [gofmt, goimports]
