package tree

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/panel/paneltest"
)

const program = `
	main;parse;lex   40
	main;parse       20
	main;eval;lex    10
	main;eval;add    25`

// wantRows takes the rows as a dot for each level, the name and the cum, with a star on the cursor.
func wantRows(t *testing.T, p *Panel, want string) {
	t.Helper()
	var rows []string
	for _, n := range p.grid.Rows() {
		row := fmt.Sprintf("%s%s=%d", strings.Repeat(".", n.Depth-1), n.Name, n.Cum)
		if n.ID == p.cursor().ID {
			row += "*"
		}
		rows = append(rows, row)
	}
	if got := strings.Join(rows, " "); got != want {
		t.Fatalf("the rows are\n%s, want\n%s", got, want)
	}
}

func TestKeysOpenAndClose(t *testing.T) {
	r, p := paneltest.New(t, New, program)
	wantRows(t, p, "main=95 .parse=60 .eval=35")
	r.Press("h")
	wantRows(t, p, "main=95 .parse=60 ..lex=40* .eval=35")
	r.Press(fyne.KeyLeft, fyne.KeyLeft, fyne.KeyDown, fyne.KeyRight)
	wantRows(t, p, "main=95 .parse=60 .eval=35* ..add=25 ..lex=10")
	if r.State().Selected != "eval" {
		t.Errorf("%q is selected", r.State().Selected)
	}
	p.grid.SortBy("Function")
	wantRows(t, p, "main=95 .eval=35* ..add=25 ..lex=10 .parse=60")
	r.Press("c")
	wantRows(t, p, "main=95")
}

func TestBottomUp(t *testing.T) {
	r, p := paneltest.New(t, New, program)
	r.Tap(p.bottomUp, 5, 5)
	r.Press("h")
	wantRows(t, p, "lex=50 .parse=40 ..main=40* .eval=10 add=25 parse=20")
}

func TestSearchOpensTheWayToEachMatch(t *testing.T) {
	r, p := paneltest.New(t, New, program)
	r.SetSearch("lex")
	p.StepMatch(1)
	p.StepMatch(1)
	r.Settle()
	wantRows(t, p, "main=95 .parse=60 .eval=35 ..add=25 ..lex=10*")
}

func TestTheCursorFollowsASelectionMadeElsewhere(t *testing.T) {
	r, p := paneltest.New(t, New, program)
	for _, function := range []string{"add", "eval", "lex"} {
		r.Select(function)
		r.Settle()
	}
	wantRows(t, p, "main=95 .parse=60 .eval=35 ..add=25 ..lex=10*") // not the heavier lex under parse
}

func TestOpenRowsOutliveAFilter(t *testing.T) {
	r, p := paneltest.New(t, New, program)
	r.Select("add")
	p.Reveal("add")
	r.Settle()
	r.AddFilter(model.Filter{Kind: model.Ignore, Text: "lex"})
	r.Settle()
	wantRows(t, p, "main=45 .eval=25 ..add=25* .parse=20")
}

func TestAComparisonHasBothSides(t *testing.T) {
	_, p := paneltest.New(t, New, "kept 6\ngone 9", "kept 7")
	var csv strings.Builder
	if err := p.Table().WriteCSV(&csv); err != nil {
		t.Fatal(err)
	}
	if got := csv.String(); !strings.Contains(got, "9,0,-9,-100,9,0,gone,1") || !strings.Contains(got, "6,7,1,16.6667,6,7,kept,1") {
		t.Errorf("the table is\n%s", got)
	}
}

func TestAStack20000Deep(t *testing.T) {
	r, p := paneltest.New(t, New, paneltest.Deep)
	r.Press("h")
	r.Show(paneltest.Deep)
	r.Draw()
	if n := p.cursor(); n.Name != "bottom" || len(p.grid.Rows()) != 20_000 {
		t.Errorf("at %q in %d rows", n.Name, len(p.grid.Rows()))
	}
}
