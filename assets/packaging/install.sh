#!/bin/sh
# Installs the Proflens that lies beside this script, or removes it again:
#
#     ./install.sh [--uninstall] [PREFIX]
#
# PREFIX is ~/.local, or /usr/local for root. DESTDIR stages for a package.
set -eu
umask 022

action=install
if [ "${1:-}" = --uninstall ]; then
	action=uninstall
	shift
fi
if [ "$(id -u)" = 0 ]; then standard=/usr/local; else standard=$HOME/.local; fi
prefix=${1:-$standard}
# shellcheck disable=SC2088 # make passes PREFIX=~/x on as it is
case $prefix in
/*) ;;
"~/"*) prefix=$HOME/${prefix#"~/"} ;;
*) prefix=$PWD/$prefix ;;
esac
prefix=${prefix%/}
target=${DESTDIR:-}$prefix
cd "$(dirname "$0")"
if [ "$(cd "$target/" 2>/dev/null && pwd -P)" = "$(pwd -P)" ]; then
	echo "Choose a prefix other than the folder that holds install.sh." >&2
	exit 1
fi

# Prints the path as Exec= wants it. The Desktop Entry Specification escapes twice:
# once inside the quotes, and once more as in every string value.
desktop_argument() {
	case $1 in
	*[!A-Za-z0-9/._+-]*) printf '"%s"' "$(printf %s "$1" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')" ;;
	*) printf %s "$1" ;;
	esac
}

find bin share -type f | while read -r file; do
	rm -f "$target/$file"
	[ $action = install ] || continue
	mkdir -p "$(dirname "$target/$file")"
	case $file in
	bin/*) install -m 755 "$file" "$target/$file" ;;
	*.desktop) # the prefix need not be on the desktop's PATH
		{ grep -v '^Exec=' "$file" && printf 'Exec=%s %%F\n' "$(desktop_argument "$prefix/bin/proflens")"; } >"$target/$file" ;;
	*) install -m 644 "$file" "$target/$file" ;;
	esac
done
[ $action = install ] || rmdir "$target/share/doc/proflens" 2>/dev/null || true
[ -z "${DESTDIR:-}" ] || exit 0

refresh() {
	if ! command -v "$1" >/dev/null; then
		echo "$1 is missing, so a double-click may not find Proflens." >&2
	elif [ -d "$2" ]; then
		XDG_DATA_HOME=$prefix/share "$@"
	fi
}
refresh update-mime-database "$prefix/share/mime"
refresh update-desktop-database "$prefix/share/applications"
# A newer folder makes desktops pass over their icon cache.
touch -c "$prefix/share/icons/hicolor"

if [ $action = uninstall ]; then
	echo "Removed Proflens from $prefix."
	exit 0
fi
echo "Installed Proflens in $prefix."
case :$PATH: in
*:"$prefix/bin":*) ;;
*) echo "Add $prefix/bin to PATH to start it by name." ;;
esac
case :${XDG_DATA_HOME:-$HOME/.local/share}:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}: in
*:"$prefix/share":* | *:"$prefix/share/":*) ;;
*) echo "Add $prefix/share to XDG_DATA_DIRS for the menu entry, double-click, and completion in bash and fish." ;;
esac
case ${SHELL:-} in
*/zsh) [ "$prefix" = /usr/local ] || echo "Add $prefix/share/zsh/site-functions to fpath, before compinit, for completion in zsh." ;;
esac
