package details

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/stacks/stackstest"
)

func openSource(t *testing.T, profiles ...string) (*stackstest.Rig, *SourcePanel, *[]string) {
	r, p := stackstest.New(t, NewSource, profiles...)
	var opened []string
	r.OnEdit = func(path string, line int) { opened = append(opened, fmt.Sprintf("%s:%d", path, line)) }
	r.OnFail = func(err error) { opened = append(opened, err.Error()) }
	r.Sources["walk.go"] = []string{"a", "b", "c", "d", "needle"}
	r.Select("walk")
	r.Settle()
	return r, p, &opened
}

func TestTheEditorOpensAtTheCursor(t *testing.T) {
	r, p, opened := openSource(t, "walk:2 1\nwalk:4 5\nlost:7 1")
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
	if got := strings.ReplaceAll(strings.Join(*opened, " "), "/src/walk.go:", ""); got != want {
		t.Errorf("it opened %q", got)
	}
}

func TestBaseCostsAreListedApartFromAChangedFile(t *testing.T) {
	r, p, _ := openSource(t, "walk:1 7", "walk:2 9")
	b := r.Backend()
	b.Listings = func(context.Context, model.Query, model.Details) ([]model.Listing, error) {
		return []model.Listing{{
			File: "walk.go", Source: model.Source{Lines: []string{"a", "b"}}, Changed: "so it seems",
			Lines: []model.Line{{Line: 2, Cost: model.Cost{Cum: 9}}}, BaseLines: []model.Line{{Line: 1, Cost: model.Cost{BaseCum: 7}}},
		}}, nil
	}
	r.SetBackend(b)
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
