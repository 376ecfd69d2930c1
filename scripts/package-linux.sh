#!/bin/sh
# Builds the deb, the rpm and the tarball in dist/.
set -eu
. scripts/common.sh

[ "$(go env GOOS)" = linux ] || fail "the Linux packages are built on Linux"
arch=$(go env GOARCH)
tree=$work/tree
stage_linux "$tree/usr"
mkdir -p dist

name=proflens-$version-linux-$arch
cp -R "$tree/usr" "$work/$name"
cp assets/packaging/install.sh "$work/$name"
tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "dist/$name.tar.gz" "$name"

rpmbuild --quiet -bb assets/packaging/proflens.spec --define "_topdir $work/rpm" --define "_dbpath $work/rpmdb" \
	--define "tree $tree" --define "app_version $version"
cp "$work"/rpm/RPMS/*/*.rpm dist/

# Under /usr, Debian's zsh looks in a folder of its own.
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"

# dpkg-shlibdeps finds the linked libraries, but not those that GLFW loads while
# running. It insists on a debian/control in the current folder.
mkdir "$work/debian" "$tree/DEBIAN"
touch "$work/debian/control"
linked=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O tree/usr/bin/proflens)
loaded="libxcursor1, libxi6, libxinerama1, libxrandr2, libxxf86vm1"
cp LICENSE "$tree/usr/share/doc/proflens/copyright"
cat >"$tree/DEBIAN/control" <<EOF
Package: proflens
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${MAINTAINER:-Proflens maintainers}
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}, $loaded, desktop-file-utils, hicolor-icon-theme, shared-mime-info
Recommends: libgl1-mesa-dri, xdg-desktop-portal | zenity | kdialog
Section: devel
Priority: optional
Description: explore and compare performance profiles
 A desktop viewer for pprof, perf, JFR and other profiles, with flame graphs and
 comparisons, and proflens-cli for the same reports in a terminal.
EOF
(cd "$tree" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
dpkg-deb --root-owner-group -Zxz -z2 --build "$tree" dist >/dev/null
ls dist/proflens*"$version"*.deb dist/proflens-"$version"*.rpm "dist/$name.tar.gz"
