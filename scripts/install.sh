#!/bin/sh
# make install, and with --uninstall make uninstall. Reads PREFIX and DESTDIR.
set -eu
. scripts/common.sh

install_linux() {
	if [ $# = 0 ]; then
		stage_linux "$work"
	else # the names are enough to remove them
		pack linux "$work"
		mkdir "$work/bin"
		touch "$work/bin/proflens" "$work/bin/proflens-cli"
	fi
	cp assets/packaging/install.sh "$work"
	"$work/install.sh" "$@" "${PREFIX:-}"
}

install_macos() {
	installed=$HOME/Applications/Proflens.app
	bin=${PREFIX:-$HOME/.local}/bin
	if [ $# = 0 ]; then
		stage_macos "$work/Proflens.app" "$(go env GOARCH)"
		sign_macos "$work/Proflens.app" --sign -
	fi
	rm -rf "$installed" "$bin/proflens" "$bin/proflens-cli"
	[ $# = 0 ] || return 0
	mkdir -p "$HOME/Applications" "$bin"
	mv "$work/Proflens.app" "$installed"
	ln -s "$installed/Contents/MacOS/proflens" "$installed/Contents/MacOS/proflens-cli" "$bin"
	/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister -f "$installed"
	echo "Installed $installed, with links in $bin."
}

case $(go env GOOS) in
darwin) install_macos "$@" ;;
windows) fail "on Windows, run make package-windows and then the installer in dist" ;;
*) install_linux "$@" ;;
esac
