package views

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/fixtures"
	"proflens/model"
)

const program = `
	main;parse;lex   40  thread=Pool1 user=ann
	main;parse       20  thread=Pool2
	main;eval;lex    10  thread=Pool2 user=bob
	main;eval;add    25  thread=io    user=bob`

var flatAndCum = []string{"Function", "Flat", "Cum"}

func TestTopListsEveryFunction(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.wantTable(flatAndCum, "lex 50 50", "add 25 25", "parse 20 60", "main 0 95", "eval 0 35")
	if got := r.status.text.Text + "; " + r.status.totals.Text; got != "5 functions; 95 samples" {
		t.Errorf("the status and summary are %q", got)
	}
}

func TestFirstTableIsReportedOnceAfterPainting(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.ShowDetails(true)
	r.loop.Wait()
	if r.firstTables != 0 {
		t.Fatal("reported before anything was painted")
	}
	for range 2 {
		r.canvas.Capture()
		r.loop.Wait()
	}
	if r.firstTables != 1 || r.host.State().Selected != "lex" {
		t.Errorf("reported %d times, with %q selected for the details", r.firstTables, r.host.State().Selected)
	}
}

func TestSearchAsYouType(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.press("/", "A", "r")
	r.wantTable(flatAndCum, "parse 20 60")
	r.press(fyne.KeyReturn)
	if r.host.State().Selected != "parse" {
		t.Errorf("Enter selected %q", r.host.State().Selected)
	}
	r.press(fyne.KeyEscape)
	r.wantTable([]string{"Function"}, "lex", "add", "parse", "main", "eval")
}

func TestFiltersAreChipsWithHistory(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.tapRow(2, 500)
	r.pick("Focus: ")
	focused := []string{"lex 40 40", "parse 20 60", "main 0 60"}
	r.wantTable(flatAndCum, focused...)
	chip := r.toolbar.chips.buttons[0]
	if chip.Text != "focus parse" || r.status.totals.Text != "63.2% of 95 samples" {
		t.Errorf("the chip is %q and the summary %q", chip.Text, r.status.totals.Text)
	}
	test.Tap(chip)
	r.loop.Wait()
	r.wantTable([]string{"Function"}, "lex", "add", "parse", "main", "eval")
	r.pick("Back")
	r.wantTable(flatAndCum, focused...)
	r.pick("Back")
	r.pick("Forward")
	r.wantTable(flatAndCum, focused...)
	r.pick("Fold recursion")
	if r.host.CanTravel(1) {
		t.Error("a new view left a way forward")
	}
}

func TestTypedFilters(t *testing.T) {
	for _, c := range []struct {
		kind        model.FilterKind
		typed       string
		plain       bool
		text, label string
	}{
		{model.Focus, "^pa.*e$", false, "^pa.*e$", "focus /^pa.*e$/"},
		{model.ShowFrom, "(*Server).Serve", false, `\(\*Server\)\.Serve`, "show from “(*Server).Serve”"},
		{model.Hide, "f[int]", true, `f\[int\]`, "hide “f[int]”"},
		{model.TagIgnore, "size=4kb:", false, "size=4kb:", "not tag size=4kb:"},
		{model.TagFocus, "thread=C2 (", false, `thread=C2 \(`, `tag thread=C2 \(`},
	} {
		if f := typedFilter(c.kind, c.typed, c.plain); f.Text != c.text || describeFilter(f, "") != c.label {
			t.Errorf("%q gives %q, shown as %q", c.typed, f.Text, describeFilter(f, ""))
		}
	}
	r := newRig(t, reporterOf(t, program))
	r.pick("Ignore…")
	r.press("e", "v", fyne.KeyReturn)
	r.wantTable(flatAndCum, "lex 40 40", "parse 20 60", "main 0 60")
	r.pick("Focus…")
	r.press("x", fyne.KeyEscape)
	if len(r.Query().Filters) != 1 || r.canvas.Overlays().Top() != nil {
		t.Errorf("Escape left the filters %v", r.Query().Filters)
	}
}

func TestRefusedFilterIsNotAdded(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.queries.tryFilter(model.Filter{Kind: model.Focus, Text: "("})
	r.loop.Wait()
	if len(r.Query().Filters) != 0 || !r.failure.content.Visible() {
		t.Errorf("the filters are %v, and the message %q", r.Query().Filters, r.failure.text.Text)
	}
}

func TestEmptyPanelsSayWhy(t *testing.T) {
	r := newRig(t, reporterOf(t, "main;work 5"))
	for key, want := range map[fyne.KeyName]string{"4": "no tags", "5": "do not name their threads", "6": "Nothing to compare"} {
		r.press(key)
		if !strings.Contains(r.message(), want) {
			t.Errorf("%s says %q, want %q", r.Panel(), r.message(), want)
		}
	}
	r.press("1")
	r.host.AddFilter(model.Filter{Kind: model.Ignore, Text: "main"})
	r.loop.Wait()
	if !strings.Contains(r.message(), "No samples pass the filters") {
		t.Errorf("Top says %q", r.message())
	}
}

func TestSlowAnswerToAnOldQueryNeverShows(t *testing.T) {
	r := newRig(t, spy{reporterOf(t, program), func(ctx context.Context, _ string, q model.Query) error {
		if len(q.Filters) == 1 {
			<-ctx.Done()
		}
		return nil
	}})
	r.host.AddFilter(model.Filter{Kind: model.Focus, Text: "eval"})
	r.host.AddFilter(model.Filter{Kind: model.Ignore, Text: "lex"})
	r.loop.Wait()
	r.wantTable([]string{"Function"}, "add", "eval", "main")
}

func TestOnlyThePanelInSightComputes(t *testing.T) {
	calls := make(chan bool, 10)
	r := newRig(t, spy{reporterOf(t, program), func(_ context.Context, report string, _ model.Query) error {
		if report == "top" {
			calls <- true
		}
		return nil
	}})
	atFirst := len(calls)
	r.press("4", "1", "4")
	r.pick("Short names")
	if atFirst == 0 || len(calls) != atFirst {
		t.Errorf("the top table was computed %d times at first, and %d in the end", atFirst, len(calls))
	}
}

func TestFaultInOnePanelLeavesTheRest(t *testing.T) {
	r := newRig(t, spy{reporterOf(t, program), func(_ context.Context, report string, _ model.Query) error {
		switch report {
		case "tags":
			panic("broken tags")
		case "pools":
			return errors.New("broken pools")
		}
		return nil
	}})
	for key, want := range map[fyne.KeyName]string{"4": "broken tags", "5": "broken pools"} {
		r.press(key)
		if !strings.Contains(r.message(), want) {
			t.Errorf("%s says %q", r.Panel(), r.message())
		}
	}
	r.press("1")
	r.wantTable([]string{"Function"}, "lex", "add", "parse", "main", "eval")
}

func TestEveryPanelFitsTheSmallestWindow(t *testing.T) {
	long := strings.Repeat("name", 500)
	r := newRig(t, reporterOf(t, program, program+"\nmain;"+long+" 900 "+long+"="+long))
	r.ShowDetails(true)
	r.host.Select(long)
	for range 6 {
		long += "x"
		r.host.AddFilter(model.Filter{Kind: model.Ignore, Text: long})
	}
	for _, kind := range panels {
		r.tabs.turnTo(kind.id)
		r.loop.Wait()
		r.canvas.Capture()
		hasContent := kind.applies(r.host.Contents()) && kind.id != model.DisassemblyPanel // the profile's binary is made up
		if size := r.canvas.Content().MinSize(); size.Width > 1024 || size.Height > 610 || hasContent && r.message() != "" {
			t.Errorf("%s needs %v, and says %q", kind.title, size, r.message())
		}
	}
}

func TestAllTabsAtOnceFitTheSmallestWindow(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	for _, tab := range r.tabs.bar.Objects {
		tab.Show()
	}
	if width := r.tabs.content.MinSize().Width; width > 1024 {
		t.Errorf("they need %v px", width)
	}
}

func TestJumpSelectsAndTurns(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	if r.tabs.current() != model.FlamePanel || r.host.State().Selected != "add" || r.Picture() == nil || r.Table() != nil {
		t.Errorf("%s is in sight, with %q selected", r.Panel(), r.host.State().Selected)
	}
}

func TestARowOpensInTheSandwichWhenNoPlaceHoldsMostOfIt(t *testing.T) {
	r := newRig(t, reporterOf(t, "a;copy 4\nb;copy 3\nc;copy 3\na;sum 6\nb;sum 1"))
	for row, want := range []model.PanelID{model.SandwichPanel, model.FlamePanel} {
		r.press("1")
		r.tapRow(row, 500)
		r.press(fyne.KeyReturn)
		if r.tabs.current() != want {
			t.Errorf("%s opens in %s", r.Selected(), r.Panel())
		}
	}
}

func TestSingleKeysActOnTheSelectedFunction(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.press("f")
	r.tapRow(2, 500)
	r.press("f", "m", "s")
	if got := strings.Join(r.Query().Args(), " "); got != "--focus_exact=parse --hide_exact=parse" || r.tabs.current() != model.SandwichPanel {
		t.Errorf("the query is %q, in %s", got, r.Panel())
	}
}

func TestUndoingFiltersEndsWithThePickAndTheRange(t *testing.T) {
	r := newRig(t, reporterOf(t, fixtures.Requests()))
	ranged := model.Query{Time: model.TimeRange{To: time.Minute}}
	picked := model.Query{Time: ranged.Time, Spans: model.SpanPick{Name: "request"}}
	r.SetQuery(picked.With(model.Filter{Kind: model.Focus, Text: "query"}))
	for _, want := range []model.Query{picked, ranged, {}} {
		if r.press("u"); !r.Query().Equal(want) {
			t.Fatalf("the query is %q, want %q", r.Query().Args(), want.Args())
		}
	}
}
