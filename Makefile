# Every target gets the tools that it lacks. `make help` lists the targets.
#
# Fyne's C code takes minutes to compile, and any change of build tags or compiler
# flags compiles it again. All native builds here therefore use Go's defaults.

GOLANGCI_LINT := .tools/golangci-lint-v2.15.0/golangci-lint
ACTIONLINT := .tools/actionlint-v1.7.12/actionlint

EXE := $(if $(filter Windows_NT,$(OS)),.exe)
NEED := scripts/need.sh

# Recipes read these from the environment, so that any file name survives the shell.
export FILE PREFIX DESTDIR
GIVEN_FILE := $${FILE:+"$$FILE"}

.NOTPARALLEL:
.PHONY: build cli run test race lint bench version clean help

build: cli ## bin/proflens and bin/proflens-cli
	@$(NEED) build
	@test -e bin/proflens$(EXE) || echo "The first build of the window compiles its graphics library, which takes a few minutes."
	CGO_ENABLED=1 go build -o bin/proflens$(EXE) .

cli: version ## bin/proflens-cli alone, without cgo
	@$(NEED)
	CGO_ENABLED=0 go build -o bin/proflens-cli$(EXE) ./cmd/proflens-cli

run: build ## open FILE=…, or the built-in sample
	@$(NEED) 'run?'
	bin/proflens$(EXE) "$${FILE:---sample}"

test: ## all tests; needs no display
	@$(NEED) build 'screen?' 'test?'
	go test ./...

race: ## the engine's tests under the race detector
	@$(NEED) build 'test?'
	go test -race ./engine/... ./app/internal/native

lint: $(GOLANGCI_LINT) $(ACTIONLINT) ## linters, and vet for all three systems
	@$(NEED) build lint
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet ./app/internal/native ./cmd/...
	GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go vet ./app/internal/native ./cmd/...
	$(ACTIONLINT)
	shellcheck scripts/*.sh .ci/run

bench: build ## benchmarks beside pprof, on FILE=… or a generated profile
	@$(NEED) bench screen
	go run ./internal/cmd/bench $(GIVEN_FILE)

version: ## copy the version from FyneApp.toml into the programs
	@scripts/version.sh

clean: ## remove programs, packages and tools
	rm -rf bin dist .tools

help: ## this list
	@sed -n 's/^\([a-z-]*\):.* ## /\1|/p' Makefile | awk -F '|' '{ printf "  make %-16s %s\n", $$1, $$2 }'

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$(@D)))

$(ACTIONLINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@$(lastword $(subst -, ,$(@D)))
