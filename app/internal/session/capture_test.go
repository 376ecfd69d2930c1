package session

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/native"
	"proflens/fixtures"
)

// service answers each request that has the token with a profile 10 larger than the last.
func service(t *testing.T) string {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Token") != "secret" {
			http.Error(w, "who are you?", http.StatusForbidden)
			return
		}
		_, _ = w.Write(fixtures.Bytes(fixtures.Stacks(fmt.Sprint("main ", 10*requests.Add(1)))))
	}))
	t.Cleanup(server.Close)
	return server.URL + "/debug/pprof/profile?key=secret"
}

func TestCaptureCompareAndSave(t *testing.T) {
	r, address := newRig(t), service(t)
	r.pick("Open URL…")
	r.answer(address)
	if !strings.Contains(r.banners(), "who are you?") {
		t.Errorf("without the token the message is %q", r.banners())
	}
	r.pick("Open URL…")
	r.answer(address, "X-Token: secret")
	r.wantRow("top", "10,")
	r.pick("Capture again and compare")
	r.wantRow("diff", "10,20,")
	title := r.window.Fyne.Title()

	folder := filepath.Join(r.dir, "not", "there yet")
	r.program.Dialogs.Folder = func(_, _ string) (string, error) { return "", native.ErrUnavailable }
	r.pick("Save the captures…")
	r.answer(folder)
	r.pick("Close profile")
	if files, _ := os.ReadDir(folder); len(files) != 2 || r.doc != nil {
		t.Fatalf("the folder has %v, and the window says %q", files, r.banners())
	}
	_, recent := r.earlier()
	recent[0].Open()
	r.settle()
	r.wantRow("diff", "10,20,")
	if stored := fmt.Sprint(r.program.Prefs.Get()); strings.Contains(stored+title, "secret") {
		t.Errorf("the token is in the title %q or the settings %s", title, stored)
	}
}

// capture takes one from the address of service.
func (r *rig) capture(address string) { r.connectTo(address, "X-Token: secret") }

// shown returns all the text of the window.
func (r *rig) shown() string { return texts(r.window.Fyne.Content()) }

func TestTheNextStartOffersTheCaptures(t *testing.T) {
	home, address := t.TempDir(), service(t)
	first := newRigIn(t, home)
	first.capture(address)
	first.pick("Capture again and compare")
	first.pick("Close window")
	if len(first.program.sessions) != 0 {
		t.Fatal("closing asks about captures that are on disk")
	}

	r := newRigIn(t, home)
	offered := r.captures.Earlier()
	if len(offered) != 2 || !strings.Contains(r.shown(), offered[0].Title) || strings.Contains(r.shown(), "Recovered") {
		t.Fatalf("the welcome screen has %q", r.shown())
	}
	offered[0].Open()
	r.settle()
	r.wantRow("top", "20,")
	items := r.captureItems()
	items[len(items)-2].ChildMenu.Items[0].Action() // Compare with
	r.settle()
	r.wantRow("diff", "10,20,")
	if _, recent := r.earlier(); len(recent) > 0 {
		t.Errorf("captures take the place of files under Recent: %+v", recent)
	}

	r.pick("Close profile")
	r.pick("Delete earlier captures…")
	r.tapButton("Delete")
	if left := r.program.Archive.List(); len(left) > 0 || strings.Contains(r.shown(), "Last time") || strings.Contains(r.shown(), "cpu from") {
		t.Errorf("the archive has %v, and the welcome screen %q", left, r.shown())
	}
}

func TestACaptureThatCannotBeKeptIsNotLostUnasked(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "captures"), nil, 0o600); err != nil { // so no folder can be made
		t.Fatal(err)
	}
	r := newRigIn(t, home)
	r.window.Fyne.Resize(fyne.NewSize(2000, 700))
	r.capture(service(t))
	if !strings.Contains(r.shown(), "1 in memory only") {
		t.Errorf("the window says %q", r.shown())
	}
	r.pick("Close profile")
	r.tapButton("Cancel")
	r.pick("Close profile")
	r.window.Fyne.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	if r.window.Fyne.Canvas().Overlays().Top() != nil {
		t.Error("Escape leaves the question open")
	}
	r.wantRow("top", "10,")

	file := filepath.Join(r.dir, "new folder", "cpu.pb.gz")
	r.pick("Close profile", file)
	r.tapButton("Save…")
	if r.doc != nil {
		t.Fatalf("the profile is still open; the window says %q", r.banners())
	}
	r.dropFiles(file)
	r.wantRow("top", "10,")
}

func TestNothingIsSavedWhereOldCapturesAreDeleted(t *testing.T) {
	r := newRig(t)
	r.capture(service(t))
	r.pick("Save the captures…", filepath.Join(r.program.Archive.Dir(), "mine.pb.gz"))
	if !strings.Contains(r.banners(), "choose another folder") || len(r.captures.Unsaved()) != 1 {
		t.Errorf("the window says %q", r.banners())
	}
}

func TestCancelEndsACapture(t *testing.T) {
	asked, ended := make(chan bool), make(chan bool)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
		close(ended)
	}))
	defer server.Close()
	r := newRig(t)
	r.loads.open(document.Plan{New: document.Inputs(server.URL)})
	<-asked
	r.loads.cancel()
	<-ended
	r.settle()
	if !r.idle() || r.banners() != "" {
		t.Errorf("after cancelling, the window says %q", r.banners())
	}
}
