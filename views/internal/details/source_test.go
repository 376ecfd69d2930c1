package details

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/panel/paneltest"
)

func openSource(t *testing.T, profiles ...string) (*paneltest.Rig, *SourcePanel, string) {
	r, p := paneltest.New(t, NewSource, profiles...)
	r.OnFail = func(err error) { r.Asked.Calls = append(r.Asked.Calls, err.Error()) }
	path := r.AddSource("walk.go", "a", "b", "c", "d", "needle")
	r.Select("walk")
	r.Settle()
	return r, p, path
}

func TestTheEditorOpensAtTheCursor(t *testing.T) {
	r, p, path := openSource(t, "walk:2 1\nwalk:4 5\nlost:7 1")
	r.Press("e", fyne.KeyUp, fyne.KeyReturn)
	p.StepMatch(-1)
	r.Press("e")
	r.SetSearch("NEED")
	p.StepMatch(1)
	r.Press("e", "h", "e")
	r.Draw()
	for _, function := range []string{"walk", "lost"} {
		r.EditFunction(function)
		r.Settle()
	}
	r.EditLine("walk", "walk.go", 1)
	r.Settle()
	want := "4 3 2 5 4 4 cannot open the editor: lost.go was not found; add its folder under File → Folders 1"
	if got := strings.ReplaceAll(strings.Join(r.Asked.Calls, " "), "edit "+path+":", ""); got != want {
		t.Errorf("it opened %q", got)
	}
}

func TestBaseCostsAreListedApartFromAChangedFile(t *testing.T) {
	r, p, _ := openSource(t, "walk:1 7", "walk:2 9")
	r.Replace(withListings{r.Reporter(), []model.Listing{{
		File: "walk.go", Source: model.Source{Lines: []string{"a", "b"}}, Changed: "so it seems",
		Lines: []model.Line{{Line: 2, Cost: model.Cost{Cum: 9}}}, BaseLines: []model.Line{{Line: 1, Cost: model.Cost{BaseCum: 7}}},
	}}})
	r.Settle()
	r.Draw()
	var rows []string
	for _, row := range p.pane.code.rows {
		rows = append(rows, fmt.Sprint(row.Line, ":", row.BaseCum+row.Cum, textOf(row)))
	}
	if got := strings.Join(rows, " "); got != "1:0a 2:9b 0:0 0:0 1:7" || p.pane.code.header.Compared {
		t.Errorf("the rows are %q", got)
	}
}

type withListings struct {
	model.Reporter
	listings []model.Listing
}

func (w withListings) Listings(context.Context, model.Query, model.Details) ([]model.Listing, error) {
	return w.listings, nil
}

func TestAnEditHasEachSidesCostsBesideItsOwnLines(t *testing.T) {
	r, p, _ := openSource(t, "walk:1 7", "walk:2 9")
	r.Replace(withListings{r.Reporter(), []model.Listing{{
		File: "walk.go", Changed: "edited", Edit: []model.LinePair{{Base: 1}, {New: 1}, {Base: 2, New: 2}},
		Source:    model.Source{Path: "today.go", Lines: []string{"next", "same"}, Today: []int{11, 12}},
		Base:      model.Source{Lines: []string{"old", "same"}},
		Lines:     []model.Line{{Line: 1, Cost: model.Cost{Cum: 9}}, {Line: 2, Cost: model.Cost{Cum: 4}}},
		BaseLines: []model.Line{{Line: 1, Cost: model.Cost{BaseCum: 7}}, {Line: 2, Cost: model.Cost{BaseCum: 2}}},
	}}})
	r.Settle()
	r.Draw()
	var rows []string
	for _, row := range p.pane.code.rows {
		text := row.Mark + textOf(row)
		for _, f := range p.pane.code.figures() {
			text += "|" + f.of(row)
		}
		rows = append(rows, text)
	}
	r.Press("e")
	if got := strings.Join(append(rows, r.Asked.Calls...), " "); got != "−old|7|| +next||9| same|2|4|+100% edit today.go:11" {
		t.Errorf("got %q", got)
	}
}

func TestAMissingModuleIsDownloadedByItsButton(t *testing.T) {
	r, p, _ := openSource(t, "walk:1 7")
	if !p.pane.download.Hidden {
		t.Error("a download is offered for a file that is there")
	}
	const module = "example.com/lib@v1.0.0"
	r.Replace(withListings{r.Reporter(), []model.Listing{{File: "walk.go", Source: model.Source{Wanted: module, Module: module}, Lines: []model.Line{{Line: 1}}}}})
	r.Settle()
	r.Tap(p.pane.download, 5, 5)
	if got := strings.Join(r.Asked.Calls, " "); got != "download "+module || !strings.Contains(p.pane.title.Text, module) {
		t.Errorf("under the title %q, it asked for %q", p.pane.title.Text, got)
	}
}
