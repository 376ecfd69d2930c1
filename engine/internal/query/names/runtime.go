package names

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Libraries tells the functions of a language's runtime or standard library from a program's own. A name such as
// log.write or node::Graph::add could be either, so it also goes by the other names of the same profile.
type Libraries struct {
	// Go and Node are set once a name leaves no doubt that the profile is of such a program.
	Go, Node bool
}

// Note takes one more of a profile's function names into account.
func (l *Libraries) Note(name string) {
	l.Node = l.Node || strings.HasPrefix(name, "v8::")
	if !l.Go {
		standard, unmistakable := inGoLibrary(name)
		l.Go = standard && unmistakable || name == "main.main"
	}
}

// Has reports whether a function belongs to a runtime or a standard library. Its file may be unknown.
func (l Libraries) Has(name, file string) bool {
	isGoFile := strings.HasSuffix(file, ".go") || strings.HasSuffix(file, ".s")
	if standard, unmistakable := inGoLibrary(name); standard && (isGoFile || file == "" && (l.Go || unmistakable)) {
		return true
	}
	python := inPythonLibrary(file)
	node := strings.HasPrefix(file, "node:") || l.Node && strings.HasPrefix(name, "node::")
	return python || node || hasAnyPrefix(name, reservedPrefixes) || inRustLibrary(name, file) || inClassLibrary(name)
}

// reservedPrefixes are those that a language keeps from programs.
var reservedPrefixes = strings.Fields(`std:: <std:: __gnu_cxx:: __cxa_ __cxxabiv1:: __libc_ __GI_ __rust_ v8:: java. java/ Ljava/ Lsun/ Ljdk/`)

// goPackages are the packages of Go's standard library whose import path has one element.
// goFolders are the first elements of the longer paths.
var (
	goPackages = strings.Fields(`bufio bytes cmp context crypto embed encoding errors expvar flag fmt hash html image io iter log maps
		math mime net os path plugin reflect regexp runtime slices sort strconv strings sync syscall testing time unicode unique weak`)
	goFolders = strings.Fields(`archive compress container crypto database debug encoding go hash html image index internal io log
		math mime net os path regexp runtime sync testing text time unicode vendor`)
)

// inGoLibrary reports whether a name is that of a function in Go's standard library, and whether other languages would hardly spell one so.
func inGoLibrary(name string) (standard, unmistakable bool) {
	end := strings.IndexAny(name, "./:")
	if end <= 0 || end == len(name)-1 || name[end] == ':' {
		return false, false
	}
	first, rest := name[:end], name[end+1:]
	if name[end] == '/' {
		// The go command keeps such paths for the standard library. A file's path has no function after it.
		standard = slices.Contains(goFolders, first) && strings.Contains(rest, ".")
		return standard, standard
	}
	// A host name such as go.uber.org starts like a standard package.
	beforeTypeArguments, _, _ := strings.Cut(rest, "[")
	standard = slices.Contains(goPackages, first) && !strings.Contains(beforeTypeArguments, "/")
	return standard, first == "runtime" || rest[0] == '(' || unicode.IsUpper(rune(rest[0]))
}

// rustModules are the top modules of the crates core and alloc, and the primitive types that have methods there.
var rustModules = strings.Fields(`alloc any array ascii borrow boxed cell char clone cmp collections convert core_arch default error f32 f64
	ffi fmt future hash hint intrinsics iter marker mem net num ops option panic panicking pin ptr range raw_vec rc result slice
	str string sync task time tuple unicode vec`)

func inRustLibrary(name, file string) bool {
	crate, rest, _ := strings.Cut(strings.TrimPrefix(name, "<"), "::")
	module, _, nested := strings.Cut(rest, "::")
	return (crate == "core" || crate == "alloc") && nested && slices.Contains(rustModules, module) && (file == "" || strings.HasSuffix(file, ".rs"))
}

var classPackages = strings.Fields(`javax jdk sun kotlin scala System`)

// inClassLibrary knows the libraries of the JVM and .NET. A function there has a class and a method after its
// package, which sun.position and System.update lack.
func inClassLibrary(name string) bool {
	end := strings.IndexAny(name, "./")
	return end > 0 && slices.Contains(classPackages, name[:end]) && strings.ContainsAny(name[end+1:], "./!")
}

var runtimeBinaries = strings.Fields(`libc.so libc- libm.so libm- libpthread libstdc++ libc++ libgcc_s ld-linux
	ld-musl libjvm libart.so libpython libsystem_ libdyld ntdll.dll kernel32.dll ucrtbase.dll`)

// IsRuntimeBinary reports whether a mapped file is a system or language library.
func IsRuntimeBinary(file string) bool {
	return hasAnyPrefix(path.Base(strings.ReplaceAll(file, `\`, "/")), runtimeBinaries)
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
