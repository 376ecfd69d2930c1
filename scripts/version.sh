#!/bin/sh
# Copies the version from FyneApp.toml into internal/version, if it has changed.
set -eu

source=internal/version/version.go
version=$(sed -n 's/^ *Version *= *"\(.*\)".*/\1/p' FyneApp.toml)
if ! grep -qF "const number = \"$version\"" $source; then
	echo "Setting the version in $source to $version"
	updated=$(sed "s/^const number = .*/const number = \"$version\"/" $source)
	printf '%s\n' "$updated" >$source
fi
