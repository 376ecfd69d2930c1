package session

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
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
	r.wantRow("Top", "10,")
	r.pick("Capture again and compare")
	r.wantRow("Diff", "10,20,")
	title := r.window.Title()

	r.pick("Close profile")
	r.tapButton("Cancel")
	r.pick("Close profile")
	r.window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	if r.window.Canvas().Overlays().Top() != nil {
		t.Error("Escape leaves the question open")
	}
	r.wantRow("Diff", "10,20,")

	r.pick("Close profile", r.dir)
	r.tapButton("Save…")
	if r.doc != nil {
		t.Fatal("the profile is still open")
	}
	_, recent := r.earlier()
	recent[0].Open()
	r.settle()
	r.wantRow("Diff", "10,20,")
	if stored := fmt.Sprint(r.program.Prefs.Get()); strings.Contains(stored+title, "secret") {
		t.Errorf("the token is in the title %q or the settings %s", title, stored)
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
	r.open(document.Plan{New: document.Inputs(server.URL)})
	<-asked
	r.cancelLoad()
	<-ended
	r.settle()
	if !r.idle() || r.banners() != "" {
		t.Errorf("after cancelling, the window says %q", r.banners())
	}
}

func TestCaptureFormIsChecked(t *testing.T) {
	if run, err := addressInput(" localhost:6060/heap ", "90", "", ""); err != nil || run.Path != "localhost:6060/heap" || run.Timeout.Seconds() != 90 {
		t.Errorf("got %+v, %v", run, err)
	}
	for _, bad := range [][2]string{{"", ""}, {"file:///a", ""}, {"localhost", "soon"}, {"localhost", "-1s"}} {
		if _, err := addressInput(bad[0], bad[1], "", ""); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
