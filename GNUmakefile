# VERSION is what `make install` and the release check call the provider. A release takes its tag's.
VERSION ?= 0.1.0
# TESTFLAGS is added to go test, as in: make test TESTFLAGS='-race -run Rotation'
TESTFLAGS ?=
PACKAGES ?= ./...

PROVIDER := $(CURDIR)/bin/terraform-provider-hcptf$(shell go env GOEXE)

export VERSION
export CHECKPOINT_DISABLE = 1
# Cached findings name files by their path, so a cache shared with a deleted checkout gives false ones.
export GOLANGCI_LINT_CACHE = $(CURDIR)/.tools/lint-cache

.PHONY: build install test testacc histories lint docs docs-check demo bench cross-build cross-check release-check

build:
	go build -ldflags '-X main.version=$(VERSION)' -o '$(PROVIDER)' .

install: build
	@tools/mirror.sh '$(PROVIDER)'

# go vet belongs to `make lint`; here it would analyse every dependency a second time.
test:
	cli=$$(tools/find-cli.sh) && opa=$$(command -v opa || tools/pinned.sh opa) && PATH="$$PATH:$$(dirname "$$opa")" \
		HCPTF_ACC_LIVE= TF_ACC=1 TF_ACC_TERRAFORM_PATH="$$cli" go test -count=1 -vet=off -timeout 30m $(PACKAGES) $(TESTFLAGS)

# One package at a time, because all tests share the token's rate limit.
testacc:
	@: "$${TFE_HOSTNAME:?name the server to test against}" "$${TFE_TOKEN:?give a user or team token}" "$${TFE_ORGANIZATION:?name an organization to create test objects in}"
	cli=$$(tools/find-cli.sh) && HCPTF_ACC_LIVE=1 TF_ACC=1 TF_ACC_TERRAFORM_PATH="$$cli" \
		go test -count=1 -timeout 2h -p 1 -parallel 2 -run '^TestAcc' $(PACKAGES) $(TESTFLAGS)

# Other histories on each run, unless HCPTF_SEED is set.
histories:
	cli=$$(tools/find-cli.sh) && HCPTF_ACC_LIVE= TF_ACC=1 TF_ACC_TERRAFORM_PATH="$$cli" \
		HCPTF_HISTORIES=$${HCPTF_HISTORIES:-300} HCPTF_SEED=$${HCPTF_SEED:-random} \
		go test -count=1 -timeout 0 -v -run '^TestHistories$$' ./internal/acctest/histories $(TESTFLAGS)

lint:
	go vet $(PACKAGES)
	lint=$$(tools/pinned.sh golangci-lint) && "$$lint" run --allow-parallel-runners $(PACKAGES) && \
		if [ -n "$$(find tools -name '*.go')" ]; then cd tools && go vet ./... && "$$lint" run --allow-parallel-runners ./...; fi

docs: build
	tools/docs.sh '$(PROVIDER)'

docs-check: build
	tools/docs.sh '$(PROVIDER)' --check

demo: build
	@cli=$$(tools/find-cli.sh) && CLI="$$cli" PROVIDER='$(PROVIDER)' tools/demo.sh

# Set TFE_PROVIDER to the path of a hashicorp/tfe binary to measure it in the same run.
bench: build
	@cli=$$(tools/find-cli.sh) && CLI="$$cli" PROVIDER='$(PROVIDER)' TFE_PROVIDER='$(TFE_PROVIDER)' go run ./internal/acctest/bench $(BENCHFLAGS)

cross-build:
	goreleaser=$$(tools/pinned.sh goreleaser) && "$$goreleaser" build --snapshot --clean --parallelism 1

cross-check:
	go run ./internal/acctest/crosscheck darwin/arm64 freebsd/amd64 windows/amd64

release-check:
	tools/release-check.sh
