package views

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/model"
	"proflens/views/internal/control"
)

const sorting = `
	main.main;main.rank;sort.Slice;sort.swap  60
	main.main;main.rank                       10
	main.main;main.load;runtime.memmove       30`

// link returns the button in sight whose text starts so, or nil.
func (r *rig) link(text string) *control.Button {
	for _, o := range test.LaidOutObjects(r.tabs.pages[r.tabs.current()].Content()) {
		if b, ok := o.(*control.Button); ok && b.Visible() && strings.HasPrefix(b.Text, text) {
			return b
		}
	}
	return nil
}

func TestTheSummaryLeadsToAHotSpot(t *testing.T) {
	r := newRig(t, reporterOf(t, sorting))
	for _, text := range []string{"Program 10.0%", "Standard library 60.0%", "Runtime 30.0%", "70.0% main.rank", "30.0% main.load"} {
		if r.link(text) == nil {
			t.Fatalf("the summary lacks %q", text)
		}
	}
	test.Tap(r.link("30.0% main.load"))
	r.loop.Wait()
	r.wantTable(flatAndCum, "main.rank 70 70", "main.load 30 30", "main.main 0 100")
	if r.Selected() != "main.load" || r.link("Standard library 60.0%") == nil {
		t.Errorf("%q is selected, or the summary has followed Only my code", r.Selected())
	}
	r.pick("Summary")
	if !r.Request().Top.HideSummary {
		t.Error("the summary is not folded")
	}
}

func TestTheSelectionLeavesAFunctionThatOnlyMyCodeHides(t *testing.T) {
	r := newRig(t, reporterOf(t, sorting))
	r.host.Select("sort.swap")
	r.press("o")
	if r.Selected() != "main.rank" {
		t.Errorf("%q is selected", r.Selected())
	}
}

func TestAModuleOpensIntoPackagesAndFunctions(t *testing.T) {
	r := newRig(t, reporterOf(t, sorting))
	r.SetQuery(model.Query{Granularity: model.Modules})
	r.loop.Wait()
	columns := []string{"Module", "Flat", "Cum"}
	r.wantTable(columns, "std 90 90", "main 10 100")
	r.press(fyne.KeyHome, fyne.KeyRight, fyne.KeyDown, fyne.KeyRight)
	r.wantTable(columns, "std 90 90", "std > sort 60 60", "std > sort > sort.swap 60 60", "std > sort > sort.Slice 0 60", "std > runtime 30 30", "main 10 100")
	r.press("x")
	if want := []model.Filter{{Kind: model.Ignore, Match: model.MatchPackage, Text: "sort"}}; !slices.Equal(r.Query().Filters, want) {
		t.Errorf("the filters are %+v", r.Query().Filters)
	}
	r.wantTable(columns, "std 30 30", "main 10 40")
}
