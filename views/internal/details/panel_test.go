package details

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel/paneltest"
)

const program = `
	main;walk:2;walk:2;walk:3;leaf  10  thread=io1
	other;walk:4                     5  thread=cpu1`

func open(t *testing.T, function string, profiles ...string) (*paneltest.Rig, *Panel) {
	r, p := paneltest.New(t, New, profiles...)
	r.Select(function)
	r.Settle()
	return r, p
}

func wantLinks(t *testing.T, p *Panel, want string) {
	t.Helper()
	var rows []string
	for _, row := range p.links.grid.Rows() {
		switch {
		case row.kind == titleLink || row.kind == restLink:
			rows = append(rows, "["+row.text+"]")
		case p.shown.Compared:
			rows = append(rows, fmt.Sprintf("%s=%d→%d", row.text, row.part.Base, row.part.Total))
		default:
			rows = append(rows, fmt.Sprintf("%s=%d", row.text, row.part.Total))
		}
	}
	if got := strings.Join(rows, " "); got != want {
		t.Fatalf("the rows are\n%s, want\n%s", got, want)
	}
}

func tapLink(r *paneltest.Rig, p *Panel, text string) {
	i := slices.IndexFunc(p.links.grid.Rows(), func(row link) bool { return row.text == text })
	r.Tap(p.links.grid, 100, grid.HeaderHeight+(float32(i)+0.5)*look.RowHeight)
}

func TestAClickGoesToACalleeAndEnterFiltersByAPool(t *testing.T) {
	r, p := open(t, "walk", program)
	wantLinks(t, p, "[Callers] main=10 other=5 [Callees] leaf=10 [Threadpools] io%d=10 cpu%d=5 [Tag thread]")
	tapLink(r, p, "leaf")
	wantLinks(t, p, "[Callers] walk=10 [Callees] [Threadpools] io%d=10 [Tag thread]")
	r.Press(fyne.KeyHome, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	if got := r.State().Query.Filters; !slices.Equal(got, []model.Filter{{Kind: model.TagFocus, Match: model.MatchExact, Key: model.PoolKey, Text: "io%d"}}) {
		t.Errorf("the filters are %v", got)
	}
}

func TestALongSectionShowsItsRestOnRequest(t *testing.T) {
	r, p := open(t, "f", "a;f 6\nb;f 5\nc;f 4\nd;f 3\ne;f 2\ng;f 1")
	wantLinks(t, p, "[Callers] a=6 b=5 c=4 d=3 [2 more…] [Callees]")
	tapLink(r, p, "2 more…")
	wantLinks(t, p, "[Callers] a=6 b=5 c=4 d=3 e=2 g=1 [Callees]")
	if p.lower.Visible() {
		t.Error("the source takes room although there are no lines")
	}
}

func TestCallersWithOneMethodNameStayApart(t *testing.T) {
	pkg := strings.Repeat("deep/", 100)
	class := strings.Repeat("Long", 100)
	_, p := open(t, "f", fmt.Sprintf("%[1]sA%[2]s.match;f 3\n%[1]sB%[2]s.match;f 2\n%[1]sC%[2]s.find;f 1", pkg, class))
	for i, want := range []string{"…A" + class + ".match", "…B" + class + ".match", "…find"} {
		if got := p.links.name(p.links.grid.Rows()[1+i]).Text; got != want {
			t.Errorf("caller %d shows as %q", i, got)
		}
	}
}

func listed(p *Panel) string {
	var rows []string
	for _, row := range p.source.code.rows {
		rows = append(rows, fmt.Sprintf("%d:%d/%d%s", row.Line, row.Flat, row.Cum, textOf(row)))
	}
	return strings.Join(rows, " ")
}

func TestWithoutSourceItListsLinesUntilAFolderIsPicked(t *testing.T) {
	r, p := open(t, "walk", program)
	if got := listed(p); got != "2:0/10 3:0/10 4:5/5" || !strings.Contains(strings.Join(p.source.code.notes, " "), "Looked in") {
		t.Errorf("listed %q with notes %q", got, p.source.code.notes)
	}
	r.Tap(p.source.pick, 5, 5)
	if asked := r.Asked.Take(); !slices.Equal(asked, []string{"pick a folder"}) {
		t.Errorf("the button asks for %q", asked)
	}
	r.AddSource("walk.go", "a", "b", "c", "d")
	if got := listed(p); got != "1:0/0a 2:0/10b 3:0/10c 4:5/5d" || p.source.pick.Visible() {
		t.Errorf("listed %q under %q", got, p.source.title.Text)
	}
	for _, other := range [][]string{{"too", "short"}, {"a", "b", "  // no code", "d"}} {
		r.AddSource("walk.go", other...)
		r.Draw()
		if title := p.source.title.Text; !strings.HasPrefix(title, "Another version ran") || listed(p) != "2:0/10 3:0/10 4:5/5" {
			t.Errorf("%q is titled %q", other, title)
		}
	}
}

func TestAComparisonHasBothSides(t *testing.T) {
	_, p := open(t, "f", "old;f:1 3", "new;f:1 4")
	wantLinks(t, p, "[Callers] new=0→4 old=3→0 [Callees]")
	if cost := p.source.code.rows[0].Cost; cost.BaseCum != 3 || cost.Cum != 4 {
		t.Errorf("the line costs %+v", cost)
	}
}

func TestItSaysWhyItIsEmpty(t *testing.T) {
	for function, want := range map[string]string{"": "No function selected", "absent": "Not in this view"} {
		_, p := open(t, function, program)
		if title, _ := p.body.Message(); title != want {
			t.Errorf("for %q it says %q", function, title)
		}
	}
}

func TestAStack20000Deep(t *testing.T) {
	_, p := open(t, "odd", paneltest.Deep)
	wantLinks(t, p, "[Callers] even=1 [Callees] bottom=1 even=1")
}
