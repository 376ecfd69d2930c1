// Package python knows Python's standard library where a profiler has shortened its paths. py-spy
// keeps a path from its package on, as in json/encoder.py, and Python's own sampler only the last element.
package python

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"
)

// library is what library.py prints with Python 3.15: a file a line, and then the names that it defines.
//
//go:embed library.txt
var library string

// removed are modules and packages of earlier versions.
const removed = `asynchat.py asyncore.py cgi.py distutils imp.py lib2to3 pathlib.py sre_compile.py sre_parse.py string.py sysconfig.py zipfile.py`

type libraryFile struct {
	path  string
	names []string // sorted
}

type index struct {
	// roots are the first elements of all paths.
	roots  map[string]bool
	byBase map[string][]libraryFile
}

var indexed = sync.OnceValue(func() index {
	x := index{map[string]bool{}, map[string][]libraryFile{}}
	for line := range strings.Lines(library) {
		words := strings.Fields(line)
		base := path.Base(words[0])
		x.roots[root(words[0])], x.byBase[base] = true, append(x.byBase[base], libraryFile{words[0], words[1:]})
	}
	for name := range strings.FieldsSeq(removed) {
		x.roots[name] = true
	}
	return x
})

func root(file string) string { return file[:strings.IndexAny(file+"/", `/\`)] }

// InLibrary reports whether a path that starts at its top-level package or module is in the standard library.
func InLibrary(file string) bool {
	return strings.HasSuffix(file, ".py") && indexed().roots[root(file)]
}

// A File is one of which a profile has only the last element of the path, and the qualified names of some functions.
type File struct {
	Base      string
	Functions []string
}

// Paths returns for each file its path in the standard library, if its functions show that it is there.
// Any other stays as it is, or gets "./" if InLibrary would take it for the library's module of that name.
func Paths(files []File) []string {
	paths, matches, used := make([]string, len(files)), make([][]match, len(files)), map[string]bool{}
	for i, f := range files {
		matches[i] = f.matches()
		for _, m := range matches[i] {
			used[root(m.path)] = used[root(m.path)] || m.telling
		}
	}
	for i, f := range files {
		// A plain word such as dumps counts only for a package that the profile is known to use.
		likely := slices.DeleteFunc(matches[i], func(m match) bool { return !used[root(m.path)] && m.path != f.Base })
		switch {
		case len(likely) == 1:
			paths[i] = likely[0].path
		case len(likely) == 0 && len(f.outermost()) > 0 && InLibrary(f.Base):
			paths[i] = "./" + f.Base
		default:
			paths[i] = f.Base
		}
	}
	return paths
}

// A match is a file of the library that defines most of a File's functions. The rest may be of a later version.
type match struct {
	path string
	// telling is set if one of those has a name of several words, which a program's file would hardly share.
	telling bool
}

func (f File) matches() (found []match) {
	outermost := f.outermost()
	for _, candidate := range indexed().byBase[f.Base] {
		known := slices.DeleteFunc(slices.Clone(outermost), func(name string) bool {
			_, defined := slices.BinarySearch(candidate.names, name)
			return !defined
		})
		if 2*len(known) > len(outermost) {
			found = append(found, match{candidate.path, slices.ContainsFunc(known, hasSeveralWords)})
		}
	}
	return found
}

// outermost returns the functions and classes at the file's top level, without such as <module>.
func (f File) outermost() (names []string) {
	for _, function := range f.Functions {
		if name, _, _ := strings.Cut(function, "."); name != "" && name[0] != '<' {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func hasSeveralWords(name string) bool {
	const longerThanAWord = 10
	rest := strings.Trim(name, "_")
	return len(rest) >= longerThanAWord || strings.Contains(rest, "_") || rest != "" && rest[1:] != strings.ToLower(rest[1:])
}
