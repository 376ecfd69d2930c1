package views

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
)

func TestTagValuesKeepAndExclude(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	users := []string{"user", "Total"}
	r.press("4", fyne.KeyEnd, fyne.KeyReturn)
	r.wantTable(users, "ann 40", "bob 35", "(untagged) 20")
	r.tapRow(1, 30)
	r.wantTable(users, "bob 35")
	r.press("1")
	r.wantTable([]string{"Function", "Flat"}, "add 25", "lex 10", "eval 0", "main 0")
	r.press("4", fyne.KeyReturn)
	r.tapRow(0, 30) // the kept value, again
	r.tapRow(2, -40)
	r.wantTable(users, "ann 40", "bob 35")
	if got := r.Query().Args(); fmt.Sprint(got) != "[--tagignore_untagged=user]" {
		t.Errorf("the query is %q", got)
	}
}

func TestTagsListOnlyKeysWithValues(t *testing.T) {
	r := newRig(t, reporterOf(t, "main 0 class=a\nmain 3 user=ann"))
	r.press("4")
	r.wantTable([]string{"user", "Total"}, "ann 3")
	for _, key := range []fyne.KeyName{fyne.KeyHome, fyne.KeyEnd} {
		r.press(key)
		r.wantTable([]string{"user", "Total"}, "ann 3")
	}
}

func TestDraggingAcrossTheHistogramKeepsARange(t *testing.T) {
	var stacks strings.Builder
	for size := 1; size <= 20; size++ {
		fmt.Fprintf(&stacks, "main 1 size=%d:bytes\n", size)
	}
	r := newRig(t, reporterOf(t, stacks.String()))
	r.press("4")
	r.canvas.FocusNext()
	chart := r.canvas.Focused().(fyne.Draggable)
	width := chart.(fyne.Widget).Size().Width
	chart.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(width+50, 50)}, Dragged: fyne.NewDelta(width/2+45, 0)})
	chart.DragEnd()
	r.loop.Wait()
	if f := r.Query().Filters; len(f) != 1 || describeFilter(f[0], r.host.TagUnit("size")) != "size from 11 B to 20 B" {
		t.Fatalf("the filters are %+v", f)
	}
	r.press("1")
	r.wantTable([]string{"Function", "Flat"}, "main 10")
}

func TestPoolsOpenIntoThreads(t *testing.T) {
	r := newRig(t, reporterOf(t, program+"\nmain;idle 5"))
	columns := []string{"Threadpool", "Threads", "Total"}
	r.press("5")
	r.wantTable(columns, "Pool%d 2 70", "io 1 25", "(no thread) 0 5")
	r.press(fyne.KeyRight, fyne.KeyDown, fyne.KeyDown)
	r.wantTable(columns, "Pool%d 2 70", "Pool1 0 40", "Pool2 0 30", "io 1 25", "(no thread) 0 5")

	// Beside the list stand the functions of Pool2, of which parse is first.
	r.canvas.FocusNext()
	r.press(fyne.KeyDown)
	if r.host.State().Selected != "parse" {
		t.Errorf("the top function of Pool2 is %q", r.host.State().Selected)
	}
	r.pick("Exclude this pool or thread")
	r.wantTable(columns, "Pool%d 1 40", "Pool1 0 40", "io 1 25", "(no thread) 0 5")
}

func TestThreadsOfOneNameAreToldApart(t *testing.T) {
	r := newRig(t, reporterOf(t, "main;a 5 thread=cc tid=7\nmain;b 3 thread=cc tid=8\nmain;b 1 thread=cc tid=9"))
	columns := []string{"Threadpool", "Threads", "Total"}
	r.press("5", fyne.KeyRight, fyne.KeyDown)
	r.wantTable(columns, "cc 3 9", "cc (7) 0 5", "cc (8) 0 3", "cc (9) 0 1")
	r.pick("Exclude this pool or thread")
	r.wantTable(columns, "cc 2 4", "cc (8) 0 3", "cc (9) 0 1")
}

func TestPoolsOfferAnotherKey(t *testing.T) {
	r := newRig(t, reporterOf(t, "main 3 job=build1\nmain 2 job=build2"))
	r.press("5")
	for _, item := range r.menuBar.ownMenus().Panel.Items {
		if item.Label == "Threads by" {
			item.ChildMenu.Items[1].Action()
		}
	}
	r.loop.Wait()
	r.wantTable([]string{"Threadpool", "Total"}, "build%d 5")
}

// withVerdict sets the verdict, so that these tests do not depend on the statistics.
func withVerdict(r model.Reporter, v model.Verdict) model.Reporter { return fixedVerdict{r, v} }

type fixedVerdict struct {
	model.Reporter
	verdict model.Verdict
}

func (f fixedVerdict) Scaling(context.Context, model.Query) (model.Scaling, error) {
	return f.verdict.Scaling, nil
}

func (f fixedVerdict) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	d, err := f.Reporter.Diff(ctx, q)
	d.Verdict = f.verdict
	return d, err
}

func TestDiffScalings(t *testing.T) {
	r := newRig(t, withVerdict(reporterOf(t, "same 60\nworse 30\ngone 10", "same 120\nworse 260\nfresh 20"), model.Verdict{Scaling: model.Scaling{Scaled: true, Factor: 2, Unchanged: 2}}))
	columns := []string{"Function", "Base flat", "New flat", "Change flat", "Change flat %"}
	r.wantTable(columns, "worse 30 260 100 333.3333", "fresh 0 20 10 new", "gone 10 0 -10 -100", "same 60 120 0 0")
	r.setScaling(model.Absolute)
	r.wantTable(columns, "worse 30 260 230 766.6667", "same 60 120 60 100", "fresh 0 20 20 new", "gone 10 0 -10 -100")
	r.setScaling(model.Shares)
	r.wantTable(columns, "worse 30 260 35 116.6667", "same 60 120 -30 -50", "gone 10 0 -10 -100", "fresh 0 20 5 new")
	if perSecond := r.queries.modeItems()[4]; !perSecond.Disabled {
		t.Error("per second is offered for profiles without a duration")
	}
}

func TestClickOnAFindingShowsItInFlameGraphAndDetails(t *testing.T) {
	finding := model.Finding{Frame: model.Frame{Name: "eval", Function: "eval"}, Direction: model.Regressed}
	part := model.Part{Frame: finding.Frame, Kind: model.FindingPart}
	r := newRig(t, withVerdict(reporterOf(t, program, program), model.Verdict{Sentence: "eval regressed", Scale: 1, Findings: []model.Finding{finding}, Breakdown: []model.Part{part}}))
	r.pick("Copy verdict")
	if got := fyne.CurrentApp().Clipboard().Content(); !strings.HasPrefix(got, "eval regressed") {
		t.Errorf("the verdict is %q", got)
	}
	r.canvas.FocusPrevious()
	r.tapRow(1, 30) // the base total comes first
	if r.tabs.current() != model.FlamePanel || !r.DetailsShown() || r.host.State().Selected != "eval" {
		t.Errorf("%s is in sight, with %q selected", r.Panel(), r.host.State().Selected)
	}
}

func TestTagsAndPoolsShowBothSides(t *testing.T) {
	r := newRig(t, reporterOf(t, "main 10 thread=a1\nmain 5 thread=b", "main 30 thread=a2"))
	r.setScaling(model.Absolute)
	r.press("5")
	r.wantTable([]string{"Threadpool", "Base", "New", "Change"}, "a%d 10 30 20", "b 5 0 -5")
	r.press("4")
	r.wantTable([]string{"thread", "Base", "New"}, "a2 0 30", "a1 10 0", "b 5 0")
}

func TestInfoIsSearched(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.press("7", "/")
	test.Type(r.canvas.Focused(), "frames")
	r.wantTable([]string{"Property", "Value"}, "Contents ", "Frames 11 read, 11 stored")
}

func TestOnlyTabsThatApplyAreShown(t *testing.T) {
	r := newRig(t, reporterOf(t, "main 1"))
	want := func(titles string) {
		t.Helper()
		var shown []string
		for _, o := range r.tabs.bar.Objects {
			if button, isTab := o.(*control.Button); isTab && o.Visible() {
				shown = append(shown, button.Text)
			} else if o.Visible() {
				shown = append(shown, "|")
			}
		}
		if got := strings.ReplaceAll(strings.Join(shown, ", "), ", |,", " |"); got != titles {
			t.Errorf("the tabs are %s, want %s", got, titles)
		}
	}
	want("Top, Flame graph, Tree, Call graph | Sandwich, Disassembly | Info")
	r.press("6")
	want("Top, Flame graph, Tree, Call graph | Sandwich, Disassembly | Diff | Info")
	r.Show(reporterOf(t, program, program))
	r.loop.Wait()
	want("Top, Flame graph, Tree, Call graph | Sandwich, Disassembly | Tags, Threadpools | Diff | Info")
	r.Show(reporterOf(t, "main 1 endpoint=/a"))
	r.loop.Wait()
	want("Top, Flame graph, Tree, Call graph | Sandwich, Disassembly | Tags | Info")
	r.host.Change(func(r *model.Request) { r.Query.ThreadKey = "endpoint" })
	r.loop.Wait()
	want("Top, Flame graph, Tree, Call graph | Sandwich, Disassembly | Tags, Threadpools | Info")
}

func TestClosingDropsThePanels(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	r.ShowDetails(true)
	r.press("2", "4")
	r.Welcome()
	if n := len(r.tabs.pages) + len(r.tabs.main.Objects) + len(r.tabs.side.Objects); n != 0 {
		t.Errorf("%d pages and bodies are left", n)
	}
}

func TestAComparisonComputesOnlyThePanelInSight(t *testing.T) {
	var asked sync.Map
	r := newRig(t, spy{reporterOf(t, program, program), func(_ context.Context, report string, _ model.Query) error {
		asked.Store(report, true)
		return nil
	}})
	r.press("1", "2", "3", "4", "5", "6", "7")
	// Threadpools has the functions of a pool beside its list.
	for key, want := range map[fyne.KeyName]string{"1": "top", "2": "tree", "3": "tree", "4": "tags", "5": "diff pools", "6": "diff", "7": ""} {
		r.press(key)
		asked.Clear()
		r.pick("Short names")
		got := slices.DeleteFunc([]string{"diff", "pools", "tags", "top", "tree"}, func(name string) bool {
			_, found := asked.Load(name)
			return !found
		})
		if strings.Join(got, " ") != want {
			t.Errorf("a new query in %s asks for %q, want %q", r.Panel(), got, want)
		}
	}
}

func TestSnapshotsAreNeverScaled(t *testing.T) {
	r := newRig(t, withVerdict(reporterOf(t, "leak 1", "leak 513"), model.Verdict{Scaling: model.Scaling{Snapshot: true, Factor: 1, Unchanged: 500}}))
	r.setScaling(model.Scaled)
	r.wantTable([]string{"Function", "Change flat"}, "leak 512")
	if r.Request().Scaling != "" || !r.queries.modeItems()[2].Disabled {
		t.Errorf("the scaling is %s", r.Request().Scaling)
	}
}

func TestStatedWorkFollowsASwapAndEndsWithTheComparison(t *testing.T) {
	b := reporterOf(t, program, program)
	r := newRig(t, b)
	r.queries.workMenu().Items[2].Action()
	r.press("2")
	r.canvas.FocusNext()
	r.press("3", fyne.KeyReturn)
	if got := r.toolbar.chips.buttons[0].Text; got != "work 2:3" {
		t.Fatalf("the control reads %q", got)
	}
	r.Replace(swappedSides{b})
	r.loop.Wait()
	if got := r.Query().Work.String(); got != "3:2" {
		t.Errorf("after a swap the work is %q", got)
	}
	r.Replace(reporterOf(t, program))
	r.loop.Wait()
	if r.Query().Work.Stated() {
		t.Error("one profile has stated work")
	}
}

func TestASmallWindowKeepsTheColumnsOfChange(t *testing.T) {
	r := newRig(t, reporterOf(t, program, program+"\nmain;"+strings.Repeat("long", 40)+" 90"))
	r.ShowDetails(true)
	r.loop.Wait()
	table := r.canvas.Focused().(*grid.Grid[model.DiffRow])
	for _, title := range []string{"Change flat", "Change cum", "Function"} {
		if table.WidthOf(title) == 0 {
			t.Errorf("%s is left out", title)
		}
	}
}

func TestPanelsOutOfSightKeepTheirPlace(t *testing.T) {
	r := newRig(t, reporterOf(t, "main;a 3\nmain;b 1"))
	r.press("2", fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn, "3", "i", "1")
	r.Replace(reporterOf(t, "main;a 1\nmain;b 3"))
	r.loop.Wait()
	r.press("2")
	if from, to := r.Zoom(); from != 0.75 || to != 1 {
		t.Errorf("the zoom is %v to %v, and not on a", from, to)
	}
	r.press("3")
	r.wantTable([]string{"Function", "Flat"}, "b 3", "a 1")
}

func TestAPoolWithSeveralNumbersOpensByTheFirst(t *testing.T) {
	r := newRig(t, reporterOf(t, `
		main;read   9 thread=pool-1-thread-1
		main;read   2 thread=pool-1-thread-3
		main;write  8 thread=pool-12-thread-3
		main;write  7 thread=pool-12-thread-4`))
	columns := []string{"Threadpool", "Threads", "Total"}
	r.press("5", fyne.KeyRight, fyne.KeyDown, fyne.KeyDown, fyne.KeyRight)
	r.wantTable(columns, "pool-%d-thread-%d 4 26", "pool-12-thread-%d 2 15", "pool-1-thread-%d 2 11", "pool-1-thread-1 0 9", "pool-1-thread-3 0 2")
	r.pick("Keep only this pool or thread")
	r.press("1")
	r.wantTable([]string{"Function", "Flat"}, "read 11", "main 0")
}

func TestRowsWithEqualFlatGoByCum(t *testing.T) {
	r := newRig(t, reporterOf(t, "z;b;leaf 5\nz;a;leaf 1"))
	r.wantTable([]string{"Function"}, "leaf", "z", "b", "a")
}

func TestTheAdviceToStateTheWorkComesWithAButton(t *testing.T) {
	r := newRig(t, reporterOf(t, "main;a 9000\nmain;b 9000", "main;a 12000\nmain;b 12000"))
	r.canvas.FocusPrevious() // the waterfall
	r.canvas.FocusPrevious()
	button, ok := r.canvas.Focused().(*control.Button)
	if !ok || button.Text != "Same work" {
		t.Fatalf("above the waterfall is %+v", r.canvas.Focused())
	}
	r.press(fyne.KeyReturn)
	if work := r.Query().Work.String(); work != "same" || button.Visible() {
		t.Errorf("the work is %q, and the button in sight: %t", work, button.Visible())
	}
}

type swappedSides struct{ model.Reporter }

func (s swappedSides) Contents() model.Contents {
	c := s.Reporter.Contents()
	c.Base, c.New = c.New, c.Base
	return c
}
