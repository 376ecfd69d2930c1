package views

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/app/documenttest"
	"proflens/model"
	"proflens/views/internal/panel/paneltest"
)

// place is the panel, the selection and the query.
func (r *rig) place() string {
	return strings.Join(append([]string{r.PanelID(), r.Selected()}, r.Query().Args()...), " ")
}

func (r *rig) wantPlace(want string) {
	r.t.Helper()
	if got := r.place(); got != want {
		r.t.Fatalf("the window is at %q, want %q", got, want)
	}
}

func (r *rig) typeText(text string) {
	for _, character := range text {
		r.canvas.Focused().TypedRune(character)
	}
}

func TestBackAndForwardFollowTheSelection(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	var now time.Time
	r.host.Now = func() time.Time { return now }
	now = now.Add(time.Hour)
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyDown) // add is only passed
	now = now.Add(time.Second)
	r.press("f", "s")
	r.press(fyne.KeyUp)
	places := []string{"top lex", "top parse", "top parse --focus_exact=parse", "sandwich parse --focus_exact=parse", "sandwich main --focus_exact=parse"}
	for i := len(places) - 1; i > 0; i-- {
		r.wantPlace(places[i])
		r.pick("Back")
	}
	if r.host.CanTravel(-1) {
		t.Error("the first selection is a step of its own")
	}
	for _, place := range places[1:] {
		r.pick("Forward")
		r.wantPlace(place)
	}
	r.press("u", "r")
	r.wantPlace("sandwich main --hide_runtime")
}

func TestThePaletteFindsCommandsAndFunctions(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	for _, c := range [][2]string{{"EVA", "top eval"}, {"gran files", "top eval --granularity=files"}, {"back", "top eval"}, {"tags", "tags eval"}, {"add", "flame add"}} {
		r.press(":")
		r.typeText(c[0])
		r.press(fyne.KeyReturn) // before the rows have come
		r.wantPlace(c[1])
	}
	r.pick("Find a command or function")
	r.typeText("no such thing")
	r.press(fyne.KeyReturn)
	r.canvas.Capture()
	r.press(fyne.KeyEscape, "1")
	if r.covered() || r.place() != "top add" {
		t.Errorf("after Escape the window is at %q", r.place())
	}
}

func TestHideRuntimeIsOfferedWhenItLeadsTheTable(t *testing.T) {
	const parked = "main.wait;runtime.chanrecv;runtime.gopark 9\nmain.serve;runtime.gopark 5"
	for stacks, want := range map[string]bool{
		parked: true, program: false, "runtime.main;runtime.gopark 1": false, parked + "\nmain.work 3": false,
		"main.f;syscall.Syscall6 9\nmain.f;runtime.futex 8\nmain.f;runtime.memmove 7\nmain.f 1": true,
	} {
		if r := newRig(t, reporterOf(t, stacks)); r.offer.content.Visible() != want {
			t.Errorf("for %q it is offered: %v", stacks, !want)
		}
	}
	r := newRig(t, reporterOf(t, parked))
	test.Tap(r.toolbar.runtime)
	r.loop.Wait()
	r.wantTable([]string{"Function", "Flat"}, "main.wait 9", "main.serve 5")
	r.press("r")
	if r.offer.content.Visible() || r.toolbar.runtime.On {
		t.Error("the offer has come back, or the switch is still on")
	}
}

func TestTwoRowsOfBarsHoldAnyNumberOfChips(t *testing.T) {
	r := newRig(t, reporterOf(t, program, program))
	top := func() float32 { return fyne.CurrentApp().Driver().AbsolutePositionForObject(r.tabs.split).Y }
	before := top()
	for _, name := range []string{"lex", "add", "eval", "parse", "main"} {
		r.host.AddFilter(model.Filter{Kind: model.Hide, Text: name})
	}
	r.loop.Wait()
	row := r.toolbar.chips
	if top() != before || top()-r.toolbar.content.Position().Y > 110 || !row.more.Visible() || r.toolbar.search.Size().Width < minSearchWidth {
		t.Errorf("the panel has moved from %v to %v, and the search box has %v", before, top(), r.toolbar.search.Size())
	}
	r.SetQuery(model.Query{Filters: r.Query().Filters, HideRuntime: true, Granularity: model.Addresses})
	r.toolbar.sampleType.SetText(strings.Repeat("long", 20))
	r.comparison.button.SetText("Scaled: new ÷ 10.00")
	if width := r.toolbar.content.MinSize().Width; width > 1024 {
		t.Errorf("the toolbar at its fullest needs %v", width)
	}
	row.menu().Items[4].Action()
	if len(r.Query().Filters) != 4 {
		t.Errorf("the menu has left %v", r.Query().Filters)
	}
}

func TestTheEditorOpensAtARowsOwnLine(t *testing.T) {
	plan, dir := paneltest.Plan("main:3;work:7 9\nmain:3;work:8 5"), t.TempDir()
	plan.SourceFolders = []string{dir}
	file := filepath.Join(dir, "work.go")
	if err := os.WriteFile(file, []byte(strings.Repeat("work()\n", 9)), 0o600); err != nil {
		t.Fatal(err)
	}
	r := newRig(t, documenttest.Open(t, plan))
	r.press(fyne.KeyDown, "e")
	r.SetQuery(model.Query{Granularity: model.Lines})
	r.loop.Wait()
	r.press(fyne.KeyHome, fyne.KeyDown, "e")
	if got := strings.Join(r.app.Calls, " "); got != "edit "+file+":7 edit "+file+":8" {
		t.Errorf("it opened %q", got)
	}
}

func TestEveryTabAtOnceFitsTheSmallestWindow(t *testing.T) {
	r := newRig(t, reporterOf(t, program))
	for _, button := range r.tabs.buttons {
		button.Show()
	}
	if width := r.tabs.content.MinSize().Width; width > 1024 {
		t.Errorf("the tabs need %v", width)
	}
}
