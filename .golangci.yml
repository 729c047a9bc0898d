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
    - lll
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    lll:
      line-length: 140
    depguard:
      rules:
        below-the-framework:
          files: ["**/internal/api/**", "**/internal/runner/**", "**/internal/collector/**", "!$test"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
              desc: the API layer and the runner also serve commands that are not plugins
        shared-by-services:
          files: ["**/internal/rootmodule/**", "**/internal/inheritable/**", "**/internal/runkit/**", "**/internal/tfkit/**", "**/internal/runner/**", "**/internal/collector/**", "**/internal/api/**", "**/internal/ledger/**", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service
              desc: imports go down the layout
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider
              desc: imports go down the layout
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin
              desc: imports go down the layout
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox
              desc: imports go down the layout
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest
              desc: imports go down the layout
        api:
          files: ["**/internal/api/**", "**/internal/ledger/**", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner
              desc: imports go down the layout
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/collector
              desc: imports go down the layout
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit
              desc: imports go down the layout
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit
              desc: imports go down the layout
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
        sandbox-lists:
          files: ["**/internal/sandbox/lists/**", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox
              desc: lists is below every other package of the sandbox
        sandbox-kernel:
          files: ["**/internal/sandbox/kernel/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel
            - github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox
              desc: the kernel knows no domain and no engine
        sandbox-engine:
          files: ["**/internal/sandbox/engine/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox
              desc: the engine knows nothing of the kernel or of stored objects
            - pkg: net/http
              desc: the engine knows nothing of HTTP
        sandbox-repository:
          files: ["**/internal/sandbox/repository/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine
            - github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox
              desc: a repository knows nothing of the kernel or of stored objects
        sandbox-core:
          files: ["**/internal/sandbox/core/**", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain
              desc: a domain registers a hook with the core, which imports none
        sandbox-domains:
          files: ["**/internal/sandbox/domain/**", "!**/internal/sandbox/domain/notification/**", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain
              desc: domains do not import each other
        sandbox-notification:
          files: ["**/internal/sandbox/domain/notification/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/team
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain
              desc: notification imports only team, whose members are its recipients
        commands:
          files: ["**/internal/export/**", "**/internal/migrate/**", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service
              desc: the commands learn of resources through the provider, so that they cannot drift from what a CLI sees
            - pkg: github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox
              desc: imports go down the layout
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
