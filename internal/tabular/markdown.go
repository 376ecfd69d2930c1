package tabular

import (
	"bufio"
	"io"
	"strings"

	"proflens/internal/lazy"
	"proflens/internal/plain"
)

// WriteMarkdown writes a table with numbers aligned to the right.
func (t Table) WriteMarkdown(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := func(row []Cell, text func(string) string) {
		for _, c := range row {
			if !c.number && !c.markup {
				c.text = text(c.text)
			}
			_, _ = out.WriteString("| " + pipes.Replace(c.text) + " ") // Flush reports the error
		}
		_, _ = out.WriteString("|\n")
	}
	rule := make([]Cell, len(t.Columns))
	for i := range rule {
		rule[i] = Figure("---")
		if len(t.Rows) > 0 && t.Rows[0][i].number {
			rule[i].text = "---:"
		}
	}
	line(t.header(), heading)
	line(rule, nil)
	for _, row := range t.Rows {
		line(row, codeSpan)
	}
	return out.Flush()
}

// pipes keeps a text within its cell. Renderers disagree on whether a backslash before an escaped pipe ends the cell.
var pipes = strings.NewReplacer(`\|`, `\ \|`, "|", `\|`)

// heading leaves a plain title as it is, and guards one that came from a profile.
func heading(s string) string {
	if strings.ContainsAny(s, "\\`*_[]<>|&~$@:.#") {
		return codeSpan(s)
	}
	return s
}

// codeSpan keeps markup, links and mentions from being rendered.
func codeSpan(s string) string {
	if s == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}

// Annotated returns a cell for Markdown: a text, a word of our own after it, and a line below. The last two may be empty.
func Annotated(text, badge, note string) Cell {
	markup := codeSpan(plain.Text(text))
	if badge != "" {
		markup += " _" + badge + "_"
	}
	if note != "" {
		markup += "<br>" + Prose(note)
	}
	return Cell{text: markup, markup: true}
}

// harmless matches a word or a figure, with its punctuation, that Markdown leaves alone.
var harmless = lazy.Regexp(`^[("“]?(\pL+(['’-]\pL+)*|[+-]?\d[\d,.]*[%×hm]?|\d+[ms]|[→…×÷·])[)"”]?[.,:;]?$`)

// words splits prose at spaces, but keeps one of our flags together with its value.
var words = lazy.Regexp(`\(?--[a-z_-]+ (same|\d\S*)\)?[.,:;]?|\S+`)

// Prose returns sentences as Markdown. Whatever is no plain word or figure, such as a function's name, becomes code.
func Prose(text string) string {
	all := words().FindAllString(plain.Text(text), -1)
	for i, word := range all {
		if harmless().MatchString(word) {
			continue
		}
		code := strings.TrimRight(word, ".,:;")
		before, after := "", word[len(code):]
		if strings.HasPrefix(code, "(--") && strings.HasSuffix(code, ")") {
			before, code, after = "(", code[1:len(code)-1], ")"+after
		}
		all[i] = before + codeSpan(code) + after
	}
	return strings.Join(all, " ")
}
