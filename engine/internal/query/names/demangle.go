package names

import (
	"strings"

	"github.com/ianlancetaylor/demangle"

	"proflens/model"
)

// A mangled name refers back to its own parts, so its expansion can be
// exponential. Both what goes in and what comes out are held to 16 kB.
const (
	lengthExponent = 14
	maxLength      = 1 << lengthExponent
)

func demangleOptions(mode model.Demangle) []demangle.Option {
	bound := demangle.MaxLength(lengthExponent)
	switch mode {
	case model.DemangleTemplates:
		return []demangle.Option{bound, demangle.NoParams, demangle.NoEnclosingParams}
	case model.DemangleFull:
		return []demangle.Option{bound, demangle.NoClones}
	default:
		return []demangle.Option{bound, demangle.NoParams, demangle.NoEnclosingParams, demangle.NoTemplateParams}
	}
}

// rustStubs removes what is left of dropped type arguments: f::<>, Result<> and Fn<, Output = i32>.
var rustStubs = strings.NewReplacer("::<>", "", "<>", "", "<, ", "<")

// hasRustStubs reports whether another tool has demangled a symbol of Rust's newer scheme, and left what rustStubs removes.
func hasRustStubs(name, symbol string) bool {
	return (strings.HasPrefix(symbol, "_R") || strings.HasPrefix(symbol, "__R")) && rustStubs.Replace(name) != name
}

// demangled returns a C++ or Rust name in readable form, and any other as it is.
func demangled(name string, mode model.Demangle) (readable string) {
	if !strings.HasPrefix(name, "_") || len(name) > maxLength {
		return name
	}
	defer func() {
		if recover() != nil { // the library panics on some malformed names
			readable = name
		}
	}()
	symbol := strings.TrimSuffix(name, "@plt")
	if strings.HasPrefix(symbol, "__Z") || strings.HasPrefix(symbol, "__R") || strings.HasPrefix(symbol, "____Z") {
		symbol = symbol[1:] // macOS adds an underscore
	}
	if mode == model.DemangleDefault {
		if readable, ok := nestedName(symbol); ok {
			return readable
		}
	}
	readable, err := demangle.ToString(symbol, demangleOptions(mode)...)
	if err != nil {
		return name
	}
	if strings.HasPrefix(symbol, "_R") {
		return rustStubs.Replace(readable)
	}
	return readable
}

// Cut returns a name up to its argument list, which is what drop_frames,
// keep_frames and prune_from are matched against.
func Cut(name string) string {
	name = strings.TrimPrefix(name, ".") // the PowerPC ABI marks entry points so
	for at := 0; ; at++ {
		open := strings.IndexByte(name[at:], '(')
		if open < 0 {
			return name
		}
		at += open
		callOperator := strings.HasSuffix(name[:at], "operator") && strings.HasPrefix(name[at:], "()")
		if !callOperator && !strings.HasPrefix(name[at:], "(anonymous namespace)") {
			return name[:at]
		}
	}
}
