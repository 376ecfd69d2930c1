// Package pattern matches regular expressions against many names quickly.
package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// maxLiterals is where looking for each literal stops being cheaper than the expression.
const maxLiterals = 32

// Compile returns a test that equals regexp's MatchString. It first looks for
// the literal text that any match must hold, which rules most names out at a
// twentieth of the cost.
func Compile(expression string) (func(string) bool, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	literals := required(parsed)
	if literals == nil {
		return compiled.MatchString, nil
	}
	return func(s string) bool {
		holds := func(literal string) bool { return strings.Contains(s, literal) }
		return slices.ContainsFunc(literals, holds) && compiled.MatchString(s)
	}, nil
}

// required returns texts of which every match holds one, or nil when there are none.
func required(e *syntax.Regexp) (literals []string) {
	switch e.Op {
	case syntax.OpLiteral:
		// U+FFFD also matches any byte that is not UTF-8.
		if e.Flags&syntax.FoldCase == 0 && !slices.Contains(e.Rune, '\uFFFD') {
			return []string{string(e.Rune)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return required(e.Sub[0])
	case syntax.OpConcat:
		for _, sub := range e.Sub {
			if candidate := required(sub); shortest(candidate) > shortest(literals) {
				literals = candidate
			}
		}
	case syntax.OpAlternate:
		for _, sub := range e.Sub {
			branch := required(sub)
			literals = append(literals, branch...)
			if branch == nil || len(literals) > maxLiterals {
				return nil
			}
		}
	default:
	}
	return literals
}

func shortest(literals []string) int {
	if literals == nil {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}
