#!/bin/sh
# Gets what a make target lacks: need.sh GROUP...
# On Debian and Ubuntu it installs the packages, saying so first. Elsewhere it names
# what is missing. A group written as GROUP? is wanted, but the target runs without it.
# shellcheck disable=SC2317 # the checks are called through want
set -eu

system=$(uname -s)
packages=
missing=

# want PACKAGE WHAT CHECK...: notes that PACKAGE provides WHAT, unless CHECK passes.
want() {
	package=$1 what=$2
	shift 2
	"$@" >/dev/null 2>&1 && return
	packages="$packages $package"
	missing="$missing
  $what (Debian: $package)"
}

program() { want "$1" "$2" command -v "$2"; }
header() { want "$1" "the header $2" has_header "$2"; }
has_header() { printf '#include <%s>\n' "$1" | "${CC:-cc}" -E -; }

# Data and plug-ins have no portable test, so only dpkg is asked about them.
data() {
	command -v dpkg-query >/dev/null || return 0
	for name; do want "$name" "$name" is_installed "$name"; done
}
is_installed() { dpkg-query -W -f '${Status}\n' "$1" | grep -q 'ok installed'; }

check() {
	case $system/$1 in
	Darwin/build | Darwin/macos) want - "Apple's command line tools: xcode-select --install" xcode-select -p ;;
	Linux/build)
		program gcc "${CC:-cc}"
		program pkg-config pkg-config
		header libc6-dev stdlib.h
		header libgl1-mesa-dev GL/glx.h
		header libx11-dev X11/Xlib.h
		header libxcursor-dev X11/Xcursor/Xcursor.h
		header libxi-dev X11/extensions/XInput2.h
		header libxinerama-dev X11/extensions/Xinerama.h
		header libxrandr-dev X11/extensions/Xrandr.h
		header libxxf86vm-dev X11/extensions/xf86vmode.h
		;;
	*/build) program gcc gcc ;;
	Linux/run) data libgl1-mesa-dri ;;
	Linux/screen)
		program xvfb Xvfb
		data libgl1-mesa-dri
		;;
	Linux/test)
		program g++ g++
		program git git
		program binutils objcopy
		program dbus-daemon dbus-daemon
		;;
	Linux/slow-test)
		program chromium chromium
		program dwz dwz
		program zsh zsh
		program fish fish
		program mandoc mandoc
		program graphviz dot
		program linux-perf perf
		program nodejs node
		program ruby-stackprof stackprof
		program python3 python3
		program valgrind callgrind_annotate
		program default-jdk-headless javac
		program debuginfod debuginfod
		program iproute2 ip
		program google-perftools google-pprof
		program qemu-user qemu-aarch64
		program gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc
		header libgoogle-perftools-dev gperftools/profiler.h
		header libjemalloc-dev jemalloc/jemalloc.h
		data fonts-noto-cjk fonts-dejavu-core libc6-dev-arm64-cross
		;;
	*/make) program make make ;;
	*/bench)
		program gzip gzip
		program nodejs node
		[ "$system" != Linux ] || program xdotool xdotool
		;;
	*/lint) program shellcheck shellcheck ;;
	Linux/desktop)
		program shared-mime-info update-mime-database
		program desktop-file-utils update-desktop-database
		;;
	*/linux)
		program dpkg-dev dpkg-shlibdeps
		program rpm rpmbuild
		;;
	*/check-linux)
		program appstream appstreamcli
		program man-db man
		program zsh zsh
		program fish fish
		data bash-completion
		program libglib2.0-bin gio
		program xdg-utils xdg-open
		program libfile-mimeinfo-perl mimetype # without it xdg-open ignores names
		program xdotool xdotool
		;;
	*/windows)
		program gcc-mingw-w64-x86-64-win32 x86_64-w64-mingw32-gcc
		program nsis makensis
		program zip zip
		;;
	*/check-windows)
		program "wine wine64" wine
		data wine64-preloader
		program xdotool xdotool
		program unzip unzip
		;;
	*/check-macos) program python3 python3 ;;
	*/macos | */run | */screen | */test | */slow-test | */desktop) ;; # nothing to get on this system
	*) echo "need.sh: $1 cannot be had on $system" >&2 && exit 2 ;;
	esac
}

apt_install() {
	[ "$system" = Linux ] && command -v apt-get >/dev/null || return 1
	sudo=
	if [ "$(id -u)" != 0 ]; then
		command -v sudo >/dev/null || return 1
		sudo=sudo
	fi
	echo "Installing missing system packages${sudo:+ with sudo}:$packages" >&2
	apt="$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600"
	$apt update || echo "apt-get update failed; trying the package lists as they are" >&2
	# shellcheck disable=SC2086 # a list of names
	$apt install -y --no-install-recommends $packages >/dev/null
}

if ! command -v go >/dev/null; then
	echo "Proflens needs Go $(sed -n 's/^go //p' go.mod) or later: https://go.dev/dl/" >&2
	exit 1
fi

for group; do
	case $group in *\?) ;; *) check "$group" ;; esac
done
required=$packages
for group; do
	case $group in *\?) check "${group%\?}" ;; esac
done

if [ -z "$packages" ] || apt_install; then
	exit 0
fi
if [ -z "$required" ]; then
	echo "Going on without:$missing" >&2
	exit 0
fi
echo "Please install these, then run make again:$missing" >&2
exit 1
