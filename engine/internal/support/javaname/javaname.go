// Package javaname converts between the JVM's spelling of a class, as in
// java/util/Map or [B, and that of Java's source: java.util.Map, byte[].
package javaname

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"proflens/internal/lazy"
)

// primitives are the types that the JVM writes as the letter at the same position of primitiveLetters.
var primitives = []string{"boolean", "byte", "char", "short", "int", "long", "float", "double"}

const primitiveLetters = "ZBCSIJFD"

// Class returns a class or array type as Java writes it, under a name that is the same in every run.
func Class(name string) string {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	switch {
	case dimensions == 0:
	case len(element) == 1 && strings.Contains(primitiveLetters, element):
		element = primitives[strings.Index(primitiveLetters, element)]
	case len(element) > 2 && element[0] == 'L' && strings.HasSuffix(element, ";"):
		element = element[1 : len(element)-1]
	default:
		return name // no array: async-profiler has [vdso] in place of a class
	}
	return strings.ReplaceAll(stable(element), "/", ".") + strings.Repeat("[]", dimensions)
}

// generated matches the end of a class's name that differs from run to run, after a first group that does not.
var generated = []lazy.Pattern{
	lazy.Regexp(`(\$\$Lambda|LambdaForm\$[A-Z]+)(?:\$\d+)?(?:[+./](?:0x[[:xdigit:]]+|\d+))+$`),
	lazy.Regexp(`(.)[+./]0x[[:xdigit:]]{8,}(?:[./]\d+)?$`), // any other hidden class
	lazy.Regexp(`(\$Proxy|[./]Generated\w+Accessor)\d+$`),
	lazy.Regexp(`(CGLIB\$\$)[[:xdigit:]]{6,8}$`),
}

// stable puts "_" for the numbers and addresses in the name of a generated class.
func stable(class string) string {
	for _, pattern := range generated {
		class = pattern().ReplaceAllString(class, "${1}_")
	}
	return class
}

// OtherType returns the other spelling of a class or array type, or nothing if it has none.
func OtherType(name string) string {
	element := strings.TrimRight(name, "[]")
	brackets := strings.Repeat("[", strings.Count(name[len(element):], "[]"))
	switch primitive := slices.Index(primitives, element); {
	case strings.HasPrefix(name, "["):
		return Class(name)
	case brackets == "":
		return OtherMethod(name)
	case primitive >= 0:
		return brackets + primitiveLetters[primitive:primitive+1]
	}
	return brackets + "L" + strings.ReplaceAll(element, ".", "/") + ";"
}

// OtherMethod returns the other spelling of a name that starts with a package and a class, and nothing for any other:
//
//	java.util.Map.get       java/util/Map.get
//	java/util/Map.get       java.util.Map.get
//	Ljava/util/Map;::get    java.util.Map.get
func OtherMethod(name string) string {
	fromPerfMap := strings.HasPrefix(name, "L") && strings.Contains(name, ";::")
	if fromPerfMap {
		name = strings.Replace(name[1:], ";::", ".", 1)
	}
	// By convention a package is in lower case, and a class starts with a capital.
	end := strings.IndexFunc(name, func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune("./_0123456789", r) })
	if end < 2 {
		return ""
	}
	pkg, class := name[:end], name[end:]
	if first, _ := utf8.DecodeRuneInString(class); !unicode.IsUpper(first) {
		return ""
	}
	switch last := pkg[end-1]; {
	case last == '.' && !strings.Contains(pkg, "/"):
		return strings.ReplaceAll(pkg, ".", "/") + class
	case last == '/' && !strings.Contains(pkg, "."):
		return strings.ReplaceAll(pkg, "/", ".") + class
	}
	return ""
}

// Extensions are those of source files for the JVM.
var Extensions = []string{".java", ".kt", ".scala", ".groovy"}

// MayBeSource reports whether a function with this file, which may be unknown, could be a method of the JVM.
func MayBeSource(file string) bool { return file == "" || slices.Contains(Extensions, path.Ext(file)) }
