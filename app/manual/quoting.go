package manual

import (
	"fmt"
	"strings"

	"proflens/model/field"
)

// roff escapes a text for a manual page. Hyphens and quotes stay the ASCII ones, so that a command can be copied from the page.
func roff(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case r == '\\':
			b.WriteString(`\e`)
		case r == '-':
			b.WriteString(`\-`)
		case r == '\'':
			b.WriteString(`\(aq`)
		case r == '"':
			b.WriteString(`\(dq`)
		case r == '~':
			b.WriteString(`\(ti`)
		case r == '.' && i == 0: // it would start a request
			b.WriteString(`\&.`)
		case r > '~':
			fmt.Fprintf(&b, `\[u%04X]`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// quoted makes a text one word of bash or zsh.
func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// fishQuoted makes a text one word of fish.
func fishQuoted(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
}

// zshSpec describes a flag to zsh's _arguments. Any flag may be repeated.
func zshSpec(f field.Flag) string {
	escape := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, ":", `\:`).Replace
	name, help := "*"+field.Dashed(f.Name), "["+escape(f.Help)+"]"
	action := " "
	switch takes(f) {
	case noValue:
		return quoted(name + help)
	case wordValue:
		action = "(" + strings.Join(f.Words, " ") + ")"
	case fileValue:
		action = "_files"
	case folderValue:
		action = "_files -/"
	}
	return quoted(name + "=" + help + ":" + escape(f.Value) + ":" + action)
}
