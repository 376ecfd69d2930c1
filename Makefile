# Every target gets the tools that it lacks. `make help` lists the targets.
#
# Fyne's C code takes minutes to compile, and any change of build tags or compiler
# flags compiles it again. All native builds here therefore use Go's defaults.

GOLANGCI_LINT := .tools/golangci-lint-v2.15.0/golangci-lint
ACTIONLINT := .tools/actionlint-v1.7.12/actionlint

EXE := $(if $(filter Windows_NT,$(OS)),.exe)
NEED := scripts/need.sh

# These tests, and those of the statistics, take minutes under the race detector, on code that other tests run there too.
SLOW_TESTS := Pprof|Corpus|Endless|StaysSmall|RatesOn|GivesNoFinding|MirrorsThe|UnderAnyQuery|TestRecorded|FreshRecordings|Objdump|Chromium|CopiedCommandPrints|UnderACap|Inflates|MeasuredFirst
RACE_PACKAGES = $(shell go list -tags ci ./engine/... ./views/... ./app/internal/... | grep -v -e /compare/verdict -e /compare/trend)

# Recipes read these from the environment, so that any file name survives the shell.
export FILE PREFIX DESTDIR
GIVEN_FILE := $${FILE:+"$$FILE"}

.NOTPARALLEL:
.PHONY: build cli run test race lint bench install uninstall version clean help
.PHONY: package-linux package-windows package-macos check-linux check-windows check-macos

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
	@# Building first keeps the end-to-end tests from compiling Fyne a second time, beside go test.
	go build ./...
	go test ./...

race: ## the engine's and the window's tests under the race detector, less the slowest
	@$(NEED) build 'test?'
	@# The ci tag leaves out Fyne's C code, which -race would compile again.
	SEEDS=$${SEEDS:-2} go test -race -tags ci -timeout 20m -skip '$(SLOW_TESTS)' $(RACE_PACKAGES) ./internal/background ./internal/memo

lint: $(GOLANGCI_LINT) $(ACTIONLINT) ## linters, and vet for all three systems
	@$(NEED) build lint
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet ./app/internal/native ./cmd/...
	GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go vet ./app/internal/native ./cmd/...
	$(ACTIONLINT)
	shellcheck -x scripts/*.sh assets/packaging/*.sh .ci/run

bench: build ## benchmarks beside pprof, on FILE=… or a generated profile
	@$(NEED) bench screen
	go run ./internal/cmd/bench $(GIVEN_FILE)

install: version ## both programs and the desktop integration, under PREFIX=…
	@$(NEED) build 'run?' 'desktop?'
	scripts/install.sh

uninstall: ## remove what install put under PREFIX=…
	@$(NEED)
	scripts/install.sh --uninstall

package-linux: version ## deb, rpm and tarball in dist/
	@$(NEED) build linux
	scripts/package-linux.sh

package-windows: version ## installer and portable zip in dist/
	@$(NEED) windows
	scripts/package-windows.sh

package-macos: version ## universal app in a dmg in dist/; needs a Mac
	@$(NEED) macos
	scripts/package-macos.sh

check-linux: package-linux ## install the deb on this system, open profiles, uninstall
	@$(NEED) screen desktop check-linux
	scripts/check-linux.sh

check-windows: package-windows ## the same under wine, with the engine's tests
	@$(NEED) screen check-windows
	scripts/check-windows.sh

check-macos: version ## the bundle's layout and Info.plist; needs no Mac
	@$(NEED) check-macos
	scripts/check-macos.sh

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
