package describe

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"proflens/internal/plain"
	"proflens/internal/tabular"
)

// A Printer writes a report as text for a terminal, or as Markdown. Each part ends in an empty line.
type Printer struct {
	// Out must keep its errors for later, as a bufio.Writer does.
	Out      io.Writer
	Markdown bool
	// AllRows, if set, tells the reader how to see the rows that a table leaves out.
	AllRows string
	// Brief shortens huge names in Markdown, since a comment on a pull request has a limit.
	Brief bool
}

// Clip leaves out the middle of a text that has more than so many characters.
func Clip(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	head := most * 2 / 5
	return string(runes[:head]) + "…" + string(runes[len(runes)-(most-head):])
}

func (p Printer) clip(text string) string {
	const most = 800
	if p.Brief {
		return Clip(text, most)
	}
	return text
}

// Heading writes a title, which may come from a profile.
func (p Printer) Heading(text string) {
	if p.Markdown {
		fmt.Fprintf(p.Out, "### %s\n\n", tabular.Prose(p.clip(text)))
	} else {
		fmt.Fprintln(p.Out, plain.Text(text))
	}
}

// Paragraph writes sentences, which may quote a profile. It skips the empty ones.
func (p Printer) Paragraph(sentences ...string) {
	text := strings.TrimSpace(strings.Join(slices.DeleteFunc(slices.Clone(sentences), func(s string) bool { return s == "" }), " "))
	switch {
	case text == "":
	case p.Markdown:
		fmt.Fprintf(p.Out, "%s\n\n", tabular.Prose(p.clip(text)))
	default:
		fmt.Fprintf(p.Out, "%s\n\n", plain.Text(text))
	}
}

// Warnings writes at most so many warnings, or all for 0.
func (p Printer) Warnings(warnings []string, most int) {
	shown := First(warnings, most)
	for _, warning := range shown {
		p.Paragraph("Warning:", warning)
	}
	if more := len(warnings) - len(shown); more > 0 {
		p.Paragraph(strings.TrimSuffix(fmt.Sprintf("… and %d more; %s", more, p.AllRows), "; "))
	}
}

// Table writes a table, unless it has no rows. No figure is ever cut.
func (p Printer) Table(t Table) {
	if len(t.Rows) == 0 {
		return
	}
	var remarks []string
	if t.More > 0 {
		noun := "rows"
		if t.More == 1 {
			noun = "row"
		}
		remarks = append(remarks, strings.TrimSuffix(fmt.Sprintf("… %d more %s; %s", t.More, noun, p.AllRows), "; "))
	}
	if p.Markdown {
		_ = p.markdownTable(t).WriteMarkdown(p.Out) // Out keeps the error
		fmt.Fprintln(p.Out)
		p.Paragraph(remarks...)
		if t.Marked() {
			p.Paragraph("Changes in bold are beyond noise.")
		}
		return
	}
	p.textTable(t)
	if t.Marked() {
		remarks = append(remarks, "* beyond noise")
	}
	for _, remark := range remarks {
		fmt.Fprintln(p.Out, " "+remark)
	}
	fmt.Fprintln(p.Out)
}

func (p Printer) textTable(t Table) {
	lines := [][]string{make([]string, len(t.Headings))}
	for i, h := range t.Headings {
		lines[0][i] = textOf(h, Cell{Text: terminalTitle(h)})
	}
	for _, row := range t.Rows {
		line, notes := make([]string, len(row)), make([]string, len(row))
		for i, cell := range row {
			line[i] = textOf(t.Headings[i], cell)
			if cell.Note != "" {
				notes[i] = "  " + cell.Note
			}
		}
		lines = append(lines, line)
		if strings.Join(notes, "") != "" {
			lines = append(lines, notes)
		}
	}
	// The last column is not padded, so that one long name does not widen every line.
	widths := make([]int, len(t.Headings))
	for _, line := range lines {
		for i, text := range line {
			if i < len(line)-1 || t.Headings[i].IsFigure() {
				widths[i] = max(widths[i], utf8.RuneCountInString(text))
			}
		}
	}
	for _, line := range lines {
		var b strings.Builder
		for i, text := range line {
			if t.Headings[i].IsFigure() {
				fmt.Fprintf(&b, " %*s ", widths[i], text)
			} else {
				fmt.Fprintf(&b, " %-*s ", widths[i], text)
			}
		}
		fmt.Fprintln(p.Out, strings.TrimRight(b.String(), " "))
	}
}

// terminalTitle writes titles as pprof does: "flat", "flat%".
func terminalTitle(h Heading) string {
	words := strings.Fields(strings.Replace(h.Label(), " %", "%", 1))
	if len(words) > 0 && words[0] != "Δ" {
		words[0] = strings.ToLower(words[0])
	}
	return strings.Join(words, " ")
}

func textOf(h Heading, c Cell) string {
	switch {
	case c.Beyond:
		return c.Text + "*"
	case h.Role == ChangeRole:
		return c.Text + " "
	case c.Badge != "":
		return c.Text + " (" + c.Badge + ")"
	}
	return c.Text
}

// markdownTable puts the names first, as a reader of a page expects.
func (p Printer) markdownTable(t Table) tabular.Table {
	out := tabular.Table{Rows: make([][]tabular.Cell, len(t.Rows))}
	for _, figures := range []bool{false, true} {
		for i, h := range t.Headings {
			if h.IsFigure() != figures {
				continue
			}
			out.Columns = append(out.Columns, h.Label())
			for r, row := range t.Rows {
				out.Rows[r] = append(out.Rows[r], p.markdownOf(h, row[i]))
			}
		}
	}
	return out
}

func (p Printer) markdownOf(h Heading, c Cell) tabular.Cell {
	text := strings.ReplaceAll(c.Text, " ", "\u00a0") // a figure stays on one line
	switch {
	case c.Beyond:
		return tabular.Figure("**" + text + "**")
	case h.IsFigure():
		return tabular.Figure(text)
	}
	return tabular.Annotated(p.clip(c.Text), c.Badge, p.clip(c.Note))
}
