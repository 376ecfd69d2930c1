#!/bin/sh
# Installs the packages in dist/, opens a profile of each extension through the
# desktop's openers, tries the commands, their manual pages and their completion, and uninstalls.
# The deb goes onto this system, through sudo.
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

# check_commands does the README's jobs with the proflens-cli on PATH.
check_commands() {
	printf 'main;work 3000\nmain;idle 1000\nmain;wait 4000\n' >old.folded
	sed 's/work 3000/work 6000/' old.folded >new.folded
	while read -r want line; do
		# shellcheck disable=SC2086 # a list of words
		proflens-cli $line >printed 2>&1 </dev/null || fail "proflens-cli $line: $(cat printed)"
		grep -q "$want" printed || fail "proflens-cli $line does not print $want"
	done <<-END
		samples summary old.folded
		37.5% top old.folded
		work tree old.folded
		work.regressed diff old.folded new.folded
		11,000 trend old.folded new.folded
		main peek work old.folded
		Flame.graph export --to html -o - old.folded
	END
}

# check_manual PREFIX has man and each shell find the installed files by themselves. PREFIX/bin is on PATH.
check_manual() {
	for page in proflens proflens-cli $(proflens-cli help | sed -n 's/^  \([a-z-]*\)   *[a-z].*/proflens-cli-\1/p'); do
		case $(man -w "$page") in "$1"/share/man/*) ;; *) fail "man does not find $page under $1" ;; esac
		[ -z "$(man --warnings "$page" 2>&1 >/dev/null)" ] || fail "man warns about $page"
	done
	for program in proflens proflens-cli; do
		# shellcheck disable=SC2016 # for the other shells to expand
		{
			bash -c '. /usr/share/bash-completion/bash_completion; _completion_loader "$0"; complete -p "$0"' $program | grep -q ' _proflens' ||
				fail "bash does not complete $program"
			zsh -fc '[[ $1 = /usr ]] || fpath+=($1/share/zsh/site-functions); autoload compinit; compinit -u -D; [[ $_comps[$0] = _$0 ]]' $program "$1" ||
				fail "zsh does not complete $program"
		}
		fish -c "complete -C '$program --vers'" | grep -q '^--version' || fail "fish does not complete $program"
	done
	echo "ok: manual pages and completion under $1"
}

echo "== the deb"
at_exit 'apt purge proflens 2>/dev/null'
# A container's image may tell dpkg to leave out manual pages.
apt install --no-install-recommends -o 'DPkg::Options::=--path-include=/usr/share/man/*' ./proflens.deb
export PATH="/usr/bin:$PATH"
check_commands
check_manual /usr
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
rpm --dbpath "$work/rpmdb" -qlp proflens.rpm | grep -vx /usr/share/doc/proflens | sed 's|/zsh/site-functions/|/zsh/vendor-completions/|' | sort | diff deb-files -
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
PATH="$prefix/bin:$PATH"
check_commands
check_manual "$prefix"
open_with x.pb.gz gio open
"$tarball/install.sh" --uninstall "$prefix"
! is_ours x.pb.gz || fail "x.pb.gz is still ours"
! find "$prefix" -ipath '*proflens*' | grep . || fail "files are left under the prefix"
echo "The Linux packages pass."
