#!/bin/sh
# Checks the bundle's layout and Info.plist on any system. On a Mac with the dmg in
# dist/, it checks that bundle instead, and opens profiles through Finder's events,
# unless PROFLENS_NO_WINDOW is set.
set -eu
. scripts/common.sh

bundle=$work/Proflens.app
dmg=dist/proflens-$version-macos.dmg
check_bundle() {
	# shellcheck disable=SC2046 # a list of words
	python3 scripts/check-bundle.py "$bundle" "$version" $(pack extensions)
}

if [ "$(uname -s)" != Darwin ] || [ ! -e "$dmg" ]; then
	pack macos "$bundle"
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go build -o "$bundle/Contents/MacOS/proflens-cli" ./cmd/proflens-cli
	# The window cannot be linked without Apple's SDK, so the other program takes its place.
	cp "$bundle/Contents/MacOS/proflens-cli" "$bundle/Contents/MacOS/proflens"
	check_bundle
	exit
fi

hdiutil attach -quiet -nobrowse -mountpoint "$work/image" "$dmg"
cp -R "$work/image/Proflens.app" "$bundle"
hdiutil detach -quiet "$work/image"
check_bundle
codesign --verify --deep --strict "$bundle"
lipo "$bundle/Contents/MacOS/proflens" -verify_arch arm64 x86_64
[ -z "${PROFLENS_NO_WINDOW:-}" ] || exit 0

# Reading titles needs a permission that a script cannot grant, so the trace tells.
printf 'main;work 30\n' >"$work/at launch.folded"
cp "$work/at launch.folded" "$work/while running.folded"
touch "$work/trace"
traced() { grep -c '^trace: ' "$work/trace" || true; }
await() {
	for _ in $(seq 120); do
		if eval "$2"; then return; fi
		sleep 0.5
	done
	cat "$work/trace"
	fail "Proflens did not open the file $1"
}
# shellcheck disable=SC2016 # expanded at exit
at_exit 'kill $(lsof -t "$bundle/Contents/MacOS/proflens")'
open --env PROFLENS_TRACE=1 --stderr "$work/trace" -a "$bundle" "$work/at launch.folded"
await "at launch" "grep -q '^trace: first-table' \"\$work/trace\""
sleep 2
before=$(traced)
open "$work/while running.folded"
await "while running" "[ \$(traced) -gt $before ]"
echo "The macOS package passes."
