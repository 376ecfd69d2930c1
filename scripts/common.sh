# Shared by the scripts in this folder, which make runs from the top of the checkout.
# shellcheck shell=sh disable=SC2034 # the scripts use the variables

umask 022
version=$(sed -n 's/^ *Version *= *"\(.*\)".*/\1/p' FyneApp.toml)
app_id=$(sed -n 's/^ *ID *= *"\(.*\)".*/\1/p' FyneApp.toml)
checkout=$PWD

# All work happens in a scratch folder, so that the checkout stays clean.
work=$(mktemp -d)
chmod 755 "$work"
cleanup=:
trap 'set +e; eval "$cleanup"; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# at_exit COMMAND runs before those given earlier.
at_exit() { cleanup="$1; $cleanup"; }

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

pack() { (cd "$checkout" && CGO_ENABLED=0 go run ./internal/cmd/pack "$@"); }

# stage_linux DIR lays out both programs and the desktop integration as under a prefix.
stage_linux() {
	pack linux "$1"
	CGO_ENABLED=1 go build -ldflags '-s -w' -o "$1/bin/proflens" .
	CGO_ENABLED=0 go build -ldflags '-s -w' -o "$1/bin/proflens-cli" ./cmd/proflens-cli
}

# stage_macos APP ARCH... builds the bundle, with programs for each architecture.
stage_macos() {
	app=$1
	shift
	pack macos "$app"
	mkdir -p "$app/Contents/MacOS"
	# Unlike MACOSX_DEPLOYMENT_TARGET, these flags are in Go's cache key, so no object for a newer system is reused.
	oldest=-mmacosx-version-min=12.0
	for arch; do
		CGO_CFLAGS="-O2 $oldest" CGO_LDFLAGS="-O2 $oldest" GOARCH=$arch CGO_ENABLED=1 go build -ldflags '-s -w' -o "$work/window.$arch" .
		GOARCH=$arch CGO_ENABLED=0 go build -ldflags '-s -w' -o "$work/cli.$arch" ./cmd/proflens-cli
	done
	lipo -create -output "$app/Contents/MacOS/proflens" "$work"/window.*
	lipo -create -output "$app/Contents/MacOS/proflens-cli" "$work"/cli.*
}

# sign_macos APP OPTION... signs the inner program first, as codesign requires.
sign_macos() {
	app=$1
	shift
	codesign --force "$@" "$app/Contents/MacOS/proflens-cli"
	codesign --force "$@" "$app"
	codesign --verify --deep --strict "$app"
}
