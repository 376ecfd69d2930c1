package source

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"proflens/internal/lazy"
)

// GoFolders are where Go keeps the source of libraries. Either may be empty.
type GoFolders struct {
	Root, ModCache string
}

// InstalledGo finds this machine's Go folders. It does not ask the go command,
// which may answer by downloading a toolchain.
func InstalledGo() GoFolders {
	g := GoFolders{Root: os.Getenv("GOROOT"), ModCache: os.Getenv("GOMODCACHE")}
	if g.Root == "" {
		// A program started from the desktop may lack the shell's PATH.
		for _, name := range []string{"go", "/usr/local/go/bin/go", "/opt/homebrew/bin/go"} {
			program, _ := exec.LookPath(name)
			if target, err := filepath.EvalSymlinks(program); err == nil && program != "" {
				g.Root = filepath.Dir(filepath.Dir(target))
				break
			}
		}
	}
	if g.ModCache == "" {
		home, _ := os.UserHomeDir()
		gopath := filepath.SplitList(cmp.Or(os.Getenv("GOPATH"), filepath.Join(home, "go")))
		g.ModCache = filepath.Join(gopath[0], "pkg", "mod")
	}
	return g
}

// moduleOf returns the path of the Go module whose top is a folder, or nothing.
func moduleOf(folder string) string {
	return modfile.ModulePath([]byte(strings.Join(linesIn(filepath.Join(folder, "go.mod")), "\n")))
}

// linesIn reads one of Go's own files, which is never shown. One that cannot be read has no lines.
func linesIn(file string) []string {
	info, err := os.Stat(file)
	if err != nil {
		return nil
	}
	text, _ := readText(file, info, maxSize)
	return splitLines(string(text))
}

// A library is what a recorded path says of a file outside the program's own module.
type library struct {
	// module, version and file are set for a dependency.
	module, version, file string
	// standard is the path below GOROOT/src that the file would have.
	standard string
	// inGoRoot is set when the path names a GOROOT. One from -trimpath does not.
	inGoRoot bool
}

var (
	modulePath = lazy.Regexp(`^(?:.*/pkg/mod/|(?:.:)?/(?:[^./]+/)*)?([^/@]+\.[^@]+)@(v[^/]+)/(.+)$`)
	goRootPath = lazy.Regexp(`(?i)(?:^|/)(?:\$?goroot|go|golang|go-?1[^/]*|go_sdk|libexec|x64|arm64|toolchain@[^/]+)/src/([^./]+/.+\.(?:go|s))$`)
	trimmedStd = lazy.Regexp(`^[^./:]+/.+\.(?:go|s)$`)
)

func parseLibrary(recorded string) library {
	var l library
	if m := modulePath().FindStringSubmatch(recorded); m != nil {
		l.module, l.version, l.file = m[1], m[2], m[3]
		// A path from a module cache spells capitals as "!x"; one from -trimpath does not.
		if plain, err := module.UnescapePath(l.module); err == nil {
			l.module = plain
		}
		if plain, err := module.UnescapeVersion(l.version); err == nil {
			l.version = plain
		}
	}
	if m := goRootPath().FindStringSubmatch(recorded); m != nil {
		l.standard, l.inGoRoot = m[1], true
	} else if trimmedStd().MatchString(recorded) {
		l.standard = recorded
	}
	return l
}

// shortestEnding is how many parts of the path another file must share to be
// taken for this one: the program's own http/server.go is not that of net/http.
func (l library) shortestEnding() int {
	switch {
	case l.inGoRoot:
		return strings.Count(l.standard, "/") + 1
	case l.module != "":
		return max(2, strings.Count(l.file, "/")+1)
	}
	return 1
}

// paths lists where this machine would keep the file.
func (l library) paths(g GoFolders, projects []string) []string {
	var paths []string
	if l.module != "" {
		name, badName := module.EscapePath(l.module)
		version, badVersion := module.EscapeVersion(l.version)
		if g.ModCache != "" && badName == nil && badVersion == nil {
			paths = append(paths, filepath.Join(g.ModCache, name+"@"+version, l.file))
		}
		for _, project := range projects {
			paths = append(paths, filepath.Join(project, "vendor", l.module, l.file))
		}
	}
	if l.standard != "" && g.Root != "" {
		paths = append(paths, filepath.Join(g.Root, "src", l.standard))
	}
	return paths
}
