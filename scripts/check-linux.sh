#!/bin/sh
# Installs the packages in dist/, opens a profile of each extension through the
# desktop's openers, and uninstalls. The deb goes onto this system, through sudo.
set -eu
. scripts/common.sh
. scripts/screen.sh

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
apt() { $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=600 "$@" >/dev/null; }
! dpkg -s proflens >/dev/null 2>&1 || fail "the proflens package is installed; this check would remove it"

extensions=$(pack extensions)
cp dist/proflens_"$version"_*.deb "$work/proflens.deb"
cp dist/proflens-"$version"-1.*.rpm "$work/proflens.rpm"
tarball=$work/proflens-$version-linux-$(go env GOARCH)
tar -C "$work" -xzf "dist/${tarball##*/}.tar.gz"
cd "$work"

# A new user, on a desktop that xdg-open does not know.
export HOME="$work/home" BROWSER=false DBUS_SESSION_BUS_ADDRESS="unix:path=$work/no-bus"
unset XDG_CONFIG_HOME XDG_CACHE_HOME XDG_STATE_HOME XDG_DATA_HOME XDG_DATA_DIRS XDG_CURRENT_DESKTOP DESKTOP_SESSION
mkdir "$HOME"
start_screen

type_of() { gio info -a standard::content-type "$1" | sed -n 's/.*standard::content-type: //p'; }
is_ours() { gio mime "$(type_of "$1")" | grep -q "$app_id"; }
open_with() {
	file=$1
	shift
	"$@" "$work/$file" >>openers.log 2>&1 &
	expect_window "$file"
	wait $! || true # xdg-open waits for the window, and reports how that ended
}

echo "== the deb"
at_exit 'apt purge proflens 2>/dev/null'
apt install --no-install-recommends ./proflens.deb
for program in proflens proflens-cli; do
	/usr/bin/$program --version | grep -qF "$version" || fail "$program --version is not $version"
done
desktop-file-validate "/usr/share/applications/$app_id.desktop"
# Later releases of appstreamcli ask for a home page; earlier ones refuse the override.
validate() { appstreamcli validate --no-net "$@" "/usr/share/metainfo/$app_id.metainfo.xml"; }
validate || validate --override=url-homepage-missing=info

printf 'main;work 30\nmain;idle 10\n' >stacks
/usr/bin/proflens-cli export --to pprof -o profile stacks
for extension in $extensions; do
	case $extension in folded | collapsed) content=stacks ;; *) content=profile ;; esac
	name="my профиль 分析 #1.$extension"
	cp $content "$name"
	open_with "$name" gio open
	open_with "$name" xdg-open
	echo "ok: gio open and xdg-open $name"
done

tar -czf x.tar.gz stacks
gzip <stacks >x.gz
gunzip <profile >x.pb
cp stacks x.txt
echo '{}' >x.json
for name in x.tar.gz x.gz x.pb x.txt x.json; do
	! is_ours $name || fail "gio gives $name to Proflens"
	[ "$(xdg-mime query default "$(xdg-mime query filetype $name)")" != "$app_id.desktop" ] || fail "xdg-open gives $name to Proflens"
	echo "ok: $name is not ours"
done

echo "== the rpm holds the same files"
dpkg -L proflens | while read -r path; do [ -d "$path" ] || echo "$path"; done | grep -v /copyright | sort >deb-files
rpm --dbpath "$work/rpmdb" -qlp proflens.rpm | grep -vx /usr/share/doc/proflens | sort | diff deb-files -
rpm --dbpath "$work/rpmdb" -qRp proflens.rpm | grep -q '^libGL\.so' || fail "the rpm does not require OpenGL"

echo "== uninstalling the deb"
cp profile x.pb.gz
is_ours x.pb.gz || fail "x.pb.gz is not ours"
apt purge proflens
while read -r path; do [ ! -e "$path" ] || fail "$path is left"; done <deb-files
[ "$(type_of x.pb.gz)" = application/gzip ] || fail "x.pb.gz is still $(type_of x.pb.gz)"
! grep -rli proflens /usr/share/applications /usr/share/mime || fail "the desktop's databases still name Proflens"

echo "== the tarball, under a prefix"
prefix="$work/my \$prefix"
export XDG_DATA_DIRS="$prefix/share:/usr/share"
"$tarball/install.sh" "$prefix"
open_with x.pb.gz gio open
"$tarball/install.sh" --uninstall "$prefix"
! is_ours x.pb.gz || fail "x.pb.gz is still ours"
! find "$prefix" -ipath '*proflens*' | grep . || fail "files are left under the prefix"
echo "The Linux packages pass."
