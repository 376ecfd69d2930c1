#!/bin/sh
# Installs the Windows packages in dist/ under wine, opens a profile through its
# association, uninstalls, and runs the engine's tests.
set -eu
. scripts/common.sh
. scripts/screen.sh

name=$checkout/dist/proflens-$version-windows-amd64
export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
start_screen
at_exit 'wineserver -k; wineserver -w' # the server of this prefix only
# Debian's wine command first complains that 32-bit programs will not run.
wine=$(command -v wine64 || command -v /usr/lib/wine/wine64 || command -v wine)
"$wine" wineboot -i 2>/dev/null
drive=$WINEPREFIX/drive_c

# Go's runtime needs ProcessPrng, which wine 8 lacks.
if [ ! -e "$drive/windows/system32/bcryptprimitives.dll" ]; then
	x86_64-w64-mingw32-gcc -shared -o "$drive/windows/system32/bcryptprimitives.dll" -x c - -ladvapi32 <<-EOF
		#include <windows.h>
		#include <ntsecapi.h>
		__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }
	EOF
fi

reg() { "$wine" reg "$@" | tr -d '\r'; }
# value KEY [NAME] prints a string from the registry, or nothing.
value() {
	if [ $# = 1 ]; then reg query "$1" /ve; else reg query "$1" /v "$2"; fi | sed -n 's/.*REG_[A-Z_]*SZ *//p' | sed '/^(value not set)$/d'
}
want() { [ "$2" = "$3" ] || fail "$1 is '$2', not '$3'"; }
in_registry() {
	for key in 'HKCU\Software\Classes' 'HKLM\Software\Classes' 'HKCU\Environment' 'HKLM\System\CurrentControlSet\Control\Session Manager' \
		'HKCU\Software\Microsoft\Windows\CurrentVersion' 'HKLM\Software\Microsoft\Windows\CurrentVersion'; do
		reg query "$key" /s
	done | grep -ai proflens
}
uninstall() {
	"$wine" "$1/uninstall.exe" /S
	wineserver -w # the uninstaller goes on as a copy of itself
	! find "$drive" -name 'Proflens*' | grep . || fail "files are left" # the user's settings stay
	! in_registry || fail "registry entries are left"
}
classes='HKCU\Software\Classes'

echo "== the portable zip"
unzip -q "$name.zip" -d "$work"
portable=$work/Proflens
[ -s "$portable/THIRD-PARTY-LICENSES.txt" ] || fail "no licences"
for program in proflens proflens-cli; do
	"$wine" "$portable/$program.exe" --version | grep -qF "$version" || fail "$program --version is not $version"
	x86_64-w64-mingw32-objdump -p "$portable/$program.exe" >"$work/$program.txt"
	for resource in 0x00000e 0x000010; do # an icon, version data
		grep -q "Entry: ID: $resource" "$work/$program.txt" || fail "$program.exe lacks the resource $resource"
	done
	! grep -i 'DLL Name: lib' "$work/$program.txt" || fail "$program.exe needs a DLL of the compiler's"
done
grep -q 'Subsystem.*Windows GUI' "$work/proflens.txt" || fail "proflens.exe opens a console"
grep -q 'Subsystem.*Windows CUI' "$work/proflens-cli.txt" || fail "proflens-cli.exe has no console"

echo "== installing for one user"
reg add "$classes\\.prof" /ve /d Former.Owner /f >/dev/null
reg add "$classes\\.gz" /ve /d Some.Archiver /f >/dev/null
reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d '%USERPROFILE%\bin' /f >/dev/null
"$wine" "$name-setup.exe" /S
"$wine" "$name-setup.exe" /S # again, as an upgrade does
folder=$(value 'HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Proflens' InstallLocation)
for extension in $(pack extensions | grep -vF .); do
	type=$(value "$classes\\.$extension")
	want "the command for .$extension" "$(value "$classes\\$type\\shell\\open\\command")" "\"$folder\\proflens.exe\" \"%1\""
done
for extension in gz pb txt json; do
	reg query "$classes\\.$extension\\OpenWithProgids" | grep -q Proflens || fail "no Open with for .$extension"
	! value "$classes\\.$extension" | grep Proflens || fail ".$extension was taken over"
done
want PATH "$(value 'HKCU\Environment' Path)" "%USERPROFILE%\\bin;$folder"
find "$drive/users" -path '*Start Menu*' -name Proflens.lnk | grep -q . || fail "no Start menu entry"
! in_registry | grep HKEY_LOCAL_MACHINE || fail "the installer wrote outside the user's registry"
uninstall "$(dirname "$(find "$drive/users" -name proflens.exe)")"
want "the owner of .prof" "$(value "$classes\\.prof")" Former.Owner
want "the owner of .gz" "$(value "$classes\\.gz")" Some.Archiver
want PATH "$(value 'HKCU\Environment' Path)" '%USERPROFILE%\bin'

echo "== a PATH too long for the installer stays as it is"
long=$(seq 200 | sed 's/.*/C:\\tool&/' | paste -sd ';')
reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d "$long" /f >/dev/null
"$wine" "$name-setup.exe" /S
uninstall "$(dirname "$(find "$drive/users" -name proflens.exe)")"
want PATH "$(value 'HKCU\Environment' Path)" "$long"

echo "== installing for all users, whose associations alone wine launches"
"$wine" "$name-setup.exe" /S /ALLUSERS
installed="$drive/Program Files/Proflens"
file="my профиль 分析.pprof"
printf 'main;work 30\nmain;idle 10\n' >"$drive/stacks.folded"
"$wine" "$installed/proflens-cli.exe" export --to pprof -o "C:\\$file" 'C:\stacks.folded'
"$wine" start "C:\\$file"
expect_window "$file"
uninstall "$installed"

echo "== starting without OpenGL"
start_screen -extension GLX
timeout 120 "$wine" "$portable/proflens.exe" 2>&1 | grep -q 'needs OpenGL' || fail "no reason on standard error"
"$wine" start /unix "$portable/proflens.exe" >/dev/null 2>&1
expect_window Proflens # the message box

echo "== the engine's tests"
# A server that stays, so that no test starts while one is shutting down.
wineserver -k || true
wineserver -w
wineserver -p
"$wine" cmd /c exit >/dev/null 2>&1 # or its services would hold the first test's output open
# Wine 8 lacks the call that os.RemoveAll tries first, which would fail every test with
# a temporary folder. An extra file in package testing switches Go to its older way.
goroot=$(go env GOROOT)
cat >"$work/wine.go" <<EOF
package testing

import "internal/syscall/windows"

func init() { windows.TestDeleteatFallback = true }
EOF
echo "{\"Replace\": {\"$goroot/src/testing/wine.go\": \"$work/wine.go\"}}" >"$work/overlay.json"
# Tests that need other programs, such as a compiler, skip here.
PROFLENS_REQUIRE_TESTDATA='' GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go test -overlay "$work/overlay.json" -vet=off \
	-exec "env WINEDEBUG=fixme-all GOROOT=Z:$goroot $wine" ./engine/... ./app/cli/... ./app/internal/native
echo "The Windows packages pass."
