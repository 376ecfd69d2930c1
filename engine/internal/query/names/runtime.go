package names

import (
	"path"
	"slices"
	"strings"
)

// goRoots are the first elements of the import paths of Go's standard library.
var goRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed
	encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path
	plugin reflect regexp runtime slices sort strconv strings sync syscall testing text time unicode unique
	vendor weak`)

var runtimePrefixes = strings.Fields(`std:: __gnu_cxx:: __cxa_ __cxxabiv1:: __libc_ __GI_ core:: alloc::
	<std:: <core:: <alloc:: __rust_ java. java/ javax. javax/ jdk. jdk/ sun. sun/ Ljava/ Lsun/ Ljdk/
	kotlin. scala. System. v8:: node::`)

var runtimeBinaries = strings.Fields(`libc.so libc- libm.so libm- libpthread libstdc++ libc++ libgcc_s ld-linux
	ld-musl libjvm libart.so libpython libsystem_ libdyld ntdll.dll kernel32.dll ucrtbase.dll`)

// IsRuntime reports whether a function belongs to a language's runtime or standard library.
func IsRuntime(name, file string) bool {
	if strings.HasSuffix(file, ".go") || strings.HasSuffix(file, ".s") || file == "" {
		end := strings.IndexAny(name, "./")
		// A host name such as go.uber.org starts like a standard package.
		hosted := end > 0 && name[end] == '.' && strings.Contains(strings.SplitN(name, "[", 2)[0], "/")
		if end > 0 && !hosted && slices.Contains(goRoots, name[:end]) {
			return true
		}
	}
	python := inPythonLibrary(file)
	return python || strings.HasPrefix(file, "node:") || hasAnyPrefix(name, runtimePrefixes)
}

// IsRuntimeBinary reports whether a mapped file is a system or language library.
func IsRuntimeBinary(file string) bool {
	return hasAnyPrefix(path.Base(strings.ReplaceAll(file, `\`, "/")), runtimeBinaries)
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
