package session

import (
	"fmt"
	"os"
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
	r.workspace.SetQuery(q)
	r.pick("Tags")
	r.workspace.Select("y")
	r.pick("New window")
	r.session = r.program.sessions[1]
	r.dropFiles(r.snapshots(4))
	r.series().Open(span(1, 3))
	r.settle()
	r.pick("New window")
	r.pick("Quit")

	again := newRig(t)
	again.program.Prefs = r.program.Prefs
	again.workspace.Welcome()
	if !strings.Contains(texts(again.window.Content()), "Reopen the last 2 windows") {
		t.Errorf("the welcome screen has\n%s", texts(again.window.Content()))
	}
	again.pick("Reopen the last 2 windows")
	again.want("a.pb → b.pb", "Tags", "u,5,7,")
	if !again.workspace.Query().Equal(q) || again.workspace.Selected() != "y" {
		t.Errorf("the query is %q, and %q is selected", again.workspace.Query().Args(), again.workspace.Selected())
	}
	again.session = again.program.sessions[1]
	again.wantRow("Top", "500,")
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
	r.series().Compare(span(0, 1), span(1, 3))
	r.settle()
	r.pick("Close profile")
	r.dropFiles(r.profile("a.pb", "main 10"), r.profile("b.pb", "main 30"))
	r.pick("Close profile")
	if got := r.recentTitles(); !slices.Equal(got, []string{"a.pb → b.pb", "heaps", "earlier.pb"}) {
		t.Fatalf("Recent has %q", got)
	}
	r.pick("heaps — " + r.dir)
	r.want("1.pb", "Top", "300,")
	r.pick("a.pb → b.pb — " + r.dir)
	r.want("a.pb → b.pb", "Diff", "10,30,")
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
	r.openPath("a.pb")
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
			r.window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
		r.settle()
	}
	r.pick("Open…")
	press(fyne.KeyEscape)
	if r.window.Canvas().Overlays().Top() != nil || r.doc != nil {
		t.Fatal("Escape does not cancel")
	}
	r.pick("Open…")
	test.Type(r.window.Canvas().Focused(), `"`+r.profile("a b.pb", "main 10")+`"`) // pasted behind the folder
	press(fyne.KeyReturn)
	r.want("a b.pb", "Top", "10,")

	r.snapshots(3)
	r.pick("Open…")
	test.Type(r.window.Canvas().Focused(), "he")
	press(fyne.KeyDown, fyne.KeyRight, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	r.want("2.pb", "Top", "200,")
	r.pick("Merge files…")
	r.answer("[13].pb")
	r.wantRow("Top", "400,")
}

func TestCompletions(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"b.pb", "ab.pb", ".hidden"} {
		r.file(name, "")
	}
	if err := os.Mkdir(filepath.Join(r.dir, "z"), 0o700); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{"": "[../ z/ ab.pb b.pb]", "a": "[ab.pb]", "*.pb": "[ab.pb b.pb]", ".h": "[.hidden]", "z/../b.pb": "[../ z/ ab.pb b.pb]", "absent/x": "[]"} {
		paths, skip := completions(resolved(r.dir, filepath.FromSlash(typed)))
		for i := range paths {
			paths[i] = filepath.ToSlash(paths[i][skip:])
		}
		if got := fmt.Sprint(paths); got != want {
			t.Errorf("%q completes to %s, want %s", typed, got, want)
		}
	}
}
