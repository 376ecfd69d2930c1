package rename

import (
	"regexp"
	"strings"
)

// A rule removes a part of a name that a compiler or a runtime generates.
type rule struct {
	// hints are substrings of which a name must contain one. Checking them first saves running the pattern on most names.
	hints       []string
	pattern     *regexp.Regexp
	replacement string
}

func newRule(hints, pattern, replacement string) rule {
	return rule{strings.Fields(hints), regexp.MustCompile(pattern), replacement}
}

const cloneSuffix = `\.(?:isra|constprop|lto_priv|llvm|__uniq|specialized)\.\d+`

// buildSpecificRules remove the parts that differ between builds or runs of identical source.
var buildSpecificRules = []rule{
	// Clones made by GCC and LLVM. A .cold or .part is only a piece of its function, so it keeps a name of its own.
	newRule(".isra. .constprop. .lto_priv. .llvm. .__uniq. .specialized.", ` \[clone `+cloneSuffix+`\]|`+cloneSuffix, ""),
	newRule(".cold. .part.", `(\.cold|\.part)\.\d+`, "${1}.#"),
	// Rust's hash.
	newRule("::h", `::h[0-9a-f]{16}$`, ""),
	// The address of a hidden Java class.
	newRule("$$Lambda", `(\$\$Lambda(?:\$\d+)?)[/._](?:0x[0-9a-f]+|\d+)`, "$1"),
}

// closureNumberRules remove the numbers of closures, which shift when a closure is added to the function or the file.
var closureNumberRules = []rule{
	// Go.
	newRule(".func .gowrap .deferwrap -range", `(\.func|\.gowrap|\.deferwrap|-range)\d+\b`, "${1}#"),
	newRule(".func#.", `(\.func#)\.\d+\b`, "${1}.#"),
	// GCC and Rust, then Clang and its blocks.
	newRule("{lambda {closure", `#\d+\}`, "#}"),
	newRule("$_ 'lambda _block_invoke", `(\$_|'lambda|_block_invoke_)\d+`, "${1}#"),
	// Java and Scala.
	newRule("$$Lambda$", `(\$\$Lambda\$)\d+`, "${1}#"),
	newRule("lambda$ $anonfun$", `((?:lambda|\$anonfun)\$[^$]+\$)\d+`, "${1}#"),
	// C#.
	newRule(">b__ >d__ DisplayClass", `(>b__|>d__|DisplayClass)\d+(?:_\d+)?`, "${1}#"),
}

func apply(rules []rule, name string) string {
	for _, r := range rules {
		for _, hint := range r.hints {
			if strings.Contains(name, hint) {
				name = r.pattern.ReplaceAllString(name, r.replacement)
				break
			}
		}
	}
	return name
}

// mayHaveGeneratedPart is a quick filter. It is true for every name that some rule would change.
func mayHaveGeneratedPart(name string) bool {
	const rustHash = len("::h0123456789abcdef")
	if at := len(name) - rustHash; at > 0 && strings.HasPrefix(name[at:], "::h") {
		return true
	}
	// Every other generated part has a digit somewhere after one of these separators.
	afterSeparator := false
	for i := range len(name) {
		switch c := name[i]; {
		case c == '.' || c == '$' || c == '#' || c == '_' || c == '\'' || c == '-':
			afterSeparator = true
		case afterSeparator && '0' <= c && c <= '9':
			return true
		}
	}
	return false
}
