package session

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/app/internal/native"
	"proflens/model"
)

func (r *rig) recentTitles() (titles []string) {
	_, recent := r.earlier()
	for _, entry := range recent {
		titles = append(titles, entry.Title)
	}
	return titles
}

func TestTheLastWindowsComeBackAsTheyWere(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("a.pb", "main;x 10 thread=t\nmain;y 5 thread=u"))
	r.dropFiles(r.profile("b.pb", "main;x 20 thread=t\nmain;y 7 thread=u"))
	q := model.Query{}.With(model.Filter{Kind: model.Focus, Text: "y"})
	r.setQuery(q)
	r.pick("Tags")
	r.selectFunction("y")
	r.pick("New window")
	r.session = r.program.sessions[1]
	r.dropFiles(r.snapshots(4))
	r.app().OpenPoints(span(1, 3))
	r.settle()
	r.pick("New window")
	r.pick("Quit")

	again := newRig(t)
	again.program.Prefs = r.program.Prefs
	again.window.Welcome()
	if !strings.Contains(texts(again.window.Fyne.Content()), "Reopen the last 2 windows") {
		t.Errorf("the welcome screen has\n%s", texts(again.window.Fyne.Content()))
	}
	again.pick("Reopen the last 2 windows")
	again.want("a.pb → b.pb", "tags", "u,5,7,")
	if !again.window.Request().Query.Equal(q) || again.window.Request().Selected != "y" {
		t.Errorf("the query is %q, and %q is selected", again.window.Request().Query.Args(), again.window.Request().Selected)
	}
	again.session = again.program.sessions[1]
	again.wantRow("top", "500,")
	again.wantSpans(span(0, 0), span(1, 3))

	again.pick("Close window")
	if last := r.program.Prefs.Get().Windows; len(last) != 1 || len(last[0].Series) != 1 {
		t.Errorf("the last windows are now %+v", last)
	}
}

func TestRecentHasAComparisonOrASeriesAsOneEntry(t *testing.T) {
	r := newRig(t)
	r.useSettings(`{"version":1,"recent":["/old/earlier.pb"]}`)
	r.dropFiles(r.snapshots(3))
	r.app().ComparePoints(span(0, 1), span(1, 3))
	r.settle()
	r.pick("Close profile")
	r.dropFiles(r.profile("a.pb", "main 10"), r.profile("b.pb", "main 30"))
	r.pick("Close profile")
	if got := r.recentTitles(); !slices.Equal(got, []string{"a.pb → b.pb", "heaps", "earlier.pb"}) {
		t.Fatalf("Recent has %q", got)
	}
	r.pick("heaps — " + r.dir)
	r.want("1.pb", "top", "300,")
	r.pick("a.pb → b.pb — " + r.dir)
	r.want("a.pb → b.pb", "diff", "10,30,")
	r.pick("Clear the list")
	if got := r.recentTitles(); len(got) > 0 {
		t.Errorf("after clearing, Recent has %q", got)
	}
}

func TestDamagedSettingsAreReportedBesideAFileThatOpens(t *testing.T) {
	r := newRig(t)
	r.useSettings(`{"theme":"dark",}`)
	r.program.OpenEach([]string{r.profile("a.pb", "main 1"), r.profile("b.pb", "main 2")})
	r.settle()
	r.session = r.program.sessions[1]
	if !strings.Contains(r.banners(), ".settings.json.damaged") {
		t.Errorf("the window says %q", r.banners())
	}
}

func TestPathsHoldWhenTheWorkingFolderChanges(t *testing.T) {
	r := newRig(t)
	r.profile("a.pb", "main 10")
	t.Chdir(r.dir)
	files{r.session}.openPath("a.pb")
	t.Chdir(t.TempDir()) // as GLFW does in a bundle on macOS
	r.settle()
	r.pick("Reload")
	if args, _ := r.commandArgs(); r.banners() != "" || !filepath.IsAbs(args[len(args)-1]) {
		t.Errorf("the command is %q, and the window says %q", args, r.banners())
	}
}

func TestTheFallbackDialogTakesATypedPathAndEscape(t *testing.T) {
	r := newRig(t)
	r.program.Dialogs.Files = func(_, _ string) ([]string, error) { return nil, native.ErrUnavailable }
	press := func(keys ...fyne.KeyName) {
		for _, key := range keys {
			r.window.Fyne.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
		r.settle()
	}
	r.pick("Open…")
	press(fyne.KeyEscape)
	if r.window.Fyne.Canvas().Overlays().Top() != nil || r.doc != nil {
		t.Fatal("Escape does not cancel")
	}
	r.pick("Open…")
	test.Type(r.window.Fyne.Canvas().Focused(), `"`+r.profile("a b.pb", "main 10")+`"`) // pasted behind the folder
	press(fyne.KeyReturn)
	r.want("a b.pb", "top", "10,")

	r.snapshots(3)
	r.pick("Open…")
	test.Type(r.window.Fyne.Canvas().Focused(), "he")
	press(fyne.KeyDown, fyne.KeyRight, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	r.want("2.pb", "top", "200,")
	r.pick("Merge files…")
	r.answer("[13].pb")
	r.wantRow("top", "400,")
}
