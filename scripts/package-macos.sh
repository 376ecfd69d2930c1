#!/bin/sh
# Builds a universal Proflens.app in a dmg in dist/. It is signed ad hoc, unless:
#   MACOS_SIGN_IDENTITY                        a Developer ID in the keychain: signs with it
#   APPLE_ID, APPLE_TEAM_ID, APPLE_PASSWORD    also notarizes (an app-specific password)
set -eu
. scripts/common.sh

[ "$(uname -s)" = Darwin ] || fail "the macOS package needs a Mac, for Apple's SDK; make check-macos checks the bundle anywhere"
identity=${MACOS_SIGN_IDENTITY:-}
[ -n "$identity" ] || [ -z "${APPLE_ID:-}" ] || fail "notarizing needs MACOS_SIGN_IDENTITY as well"

bundle=$work/image/Proflens.app
stage_macos "$bundle" arm64 amd64
if [ -n "$identity" ]; then
	sign_macos "$bundle" --sign "$identity" --options runtime --timestamp
else
	sign_macos "$bundle" --sign -
fi
ln -s /Applications "$work/image/Applications"

mkdir -p dist
dmg=dist/proflens-$version-macos.dmg
hdiutil create -ov -volname Proflens -fs HFS+ -format UDZO -srcfolder "$work/image" "$dmg"
if [ -n "$identity" ]; then
	codesign --force --sign "$identity" --timestamp "$dmg"
fi
if [ -n "${APPLE_ID:-}" ]; then
	xcrun notarytool submit "$dmg" --wait --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_PASSWORD"
	xcrun stapler staple "$dmg" # fails unless Apple accepted it
fi
ls "$dmg"
