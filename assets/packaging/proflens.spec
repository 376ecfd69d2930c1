# Packs a tree that is already built: scripts/package-linux.sh defines tree and app_version.
%global __os_install_post %{nil}
%global _build_id_links none
%global debug_package %{nil}

Name: proflens
Version: %{app_version}
Release: 1
Summary: Explore and compare performance profiles
License: Apache-2.0
Requires: hicolor-icon-theme, shared-mime-info
# rpmbuild finds the linked libraries, but not those that GLFW loads while running.
Requires: libXcursor.so.1()(64bit), libXi.so.6()(64bit), libXinerama.so.1()(64bit)
Requires: libXrandr.so.2()(64bit), libXxf86vm.so.1()(64bit)

%description
A desktop viewer for pprof, perf, JFR and other profiles, with flame graphs and
comparisons, and proflens-cli for the same reports in a terminal.

%install
cp -a "%{tree}/usr" "%{buildroot}/"

%files
/usr/bin/*
/usr/share/applications/*
/usr/share/bash-completion/completions/*
/usr/share/fish/vendor_completions.d/*
/usr/share/icons/hicolor/*/apps/*
/usr/share/man/man1/*
/usr/share/metainfo/*
/usr/share/mime/packages/*
/usr/share/zsh/site-functions/*
%license /usr/share/doc/proflens
