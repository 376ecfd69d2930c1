// Package lazy puts off work that would slow every start of the program.
package lazy

import (
	"regexp"
	"sync"
)

// A Pattern compiles its regular expression when it is first called.
type Pattern func() *regexp.Regexp

// Regexp is regexp.MustCompile for a package's variable.
func Regexp(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
