# test, lint, vet and fuzz cover every module in the tree, so a new one needs no edit here.
MODULES := $(sort $(patsubst %/go.mod,%,$(shell find . -name go.mod -not -path '*/.*' -not -path '*/testdata/*')))

# test-race, test-386 and cross repeat the build, so they omit the modules that take minutes to
# compile. 'make test TESTFLAGS=-race' includes those.
PORTABLE_MODULES := $(filter-out ./adapters/etcd ./adapters/kube,$(filter . ./adapters/%,$(MODULES)))

TESTFLAGS  ?=
BENCHFLAGS ?=
FUZZTIME   ?= 30s

CROSS_TARGETS := linux/arm linux/arm64 darwin/arm64 darwin/amd64 windows/amd64

# The version is in the path, so changing it reinstalls.
LINT_VERSION := v2.16.0
LINT_DIR     := $(CURDIR)/.tools/golangci-lint-$(LINT_VERSION)
LINT         := $(LINT_DIR)/golangci-lint

# The Kubernetes tests run against these, unless KUBEBUILDER_ASSETS names others.
KUBERNETES_VERSION    := 1.34.3
ETCD_VERSION          := 3.4.16
SETUP_ENVTEST_VERSION := v0.25.3
ENVTEST_DIR           := $(CURDIR)/.tools/envtest

# Tagged code needs cgo, and untagged code has its own stubs: check both where possible.
CGO      = $(and $(filter 1,$(shell go env CGO_ENABLED)),$(shell command -v $(firstword $(shell go env CC))))
TAG_SETS = '' $(if $(CGO),nvml)

# The packages that the tag changes.
NVML_PACKAGES := ./stats/gpu/nvml ./examples/gpustat

# for-each-module runs a command in every module, or in those of its second argument, and stops at the first failure.
for-each-module = @set -e; for module in $(or $(2),$(MODULES)); do echo "== $@ $$module"; (cd $$module; $(1)); done

.PHONY: test test-docs test-race test-386 cross api envtest-assets lint vet fmt-check bench fuzz generate-schemas check-schemas generate-codec check-codec

# internal/release reads files outside its module, so Go's test cache would miss a change to them.
test:
ifeq ($(KUBEBUILDER_ASSETS),)
	@$(MAKE) --no-print-directory envtest-assets || \
		{ [ "$$CI" != true ] && echo "no API server: skipping the Kubernetes tests that need one"; }
endif
	$(call for-each-module,go test $$([ $$module != ./internal/release ] || echo -count=1 -timeout=30m) $(TESTFLAGS) ./...)
	$(if $(CGO),go test -tags nvml $(TESTFLAGS) $(NVML_PACKAGES),@echo "no cgo or no C compiler: skipping the tests tagged nvml")

test-docs:
	go test -C internal/release -count=1 -run 'Manual|Readme' .

test-race:
	$(call for-each-module,go test -race ./...,$(PORTABLE_MODULES))
	go test -C internal/peers -race -run Concurrent .

test-386:
	$(call for-each-module,GOARCH=386 go test ./...,$(PORTABLE_MODULES))

cross:
	$(call for-each-module,for target in $(CROSS_TARGETS); do \
		echo "-- $$target"; CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build -o /dev/null ./...; \
	done,$(PORTABLE_MODULES) ./examples/controlplane)

api:
	go test -C internal/release -run API . -update

envtest-assets:
	@.ci/envtest-assets '$(ENVTEST_DIR)' $(KUBERNETES_VERSION) $(ETCD_VERSION) $(SETUP_ENVTEST_VERSION)

lint: fmt-check vet
	@test -x '$(LINT)' || GOBIN='$(LINT_DIR)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	$(call for-each-module,for tags in $(TAG_SETS); do '$(LINT)' run --build-tags="$$tags" ./...; done)

vet:
	$(call for-each-module,for tags in $(TAG_SETS); do go vet -tags="$$tags" ./...; done)

fmt-check:
	@set -e; files=$$("$$(go env GOROOT)/bin/gofmt" -s -l .); \
	if [ -n "$$files" ]; then echo "run gofmt -s -w on:"; echo "$$files"; exit 1; fi

# Built in its module but run from here, so that -dir is relative to the repository root.
bench:
	@go build -C internal/peers -o '$(CURDIR)/.tools/bench' ./cmd/bench
	@.tools/bench $(BENCHFLAGS)

# go test fuzzes one target of one package at a time.
fuzz:
	$(call for-each-module,packages=$$(go list ./...); \
	for package in $$packages; do \
		listing=$$(go test -list '^Fuzz' $$package) || { echo "$$listing"; exit 1; }; \
		for target in $$(echo "$$listing" | grep '^Fuzz'); do \
			echo "-- $$package $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 3s $$package; \
		done; \
	done)

# adapters/kube/generate.mk adds the recipes for its own files.
generate: generate-schemas generate-codec
generate-check: check-schemas check-codec

generate-codec:
	go generate -C adapters/grpc .

check-codec:
	go test -C adapters/grpc -run GeneratedFileIsCurrent ./internal/codecgen

generate-schemas:
	go run -C internal/schemas .

# The files are outside that module, so Go's test cache would miss a change to them.
check-schemas:
	go test -C internal/schemas -count=1 -run FilesAreCurrent .

include adapters/kube/generate.mk
