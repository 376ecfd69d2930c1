package names

import (
	"bytes"
	"strings"
)

// Short drops the template arguments, type arguments, parameters and return
// type from a name:
//
//	void ns::f<long>(int) const    ns::f
//	pkg.(*Set[go.shape.int]).Add   pkg.(*Set).Add
//
// Brackets that are part of the name stay, as in <module> and <T as Debug>::fmt,
// and so does all of a name whose brackets do not balance.
func Short(name string) string {
	if !strings.ContainsAny(name, "<[(") {
		return name
	}
	var short []byte
	ended := false // a name has just ended, though not in a letter
	for i := 0; i < len(name); {
		if n := operatorLength(name, i); n > 0 {
			short, i, ended = append(short, name[i:i+n]...), i+n, true
			continue
		}
		if strings.HasPrefix(name[i:], "[]") { // an array type, or operator new[]
			short, i, ended = append(short, "[]"...), i+2, true
			continue
		}
		c := name[i]
		follows := ended || i > 0 && isWord(name[i-1])
		turbofish := c == '<' && bytes.HasSuffix(short, []byte("::")) && !strings.HasPrefix(name[i:], "<impl ")
		if !turbofish && (!follows || c != '<' && c != '[' && c != '(') {
			short, i, ended = append(short, c), i+1, false
			continue
		}
		end := closing(name, i)
		if end < 0 {
			return name
		}
		if turbofish {
			short = short[:len(short)-len("::")]
		}
		if c == '(' {
			if name[i-1] == '>' { // only a template is printed with its return type
				short = withoutReturnType(short)
			}
			end += qualifiersLength(name[end:])
		}
		i, ended = end, c == '<'
	}
	return string(short)
}

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// operatorLength returns the length of a name such as "operator<<" at i, or 0.
func operatorLength(name string, i int) int {
	const word = "operator"
	if !strings.HasPrefix(name[i:], word) || i > 0 && isWord(name[i-1]) {
		return 0
	}
	rest := name[i+len(word):]
	for _, symbol := range []string{"()", "[]", "<=>", "<<=", "<< ", "<<", "<=", "< ", "<"} {
		if strings.HasPrefix(rest, symbol) {
			return len(word) + len(symbol)
		}
	}
	if n := len(rest) - len(strings.TrimLeft(rest, "+-*/%^&|~!=>,")); n > 0 {
		return len(word) + n
	}
	return 0
}

// closing returns the position after the bracket that closes the one at open, or -1.
func closing(name string, open int) int {
	opener := name[open]
	closer := ">])"[strings.IndexByte("<[(", opener)]
	depth := 0
	for i := open; i < len(name); i++ {
		switch c := name[i]; {
		case c == opener:
			depth++
		case c == closer && (c != '>' || name[i-1] != '-'):
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func qualifiersLength(rest string) (n int) {
	for _, qualifier := range []string{" const", " volatile", " &&", " &"} {
		if strings.HasPrefix(rest[n:], qualifier) {
			n += len(qualifier)
		}
	}
	return n
}

func withoutReturnType(name []byte) []byte {
	end, depth := len(name), 0
	if operator := bytes.Index(name, []byte("operator")); operator >= 0 {
		end = operator
	}
	for i := end - 1; i >= 0; i-- {
		switch c := name[i]; {
		case c == ')' || c == '}':
			depth++
		case c == '(' || c == '{':
			depth--
		case c == ' ' && depth == 0:
			return name[i+1:]
		}
	}
	return name
}
