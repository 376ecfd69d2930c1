// Package caption words the boxes of a flame graph, alike in the window and in exports.
package caption

import "strings"

// Root labels the box that holds every sample.
const Root = "all"

// Tails returns name and then ever shorter endings of it:
// "net/http.(*conn).serve", "http.(*conn).serve", "(*conn).serve", "serve".
func Tails(name string) []string {
	tails := []string{name}
	for _, c := range cuts(name) {
		tails = append(tails, name[c.end:])
	}
	return tails
}

// Labels are the Tails of a name as they are shown, where "…" stands for the prefix that one has lost.
func Labels(name string) []string {
	labels := Tails(name)
	for i := 1; i < len(labels); i++ {
		labels[i] = "…" + labels[i]
	}
	return labels
}

// Short keeps the last two parts of a name: "app/store" of "github.com/acme/app/store".
func Short(name string) string {
	tails := Forms(name)
	return tails[max(0, len(tails)-2)]
}

// Scope returns the package or namespace of a function, without its class where
// that can be told: "net/http", "acme::codec", "java.util". It is empty for a plain name.
func Scope(name string) string {
	all := cuts(name)
	if len(all) == 0 {
		return ""
	}
	// A class starts with a capital or a bracket.
	for i, c := range all[:len(all)-1] {
		if first := name[c.end]; (first >= 'A' && first <= 'Z' || first == '(') && name[all[i+1].start] != '/' {
			return name[:c.start]
		}
	}
	return name[:all[len(all)-1].start]
}

// A cut is a separator between the parts of a qualified name.
type cut struct{ start, end int }

// cuts finds the separators outside brackets, up to the first space, after which
// come a file and line or a remark.
func cuts(name string) []cut {
	var all []cut
	depth := 0
scan:
	for i := 0; i < len(name); i++ {
		width := 1
		switch name[i] {
		case '<', '(', '[', '{':
			depth++
			continue
		case '>', ')', ']', '}':
			depth = max(0, depth-1)
			continue
		case ' ':
			if depth == 0 {
				break scan
			}
			continue
		case ':':
			if !strings.HasPrefix(name[i:], "::") {
				continue
			}
			width = 2
		case '.', '/':
		default:
			continue
		}
		if depth == 0 && i > 0 && i+width < len(name) {
			for name[i] == '/' && len(all) > 0 && name[all[len(all)-1].start] == '.' { // a host's name stays whole
				all = all[:len(all)-1]
			}
			all = append(all, cut{i, i + width})
		}
		i += width - 1
	}
	for len(all) > 0 && isSuffix(name[all[len(all)-1].end:]) {
		all = all[:len(all)-1]
	}
	return all
}

// isSuffix reports whether an ending says nothing alone: a closure's number, a version, a
// compiler's mark or a file's extension.
func isSuffix(ending string) bool {
	if strings.HasPrefix(ending, "operator") || ending[0] == '{' || ending[0] == '$' {
		return true
	}
	word := ending[:strings.IndexAny(ending+" ", " .:")]
	switch stem := strings.TrimRight(word, "0123456789"); stem {
	case "func", "gowrap", "deferwrap", "v":
		return stem != word
	case "", "cold", "isra", "part", "constprop", "llvm", "so", "go", "s", "c", "cc", "cpp", "h", "hpp", "rs", "py", "rb", "js", "ts", "java":
		return true
	}
	return false
}
