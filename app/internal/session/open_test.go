package session

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/internal/testinput"
	"proflens/model"
)

func TestDropOpensAndThenCompares(t *testing.T) {
	r := newRig(t)
	a, b, c := r.profile("a.pb", "main;work 10"), r.profile("b.pb", "main;work 30"), r.profile("c.pb", "main;work 50")
	r.dropFiles(a)
	r.want("a.pb", "top", "10,100,10,100,work")
	r.dropFiles(b)
	r.want("a.pb → b.pb", "diff", "10,30,")
	r.dropFiles(b, c)
	r.want("a.pb → b.pb and 1 more", "diff", "10,80,")
	r.pick("Add runs to the base…", c)
	r.pick("Swap the sides")
	r.want("b.pb and 1 more → a.pb and 1 more", "diff", "80,60,")
	r.pick("Close the comparison")
	if r.panel() != "top" || !slices.Equal(r.program.Prefs.Get().Opened[len(r.program.Prefs.Get().Opened)-1].New, []string{a}) {
		t.Errorf("%s is in sight, and the recent files are %+v", r.panel(), r.program.Prefs.Get().Opened)
	}
}

func TestOfTwoDroppedFilesTheOlderIsTheBase(t *testing.T) {
	r := newRig(t)
	newer, older := r.profile("a.pb", "main 30"), r.profile("b.pb", "main 10")
	if err := os.Chtimes(older, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	r.dropFiles(newer, older)
	r.want("b.pb → a.pb", "diff", "10,30,")
}

func TestDropDuringALoadIsComparedWithIt(t *testing.T) {
	r := newRig(t)
	files{r.session}.drop([]string{r.profile("a.pb", "main 10")})
	r.dropFiles(r.profile("b.pb", "main 30"))
	r.want("a.pb → b.pb", "diff", "10,30,")
}

func TestBadFileOrCancelLeavesWhatWasOpen(t *testing.T) {
	r := newRig(t)
	a := r.profile("a.pb", "main 10")
	r.dropFiles(a)
	for _, bad := range []string{r.file("page.html", "<html>502 Bad Gateway</html>"), filepath.Join(r.dir, "missing.pb")} {
		r.dropFiles(bad)
		if !strings.Contains(r.banners(), filepath.Base(bad)) {
			t.Errorf("the message for %s is %q", bad, r.banners())
		}
		r.want("a.pb", "top", "10,")
	}
	files{r.session}.drop([]string{r.profile("b.pb", "main 30")})
	r.loads.cancel()
	r.settle()
	r.want("a.pb", "top", "10,")

	if err := os.Remove(a); err != nil {
		t.Fatal(err)
	}
	r.pick("Reload")
	if !strings.Contains(r.banners(), "a.pb") {
		t.Errorf("the message for a file that has vanished is %q", r.banners())
	}
	r.want("a.pb", "top", "10,")
}

func TestBadFileAtTheStartEndsOnTheWelcomeScreen(t *testing.T) {
	r := newRig(t, document.Plan{New: document.Inputs("missing.pb")})
	if !r.idle() || !strings.Contains(r.banners(), "missing.pb") {
		t.Errorf("the message is %q", r.banners())
	}
	r.pick("Open the sample")
	r.want("sample-before", "top", "")
}

func TestReloadKeepsTheViewAndOpenDoesNot(t *testing.T) {
	r := newRig(t)
	a := r.profile("a.pb", "main;x 10\nmain;y 5")
	r.dropFiles(a)
	r.setQuery(model.Query{}.With(model.Filter{Kind: model.Focus, Text: "y"}))
	r.profile("a.pb", "main;x 10\nmain;y 6")
	r.pick("Reload")
	r.want("a.pb", "top", "6,")
	r.pick("Open…", a)
	r.want("a.pb", "top", "10,")
}

func TestSeveralOpenedFilesGetAWindowEach(t *testing.T) {
	r := newRig(t)
	r.pick("Open…", r.profile("a.pb", "main 1"), r.profile("b.pb", "main 2"))
	r.want("a.pb", "top", "1,")
	r.session = r.program.sessions[1]
	r.want("b.pb", "top", "2,")
	r.pick("Quit")
	if len(r.program.sessions) != 0 {
		t.Errorf("%d windows are left", len(r.program.sessions))
	}
}

func TestFolderIsMergedAndTaggedOnRequest(t *testing.T) {
	r := newRig(t)
	r.profile("a.pb", "main 1")
	r.file("b.folded", "main 2\n")
	r.dropFiles(r.dir)
	title := r.doc.Title()
	r.want(title, "top", "3,")
	r.pick("Tag merged samples with their file")
	r.pick("Tags")
	r.want(title, "tags", "b.folded,2,")
}

func TestTwoColumnsOpenAsAComparison(t *testing.T) {
	r := newRig(t)
	path := r.file("two.folded", "main;work 10 30\n")
	r.dropFiles(path)
	r.want(r.doc.Title(), "diff", "10,30,")
	r.file("two.folded", "main;work 10 40\n")
	r.pick("Reload")
	r.want(r.doc.Title(), "diff", "10,40,")
	if got, _ := r.commandArgs(); !slices.Equal(got, []string{"diff", path}) {
		t.Errorf("the command is %q", got)
	}
}

func TestSavedViewAppliesToAnotherProfile(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("a.pb", "main;x 10 thread=a\nmain;y 5 thread=b"))
	r.setQuery(model.Query{}.With(model.Filter{Kind: model.Focus, Text: "y"}))
	r.pick("Tags")
	r.pick("Save this view…")
	r.answer("only y")
	r.pick("Open…", r.profile("b.pb", "main;x 10 thread=a\nmain;y 7 thread=b"))
	r.pick("only y")
	r.want("b.pb", "tags", "b,7,")
}

func TestClosingLetsGoOfTheProfile(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("a.pb", "main;work 10 thread=a1 id=x"), r.profile("b.pb", "main;work 30 thread=a2 id=y"))
	var menus []*fyne.MainMenu // the real driver keeps old ones for a minute
	for _, panel := range []string{"Diff", "Next match", "Top", "Flame graph", "Tree", "Tags", "Threadpools", "Info"} {
		r.pick(panel)
		menus = append(menus, r.window.Fyne.MainMenu())
	}
	r.window.Fyne.Canvas().Capture()
	analysis, profile := weak.Make(r.doc.Analysis), weak.Make(r.doc.Shown)
	r.pick("Close profile")
	runtime.GC()
	runtime.KeepAlive(menus)
	if analysis.Value() != nil || profile.Value() != nil {
		t.Errorf("after closing, the analysis is %p and the profile %p", analysis.Value(), profile.Value())
	}
}

func TestClosingTheWindowDuringALoadEndsIt(t *testing.T) {
	r := newRig(t)
	files{r.session}.drop([]string{r.profile("a.pb", "main 10")})
	r.askToClose()
	r.window.Loop.Wait()
	if r.doc != nil {
		t.Error("a closed window opened a profile")
	}
}

func TestPanelsShowRealProfiles(t *testing.T) {
	r := newRig(t)
	for _, path := range testinput.Glob(t, "corpus/pprof/*") {
		if info, err := os.Stat(path); err != nil || info.Size() > 12<<10 {
			continue // the large ones add only time
		}
		files{r.session}.openPath(path)
		r.settle()
		for _, panel := range []string{"Tags", "Threadpools", "Info", "Top"} {
			r.pick(panel)
			if fault := r.fault(); fault != "" || !strings.HasPrefix(r.window.Fyne.Title(), filepath.Base(path)) {
				t.Errorf("%s in %s: %s %s", path, panel, fault, r.banners())
			}
		}
	}
}
