package views

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/google/pprof/profile"

	"proflens/app/documenttest"
	"proflens/fixtures"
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

func TestAComparisonStartsAtItsFindingUnlessTheUserHasChosen(t *testing.T) {
	const base, slower = "main.steady 9000\nmain.other 5000\nmain.work 1000", "main.steady 9000\nmain.other 5000\nmain.work 4000"
	for chosen, want := range map[string]string{"": "main.work", "main.other": "main.other"} {
		r := newRig(t, reporterOf(t, base))
		r.ShowDetails(true)
		r.loop.Wait()
		paint := func() {
			r.canvas.Capture()
			r.loop.Wait()
		}
		if paint(); r.Selected() != "main.steady" {
			t.Fatalf("%q is selected at first", r.Selected())
		}
		if chosen != "" {
			r.host.Select(chosen)
		}
		r.Replace(reporterOf(t, base, slower))
		paint()
		if paint(); r.Selected() != want {
			t.Errorf("%q is selected, want %s", r.Selected(), want)
		}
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

func TestNewSymbolsMoveTheSelectionUnlessTheUserHasChosen(t *testing.T) {
	for chosen, want := range map[string]string{"": "nap", "main": "main"} {
		r := newRig(t, reporterOf(t, "main;[waits] 9"))
		r.ShowDetails(true)
		paint := func() {
			r.loop.Wait()
			r.canvas.Capture()
			r.loop.Wait()
		}
		if paint(); r.Selected() != "[waits]" {
			t.Fatalf("%q is selected at first", r.Selected())
		}
		if chosen != "" {
			r.host.Select(chosen)
		}
		r.ReplaceNames(reporterOf(t, "main;nap 9"))
		if paint(); r.Selected() != want {
			t.Errorf("%q is selected, want %s", r.Selected(), want)
		}
	}
}

func TestASmallWindowShowsWhereWallTimeWent(t *testing.T) {
	p := fixtures.Stacks(`
		main;nap   50000000  status=sleep
		main;lock  30000000  status=sync
		main;work  20000000  status=running`)
	p.SampleType = []*profile.ValueType{{Type: model.WallType, Unit: "nanoseconds"}}
	r := newRig(t, documenttest.Open(t, documenttest.Plan{New: [][]byte{fixtures.Bytes(p)}}))
	r.ShowDetails(true)
	r.loop.Wait()
	for _, text := range []string{"50.0% Asleep", "30.0% Locks and channels", "20.0% Running"} {
		if r.link(text) == nil {
			t.Errorf("the summary lacks %q", text)
		}
	}
	least := r.tabs.main.MinSize().Width
	items := r.menuBar.menu.Items[4].Items
	items[slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == "Status" })].ChildMenu.Items[1].Action()
	r.loop.Wait()
	r.wantTable([]string{"Function"}, "lock", "main")
	if now := r.tabs.main.MinSize().Width; now != least {
		t.Errorf("a longer headline has widened the panel from %v to %v", least, now)
	}
}

func TestTheHeadlineSaysWhatAFiltersShareIsOf(t *testing.T) {
	r := newRig(t, reporterOf(t, fixtures.Requests()))
	for want, q := range map[string]model.Query{
		"60.6% of the profile":      {},
		"95.2% of the range":        {Time: model.TimeRange{To: time.Second}},
		"95.2% of the picked spans": {Spans: model.SpanPick{Name: "request", Lasting: model.TimeRange{To: 3 * time.Millisecond}}},
	} {
		r.SetQuery(q.With(model.Filter{Kind: model.Focus, Text: "query"}))
		r.loop.Wait()
		if !slices.ContainsFunc(test.LaidOutObjects(r.tabs.main), func(o fyne.CanvasObject) bool {
			label, ok := o.(*control.Label)
			return ok && strings.HasSuffix(label.Text, want)
		}) {
			t.Errorf("the summary lacks %q", want)
		}
	}
}
