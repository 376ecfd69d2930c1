package native

import (
	"fmt"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"proflens/internal/lazy"
)

var (
	rustName = lazy.Regexp(`^(.+)::(h[[:xdigit:]]{16})(?: ?\(?\.llvm\.\w+\)?)?$`)
	rustPath = lazy.Regexp(`^[\w$.]+(?:::[\w$.]+)*$`)
)

// readable finishes a Rust name that a tool has demangled as C++. That leaves escapes such as
// $LT$, and a hash that changes between builds and would keep them from being compared.
func readable(name string) string {
	if !strings.Contains(name, "::h") {
		return name
	}
	m := rustName().FindStringSubmatch(name)
	if m == nil {
		return name
	}
	path, hash := m[1], m[2]
	if !strings.ContainsAny(path, "$.") || !rustPath().MatchString(path) {
		return path
	}
	symbol := []byte("_ZN")
	for part := range strings.SplitSeq(path+"::"+hash, "::") {
		symbol = fmt.Appendf(symbol, "%d%s", len(part), part)
	}
	demangled, err := demangle.ToString(string(symbol) + "E")
	if err != nil {
		return path
	}
	return strings.TrimSuffix(demangled, "::"+hash)
}
