# Copy this to .github/workflows/ of a repository that has the configuration, with a remote backend, at its root.
# Secrets: TFE_PLAN_TOKEN may plan but not apply. TFE_APPLY_TOKEN belongs to the environment "production",
# which should require a reviewer. Give each job the credentials of your backend too.
name: Workspaces

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 5 * * *"

permissions:
  contents: read

concurrency: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}

env:
  TF_IN_AUTOMATION: "1"
  TF_INPUT: "0"
  TFE_ORGANIZATION: acme

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false
      - name: Plan
        env:
          TFE_TOKEN: ${{ secrets.TFE_PLAN_TOKEN }}
          TF_VAR_check_drift: ${{ github.event_name == 'schedule' }}
        run: |
          terraform init
          terraform plan -out=reviewed.tfplan
          terraform show -json reviewed.tfplan | jq -f previews.jq >previews.json
          jq -r '"### What the runs will do", .[].summary' previews.json | tee "$GITHUB_STEP_SUMMARY" >summary.md
      - name: Post the summary
        if: github.event_name == 'pull_request'
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: gh pr comment "$NUMBER" --body-file summary.md --edit-last --create-if-none
      - name: Fail on drift
        if: github.event_name == 'schedule'
        run: jq -e 'all(.changes == {} and .drifted == [])' previews.json
      # A saved plan holds the state, so anyone who can read the artifact can read that.
      - uses: actions/upload-artifact@v4
        if: github.event_name == 'push'
        with:
          name: plan
          path: |
            reviewed.tfplan
            .terraform/hcptf-*
          include-hidden-files: true
          retention-days: 1

  apply:
    if: github.event_name == 'push'
    needs: plan
    runs-on: ubuntu-latest
    environment: production
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false
      - uses: actions/download-artifact@v4
        with:
          name: plan
      - name: Apply the saved plan
        env:
          TFE_TOKEN: ${{ secrets.TFE_APPLY_TOKEN }}
        run: |
          terraform init
          terraform apply reviewed.tfplan
