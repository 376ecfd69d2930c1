package owners

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	// perfMapScript matches how V8 and CPython name a function for perf: "JS:*parse /app/a.js:3:9" and "py::parse:/app/a.py".
	perfMapScript = regexp.MustCompile(`^(?:(?:JS|LazyCompile|Function|Script|Eval|InterpretedFunction):\S* ?(?:.* )?(\S+?)(?::\d+){1,2}|py::.*?:(.+))$`)
	// placeFirst matches how Pyroscope's agents name one: "lib/a.py:12 - parse".
	placeFirst = regexp.MustCompile(`^(\S*):-?\d+ - (.+)$`)
	// libraryFirst matches how async-profiler names native code in a JFR file: "libc.so.6.read", or the library alone.
	libraryFirst = regexp.MustCompile(`^([^\s(]+?\.(?:so(?:\.\d+)*|dylib)|vdso)(?:\.(.+))?$`)

	// rustEscapes are left in a name by tools that take Rust's older mangling for that of C++.
	rustEscapes = strings.NewReplacer("_$LT$", "<", "$LT$", "<", "$GT$", ">", "$u20$", " ", "$RF$", "&", "$BP$", "*", "$C$", ",", "$u27$", "'", "..", "::")
)

// normalized undoes the ways in which profilers write a file or a binary into a function's name, and gives paths forward slashes.
func normalized(code Code) Code {
	switch name := code.Function; {
	case strings.Contains(name, "$LT$"):
		code.Function = rustEscapes.Replace(name)
	case strings.Contains(name, " - "):
		if match := placeFirst.FindStringSubmatch(name); match != nil {
			code.Function, code.File = match[2], cmp.Or(code.File, match[1])
		}
	case code.File != "":
	case hasAnyPrefix(name, "JS:", "LazyCompile:", "Function:", "Script:", "Eval:", "InterpretedFunction:", "py::"):
		if match := perfMapScript.FindStringSubmatch(name); match != nil {
			code.File = match[1] + match[2]
		}
	case code.Binary == "" && containsAny(name, ".so", ".dylib", "vdso."):
		if match := libraryFirst.FindStringSubmatch(name); match != nil {
			code.Binary, code.Function = strings.Replace(baseName(match[1]), "vdso", "[vdso]", 1), match[2]
		}
	}
	code.File, code.Binary = withSlashes(code.File), withSlashes(code.Binary)
	return code
}

// withSlashes also empties a path that only says that it is not known.
func withSlashes(path string) string {
	if path == "unknown" || path == "(unknown)" || path == "[unknown]" || path == "??" {
		return ""
	}
	return strings.ReplaceAll(path, `\`, "/")
}
