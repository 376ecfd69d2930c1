// Package shell writes command lines in which every argument stays text.
package shell

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"proflens/internal/plain"
)

// Command returns a line for PowerShell on Windows, and for a POSIX shell elsewhere.
func Command(program string, args []string) string {
	quote := posix
	if runtime.GOOS == "windows" {
		quote = powerShell
	}
	words := []string{program}
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}

var (
	posixWord      = regexp.MustCompile(`^[\w./-][\w./:=,+@%-]*$`)
	powerShellWord = regexp.MustCompile(`^[\w-][\w=-]*$`)
)

func posix(arg string) string {
	switch {
	case posixWord.MatchString(arg):
		return arg
	case plain.Text(arg) == arg:
		return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	// Raw control characters would act on the terminal that this is pasted into.
	var b strings.Builder
	for _, c := range []byte(arg) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}

func powerShell(arg string) string {
	if powerShellWord.MatchString(arg) {
		return arg
	}
	// PowerShell takes typographic quotes for quotes as well.
	doubled := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	return "'" + doubled.Replace(plain.Text(arg)) + "'"
}
