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
	prefix=${PREFIX:-$HOME/.local}
	if [ $# = 0 ]; then
		stage_macos "$work/Proflens.app" "$(go env GOARCH)"
		sign_macos "$work/Proflens.app" --sign -
	fi
	each_shared_file unlink_file
	rm -rf "$installed" "$prefix/bin/proflens" "$prefix/bin/proflens-cli"
	[ $# = 0 ] || return 0
	mkdir -p "$HOME/Applications" "$prefix/bin"
	mv "$work/Proflens.app" "$installed"
	ln -s "$installed/Contents/MacOS/proflens" "$installed/Contents/MacOS/proflens-cli" "$prefix/bin"
	each_shared_file link_file
	/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister -f "$installed"
	echo "Installed $installed, with links in $prefix."
}

# each_shared_file COMMAND runs it for each manual page and completion of the installed app, as share/PATH.
each_shared_file() {
	[ -d "$installed/Contents/Resources/share" ] || return 0
	(cd "$installed/Contents/Resources" && find share -type f) | while read -r file; do "$1" "$file"; done
}
link_file() { mkdir -p "$prefix/${1%/*}" && ln -sf "$installed/Contents/Resources/$1" "$prefix/$1"; }
unlink_file() { rm -f "$prefix/$1"; }

case $(go env GOOS) in
darwin) install_macos "$@" ;;
windows) fail "on Windows, run make package-windows and then the installer in dist" ;;
*) install_linux "$@" ;;
esac
