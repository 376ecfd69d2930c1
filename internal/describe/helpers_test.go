package describe

import (
	"slices"
	"strings"
	"testing"

	"proflens/internal/tabular"
	"proflens/model"
)

// cpu is a comparison whose total rose from 100 ms to 400 ms.
var cpu = model.Header{
	Type: model.SampleType{Name: "cpu", Unit: "ms"}, Compared: true,
	Totals: model.Totals{Total: 400, Kept: 400}, Base: model.Totals{Total: 100, Kept: 100},
}

// single is one profile of 200 ms.
var single = model.Header{Type: cpu.Type, Totals: model.Totals{Total: 200, Kept: 200}}

func function(name string) model.Frame { return model.Frame{Name: name, Function: name} }

// printed returns what write prints, with ordinary spaces in place of the non-breaking ones.
func printed(markdown bool, write func(Printer)) string {
	var out strings.Builder
	write(Printer{Out: &out, Markdown: markdown})
	return strings.ReplaceAll(out.String(), "\u00a0", " ")
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// wantText compares exactly, apart from a first line break in want and the line breaks at the end.
func wantText(t *testing.T, got, want string) {
	t.Helper()
	if strings.TrimRight(got, "\n") != strings.Trim(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// wantTable compares a table with its headings and rows, written with | between the cells and any padding.
// A cell is written as its text, then * if it is beyond noise, its [badge], and its {note}.
func wantTable(t *testing.T, table Table, want string) {
	t.Helper()
	var headings []string
	for _, h := range table.Headings {
		headings = append(headings, h.Label())
	}
	got := []string{strings.Join(headings, " | ")}
	for _, row := range table.Rows {
		var cells []string
		for _, c := range row {
			text := c.Text
			if c.Beyond {
				text += "*"
			}
			if c.Badge != "" {
				text += " [" + c.Badge + "]"
			}
			if c.Note != "" {
				text += " {" + c.Note + "}"
			}
			cells = append(cells, text)
		}
		got = append(got, strings.Join(cells, " | "))
	}
	sameWords := func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
	if !slices.EqualFunc(got, strings.Split(strings.TrimSpace(want), "\n"), sameWords) {
		t.Errorf("got\n%s\nwant%s", strings.Join(got, "\n"), want)
	}
}

func wantCSV(t *testing.T, table tabular.Table, lines ...string) {
	t.Helper()
	var out strings.Builder
	if err := table.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	wantText(t, out.String(), strings.Join(lines, "\n"))
}
