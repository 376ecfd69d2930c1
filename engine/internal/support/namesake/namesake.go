// Package namesake names the JavaScript and Python functions that share a name with one in
// another file. These languages leave the module out of a function's name, so "parse" alone
// could be any of a dozen functions; it becomes "parse (espree/index.js)".
package namesake

import (
	"slices"
	"strings"
)

// IsScript reports whether a file, as a profiler records it, holds JavaScript or Python.
func IsScript(file string) bool {
	switch extension(file) {
	case "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "vue", "svelte", "html", "py", "pyw", "pyx":
		return true
	}
	return isBuiltIn(file) || strings.HasPrefix(file, "http://") || strings.HasPrefix(file, "https://")
}

// isBuiltIn reports whether a runtime made up the name of a file, which then is no path to shorten.
func isBuiltIn(file string) bool {
	return slices.ContainsFunc(builtIn, func(prefix string) bool { return strings.HasPrefix(file, prefix) })
}

var builtIn = []string{"node:", "bun:", "[eval]", "evalmachine.", "<frozen ", "<string>", "<stdin>", "<ipython-"}

func base(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

// extension leaves out the query of a URL.
func extension(file string) string {
	file, _, _ = strings.Cut(file, "?")
	name := base(file)
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		return name[dot+1:]
	}
	return ""
}

// Tails returns the ends of a path, from its last element to the whole of it.
func Tails(file string) []string {
	const most = 32
	var tails []string
	for at := len(file) - 2; at >= 0 && len(tails) < most && !isBuiltIn(file); at-- {
		if file[at] == '/' || file[at] == '\\' {
			tails = append(tails, file[at+1:])
		}
	}
	return append(tails, file)
}

// Names returns what to call the functions of one name in each of some distinct files, one of which may
// be unknown. A script's function gets the shortest end of its path that tells it from the others.
func Names(name string, files []string) []string {
	names := slices.Repeat([]string{name}, len(files))
	if len(files) < 2 || !slices.ContainsFunc(files, IsScript) {
		return names
	}
	uses := map[string]int{}
	for _, file := range files {
		for _, tail := range Tails(file) {
			uses[tail]++
		}
	}
	for i, file := range files {
		// A command such as bin/eslint has no extension.
		if file == "" || !IsScript(file) && extension(file) != "" {
			continue
		}
		tails := Tails(file)
		for len(tails) > 1 && (uses[tails[0]] > 1 || standsForFolder(tails[0])) {
			tails = tails[1:]
		}
		names[i] = Join(name, tails[0])
	}
	return names
}

func standsForFolder(tail string) bool {
	return tail == "__init__.py" || tail == "index."+extension(tail)
}

// anonymous starts a name that holds the last element of its file already: "(anonymous index.js:12)".
const anonymous = "(anonymous "

// Join adds the end of a path to a name.
func Join(name, tail string) string {
	if place, ok := strings.CutPrefix(name, anonymous+base(tail)+":"); ok {
		return anonymous + tail + ":" + place
	}
	return name + " (" + tail + ")"
}

// Split undoes Join for a function in a file. The tail is empty for a name that has none.
func Split(name, file string) (bare, tail string) {
	if file == "" || !strings.HasSuffix(name, ")") || !strings.Contains(name, base(file)) {
		return name, ""
	}
	for _, tail := range Tails(file) {
		if place, ok := strings.CutPrefix(name, anonymous+tail+":"); ok && tail != base(file) {
			return anonymous + base(file) + ":" + place, tail
		}
		// What is left must not split again, or two names could come to be one.
		if bare, ok := strings.CutSuffix(name, " ("+tail+")"); ok && bare != "" && !strings.Contains(bare, base(file)+")") && Join(bare, tail) == name {
			return bare, tail
		}
	}
	return name, ""
}
