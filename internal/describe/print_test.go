package describe

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"proflens/model"
)

// shortDiff has a change beyond noise, a row with a note, and one more row that is left out.
func shortDiff(p Printer) {
	rows := []model.DiffRow{
		{Frame: function("slow"), Cost: model.Cost{Flat: 100, Cum: 100}, FlatChange: model.Regressed},
		{Frame: function("next"), Cost: model.Cost{BaseFlat: 5, Flat: 5, BaseCum: 9, Cum: 7}, BaseName: "old"},
		{Frame: function("hidden")},
	}
	p.AllRows = "ask for all"
	p.Table(Tabulate(Narrowed(Diff(model.Query{}, cpu, Unscaled), 0), rows, 2))
}

func TestTextAlignsFiguresAndPutsNamesLast(t *testing.T) {
	wantText(t, printed(false, shortDiff), `
  Δ flat      Δ cum   function
 +100 ms*   +100 ms   slow (new)
       0   -2.00 ms   next (renamed)
                        was old
 … 1 more row; ask for all
 * beyond noise
`)
}

func TestMarkdownPutsNamesFirst(t *testing.T) {
	wantText(t, printed(true, shortDiff), strings.Join([]string{
		"| Function | Δ flat | Δ cum |",
		"| --- | ---: | ---: |",
		"| `slow` _new_ | **+100 ms** | +100 ms |",
		"| `next` _renamed_<br>was old | 0 | -2.00 ms |",
		"",
		"… 1 more row; ask for all",
		"",
		"Changes in bold are beyond noise.",
	}, "\n"))
}

func TestNothingIsPrintedForAnEmptyTableOrParagraph(t *testing.T) {
	for _, markdown := range []bool{false, true} {
		wantEqual(t, "output", printed(markdown, func(p Printer) {
			p.Table(Tabulate(Top(model.Query{}, single), nil, 0))
			p.Paragraph("", "")
		}), "")
	}
}

func TestWarningsSayHowManyAreLeftOut(t *testing.T) {
	wantText(t, printed(false, func(p Printer) { p.Warnings([]string{"a", "b", "c"}, 1) }), "Warning: a\n\n… and 2 more")
}

func TestClipKeepsBothEndsAndCountsCharacters(t *testing.T) {
	wantText(t, Clip("αβγδε", 5), "αβγδε")
	wantText(t, Clip("αβγδεζηθ", 5), "αβ…ζηθ")
}

// printNames prints a table with one column of names.
func printNames(p Printer, title string, names ...string) {
	p.Table(Tabulate([]Column[string]{Names(title, func(name string) string { return name })}, names, 0))
}

func TestOnlyBriefMarkdownShortensHugeNames(t *testing.T) {
	kept := func(markdown, brief bool) int {
		return strings.Count(printed(markdown, func(p Printer) {
			p.Brief = brief
			printNames(p, "Name", strings.Repeat("x", 5000))
		}), "x")
	}
	wantEqual(t, "brief Markdown", kept(true, true), 800)
	wantEqual(t, "Markdown", kept(true, false), 5000)
	wantEqual(t, "text", kept(false, true), 5000)
}

func TestHostileNamesStayText(t *testing.T) {
	for _, c := range []struct{ name, text, markdown, csv string }{
		{"\x1b[2Jclear", `\x1b[2Jclear`, "`\\x1b[2Jclear`", `\x1b[2Jclear`},
		{"two\nlines", `two\nlines`, "`two\\nlines`", `two\nlines`},
		{"right\u202eleft", `right\u202eleft`, "`right\\u202eleft`", `right\u202eleft`},
		{"bad\xff", "bad\ufffd", "`bad\ufffd`", "bad\ufffd"},
		{"operator|", "operator|", "`operator\\|`", "operator|"},
		{"`<b>`", "`<b>`", "`` `<b>` ``", "`<b>`"},
		{"=SUM(A1)", "=SUM(A1)", "`=SUM(A1)`", "'=SUM(A1)"},
	} {
		table := func(p Printer) { printNames(p, "Name", c.name) }
		wantText(t, printed(false, table), " name\n "+c.text)
		wantText(t, printed(true, table), "| Name |\n| --- |\n| "+c.markdown+" |")
		wantCSV(t, Records([]Column[int]{Constant[int]("name", c.name)}, []int{0}, "name"), "name", c.csv)
	}
}

func TestMarkupInHeadingsAndTitlesBecomesCode(t *testing.T) {
	wantText(t, printed(true, func(p Printer) {
		p.Heading("@everyone regressed")
		p.Paragraph("See [this](page).")
		printNames(p, "<img>", "a")
	}), "### `@everyone` regressed\n\nSee `[this](page)`.\n\n| `<img>` |\n| --- |\n| `a` |")
}

func TestNoNameCanAddALineOrACellOrAControlCharacter(t *testing.T) {
	pieces := []string{"\n", "\r", "\t", "\x00", "\x1b[0m", "\u0085", "\u2028", "\u202e", "\xff", "|", `\`, "`", "*", "<br>", " ", "a"}
	random := rand.New(rand.NewPCG(5, 6))
	report := func(name string, markdown bool) string {
		row := model.DiffRow{Frame: function(name), BaseName: name}
		return printed(markdown, func(p Printer) {
			p.Heading(name)
			p.Warnings([]string{name}, 0)
			p.Table(Tabulate(Diff(model.Query{}, cpu, Unscaled), []model.DiffRow{row}, 0))
			printNames(p, name, name)
		})
	}
	// shape counts the lines, and the cell borders in the rows of Markdown tables.
	shape := func(text string) (counts [2]int) {
		for line := range strings.Lines(text) {
			counts[0]++
			if strings.HasPrefix(line, "| ") {
				counts[1] += strings.Count(line, "|") - strings.Count(line, `\|`)
			}
		}
		return counts
	}
	steers := func(r rune) bool {
		return r != '\n' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl))
	}
	for range 300 {
		name := "f"
		for range 1 + random.IntN(6) {
			name += pieces[random.IntN(len(pieces))]
		}
		for _, markdown := range []bool{false, true} {
			got := report(name, markdown)
			if shape(got) != shape(report("f", markdown)) || !utf8.ValidString(got) || strings.ContainsFunc(got, steers) {
				t.Fatalf("%q is printed as %q", name, got)
			}
		}
	}
}

func TestAnEmptySentenceLeavesNoGap(t *testing.T) {
	wantEqual(t, "output", printed(false, func(p Printer) { p.Paragraph("One.", "", "Two.") }), "One. Two.\n\n")
}
