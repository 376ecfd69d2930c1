package owners

import (
	"cmp"
	"path"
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
	// datadogMethod matches how Datadog names a method of .NET: "|lm:Shop |ns:Shop.Cart |ct:Line |fn:Total".
	datadogMethod = regexp.MustCompile(`^\|lm:(\S*) \|ns:(\S*) .*\|fn:<?(\w*)`)
	// pyroscopeMethod matches how Pyroscope does, with the assembly as its file: "Shop.Cart!Line.Total".
	pyroscopeMethod = regexp.MustCompile(`^([\w.]*)!\S*?\.<?(\w*)`)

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
	case strings.HasPrefix(name, "|lm:"):
		if match := datadogMethod.FindStringSubmatch(name); match != nil {
			return dotNetMethod(match[1], match[2], match[3])
		}
	case code.File != "":
		if strings.Contains(name, "!") && !strings.ContainsAny(code.File, `/\`) && !classExtensions[path.Ext(code.File)] {
			if match := pyroscopeMethod.FindStringSubmatch(name); match != nil {
				return dotNetMethod(code.File, match[1], match[2])
			}
		}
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

// dotNetMethod spells a method as Namespace.Class.Method, which classPackage reads. The real class
// does not affect the origin, so it is left out. The assembly stands in for a missing namespace.
func dotNetMethod(assembly, namespace, method string) Code {
	return Code{Function: cmp.Or(namespace, assembly) + ".Class." + cmp.Or(method, "Method")}
}

// withSlashes also empties a path that only says that it is not known.
func withSlashes(file string) string {
	if file == "unknown" || file == "(unknown)" || file == "[unknown]" || file == "?" || file == "??" {
		return ""
	}
	return strings.ReplaceAll(file, `\`, "/")
}
