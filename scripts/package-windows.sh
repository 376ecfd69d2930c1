#!/bin/sh
# Builds the installer and the portable zip in dist/, on Linux or in MSYS2.
set -eu
. scripts/common.sh

pack windows "$work"
# Fyne's C code is thin wrappers, and -O1 without debug data compiles them sooner.
export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc CGO_CFLAGS=-O1
windres=$(command -v x86_64-w64-mingw32-windres || command -v windres)

# build NAME PACKAGE LDFLAGS. Go takes resources only from a file in the package's folder.
build() {
	resources=$checkout/$2/resources_windows_amd64.syso
	at_exit "rm -f \"\$checkout/$2/resources_windows_amd64.syso\""
	(cd "$work" && "$windres" -O coff -o "$resources" "$1.rc")
	go build -trimpath -ldflags "-s -w $3" -o "$work/Proflens/$1.exe" "$2"
}
build proflens . '-H windowsgui'
CGO_ENABLED=0
build proflens-cli ./cmd/proflens-cli ''

name=proflens-$version-windows-amd64
(cd "$work" && makensis -V2 -WX installer.nsi && zip -qr portable.zip Proflens)
mkdir -p dist
mv "$work/proflens-setup.exe" "dist/$name-setup.exe"
mv "$work/portable.zip" "dist/$name.zip"
ls "dist/$name-setup.exe" "dist/$name.zip"
