package source

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"proflens/internal/lazy"
)

// A profile may come from anyone and can name any path, so these rules say what counts
// as a program's source. They go by a name and a text, wherever the two come from.

var (
	// sourceExtensions leaves out shell scripts, markup and data, which profilers do not charge and secrets often lie in.
	sourceExtensions = strings.Fields(`
		.c .h .cc .cpp .cxx .c++ .cppm .ixx .hh .hpp .hxx .h++ .inl .ipp .tcc .tpp .inc .def .gen .m .mm
		.cu .cuh .cl .hip .ispc .metal .s .asm .y .yy .l .ll .rl .re
		.go .templ .rs .zig .swift .d .nim .cr .v .odin .vala .mojo .pony .pas .pp .adb .ads .cob .cbl
		.f .for .f77 .f90 .f95 .f03 .f08 .jl .r .hs .lhs .hsc .ml .mli .mll .mly .erl .hrl .ex .exs .gleam
		.lisp .scm .rkt .el .java .kt .kts .scala .groovy .clj .cljs .cljc .cs .fs .fsx .vb .razor .cshtml
		.js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .astro .coffee .dart .elm .res
		.py .pyw .pyx .pxd .pxi .rb .rake .erb .haml .slim .jbuilder .php .phtml .hack .pl .pm .xs .lua .tcl`)

	// toolFolders are the hidden folders in which compilers and package managers keep code.
	toolFolders = strings.Fields(`
		.cargo .rustup .go .gvm .goenv .conan .conan2 .vcpkg .ccache .build .cache .local .linuxbrew .asdf .mise .spack
		.venv .virtualenvs .pyenv .tox .nox .conda .pixi .eggs .gem .rbenv .rvm .rubies .bundle .m2 .gradle .sdkman
		.npm .nvm .fnm .volta .pnpm .yarn .bun .deno .next .nuxt .svelte-kit .output .vite .angular
		.julia .opam .cabal .stack .stack-work .ghcup .nimble .zig-cache .pub-cache .nuget .composer .luarocks .worktrees`)

	// systemFolders hold a machine's settings, secrets and devices.
	systemFolders = []string{"/etc/", "/private/etc/", "/proc/", "/sys/", "/run/secrets/"}

	// Scripting languages keep settings in files of their own syntax, such as wp-config.php and
	// local_settings.py. What tells those from a module of the same name is that they define nothing.
	settingsName = lazy.Regexp(`(?:conf(?:ig|iguration)?|settings?|secrets?|credentials?|passwords?|tokens?|keys?|\benv(?:ironment)?|database)` +
		`(?:[._-][^/]*)?\.(?:py|rb|php|inc|[cm]?[jt]s|lua|pl|exs|groovy|kts)$|(?:^|/)(?:config|settings|secrets)/[^/]+\.(?:py|rb|php|[cm]?[jt]s|exs)$`)
	definition = lazy.Regexp(`(?m)^[^#*/'"\n]*(?:\b(?:def|class|sub) +\w|\bfunction\b[ *&\w.:]*\(|\) *=> )`)

	// The two kinds of source that have no extension, and the keys that may hide under any name.
	scriptStart = lazy.Regexp(`^#!.*\b(?:python|pypy|ruby|node|deno|bun|perl|php|lua|julia|Rscript|uv)`)
	headerLine  = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(?:include *[<"]|ifndef \w|pragma )`)
	keyStart    = lazy.Regexp(`^\s*-----BEGIN `)

	errNotSource = errors.New("it is not a program's source")
)

// checkName fails for a path, with forward slashes, that is no place for source.
// A name without an extension passes, and is left to checkText.
func checkName(name string) error {
	base := strings.ToLower(path.Base(name))
	if extension := path.Ext(base); extension != "" && !slices.Contains(sourceExtensions, extension) {
		return errNotSource
	}
	return checkPlace(name)
}

// checkPlace fails for a hidden file, and for one among the settings of a user or of the system.
func checkPlace(name string) error {
	if slices.ContainsFunc(systemFolders, func(folder string) bool { return strings.HasPrefix(strings.ToLower(name), folder) }) {
		return errors.New("it lies among the system's settings")
	}
	folders, base := path.Split(name)
	if isHidden(base) {
		return errNotSource
	}
	for folder := range strings.SplitSeq(folders, "/") {
		if isHidden(folder) && !slices.Contains(toolFolders, folder) {
			return fmt.Errorf("it lies in the hidden folder %s, which is read only if you pick it", folder)
		}
	}
	return nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." }

// mayLackExtension reports whether a file could be a script or one of C++'s headers, such as <vector>.
func mayLackExtension(name string, executable bool) bool {
	return executable || slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return folder == "include" || folder == "Eigen"
	})
}

// checkText fails for a text that is not source, although its name passes.
func checkText(name string, text []byte) error {
	switch name = strings.ToLower(name); {
	case keyStart().Match(text), path.Ext(name) == "" && !scriptStart().Match(text) && !headerLine().Match(text):
		return errNotSource
	case settingsName().MatchString(name) && !definition().Match(text):
		return errors.New("it holds settings, and no function")
	}
	return nil
}
