package names

import "strings"

// nestedName reads the commonest kind of mangled name, a path of identifiers, as
// the default mode shows it: _ZNK2ns3MapIiE4findEi is ns::Map::find. It steps
// over template arguments, where the library builds their tree only to drop it.
// Anything else, such as an operator, a lambda or Rust's hash, it leaves to the library.
func nestedName(symbol string) (name string, ok bool) {
	rest, ok := strings.CutPrefix(symbol, "_ZN")
	if !ok || strings.Contains(symbol, "17h") || strings.Contains(symbol, "_GLOBAL_") {
		return "", false
	}
	rest = strings.TrimPrefix(rest, "K")
	parts := make([]string, 0, 8)
	rest, ok = strings.CutPrefix(rest, "St")
	if ok {
		parts = append(parts, "std")
	}
	for {
		var part string
		part, rest = identifier(rest)
		if part == "" {
			return "", false
		}
		parts = append(parts, part)
		if strings.HasPrefix(rest, "I") {
			rest = afterArguments(rest)
		}
		if strings.HasPrefix(rest, "E") {
			return strings.Join(parts, "::"), true
		}
	}
}

// identifier cuts a name that follows its length from the front of s. It returns nothing on failure.
func identifier(s string) (name, rest string) {
	length, at := 0, 0
	for ; at < len(s) && isDigit(s[at]) && length < maxLength; at++ {
		length = 10*length + int(s[at]-'0')
	}
	if length == 0 || at+length > len(s) {
		return "", ""
	}
	return s[at : at+length], s[at+length:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// afterArguments returns what follows the template arguments that open s, or
// nothing if they hold more than types and whole numbers.
func afterArguments(s string) string {
	const builtins, modifiers = "abcdefghijlmnostvwxyz", "PROKVM"
	for depth := 0; len(s) > 1; {
		switch c := s[0]; {
		case isDigit(c):
			_, s = identifier(s)
		case c == 'I' || c == 'N' || c == 'J' || c == 'F': // arguments, a nested name, a pack, a function type
			s, depth = s[1:], depth+1
		case c == 'E':
			s, depth = s[1:], depth-1
			if depth == 0 {
				return s
			}
		case c == 'S' && strings.IndexByte("tabsiod", s[1]) >= 0: // a name from std
			s = s[2:]
		case c == 'S': // a reference to an earlier part
			_, s, _ = strings.Cut(s, "_")
		case c == 'L' && strings.IndexByte(builtins, s[1]) >= 0: // a number
			_, s, _ = strings.Cut(s, "E")
		case strings.IndexByte(builtins+modifiers, c) >= 0:
			s = s[1:]
		default:
			return ""
		}
	}
	return ""
}
