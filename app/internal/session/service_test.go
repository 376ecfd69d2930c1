package session

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"proflens/app/internal/document"
	"proflens/model"
)

// A leaky is this process as a Go service that can leak, and fail.
type leaky struct {
	host   string
	failed atomic.Bool
	held   [][]byte
}

func newLeaky(t *testing.T) *leaky {
	s := &leaky{}
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.failed.Load() {
			http.Error(w, "restarting", http.StatusServiceUnavailable)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.host = strings.TrimPrefix(server.URL, "http://")
	return s
}

// leak keeps blocks so large that the heap profile has every one.
//
//go:noinline
func (s *leaky) leak() {
	for range 4 {
		s.held = append(s.held, make([]byte, 4<<20))
	}
	runtime.GC()
}

// captureForm picks the kind that an expression matches, and confirms a capture of one second, or a watch with one capture an hour.
func (r *rig) captureForm(kind string, watch bool) {
	r.t.Helper()
	keys := r.window.Fyne.Canvas()
	list, ok := keys.Focused().(interface{ SelectedIndex() int })
	if !ok {
		r.t.Fatalf("no form lists the kinds; the window says %q", r.banners())
	}
	for tries := 0; !regexp.MustCompile("^" + kind).MatchString(strings.TrimSpace(texts(list.(fyne.CanvasObject)))); tries++ {
		if tries == 20 {
			r.t.Fatalf("the form does not offer %s", kind)
		}
		keys.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
	}
	fillNext := func(text string) {
		keys.FocusNext()
		keys.Focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutSelectAll{})
		test.Type(keys.Focused(), text)
	}
	fillNext("1")
	if keys.FocusNext(); watch {
		keys.Focused().TypedRune(' ')
	}
	fillNext("1h")
	keys.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

func (r *rig) connectTo(address ...string) {
	r.pick("Open URL…")
	r.answer(address...)
}

func TestEachCaptureIsListedAndNoneDiscarded(t *testing.T) {
	r, service := newRig(t), newLeaky(t)
	r.connectTo("me:s3cr3t@" + service.host + "?token=s3cr3t")
	r.captureForm("goroutine:", false)
	r.settle()
	r.pick("Capture…")
	r.captureForm("cpu", false)
	r.settle()
	items := r.captureItems()
	if len(items) < 2 {
		t.Fatalf("the window says %q", r.banners())
	}
	if !strings.HasPrefix(items[0].Label, "cpu from "+service.host+" at ") || !items[0].Checked || !strings.HasPrefix(items[1].Label, "goroutine from ") {
		t.Fatalf("the list starts with %q and %q", items[0].Label, items[1].Label)
	}
	service.failed.Store(true)
	r.pick(items[1].Label)
	if r.doc.Shown.Info().SampleTypes[0].Name != "goroutine" || r.window.Fyne.Canvas().Overlays().Top() != nil {
		t.Errorf("the first capture opens as %s; the window says %q", r.window.Fyne.Title(), r.banners())
	}
	if stored := r.program.Prefs.Get(); fmt.Sprint(stored.Hosts) != "["+service.host+"]" || strings.Contains(fmt.Sprint(stored), "s3cr3t") {
		t.Errorf("the settings are %+v", stored)
	}
	r.pick("Capture…")
	if !strings.Contains(r.banners(), "restarting") {
		t.Errorf("for a service that is down, the window says %q", r.banners())
	}
}

func TestACounterIsCapturedForADurationOrSinceTheStart(t *testing.T) {
	r, service := newRig(t), newLeaky(t)
	service.leak()
	r.connectTo(service.host)
	r.captureForm("allocs: memory allocated, since the start", false)
	r.settle()
	if info := r.doc.Shown.Info(); info.Duration != 0 {
		t.Errorf("the capture since the start lasts %v", info.Duration)
	}
	r.pick("Capture…")
	r.captureForm("allocs: memory allocated$", false)
	r.settle()
	if info := r.doc.Shown.Info(); !strings.HasPrefix(info.Name, "allocs") || info.Duration < time.Second {
		t.Errorf("%s lasts %v; the window says %q", info.Name, info.Duration, r.banners())
	}
}

func TestWatchFindsALeak(t *testing.T) {
	r, service := newRig(t), newLeaky(t)
	var fireTimer func()
	r.program.captures.AfterFunc = func(_ time.Duration, do func()) *time.Timer {
		fireTimer = do
		return time.NewTimer(time.Hour)
	}
	service.leak()
	r.connectTo(service.host)
	r.captureForm("heap", true)
	r.settle()
	for point := 1; point < 8; point++ {
		service.leak()
		service.failed.Store(point == 3)
		fireTimer()
		r.settle()
	}
	r.wantSpans(span(0, 0), span(7, 8))
	trend := r.trend("")
	if !strings.Contains(trend.Points[3].Gap, "restarting") || !strings.Contains(r.shown(), "7 captures, 1 failed") {
		t.Errorf("the fourth point is %+v, and the strip says %q", trend.Points[3], r.shown())
	}
	wantLeak := func(trend model.Trend) {
		t.Helper()
		if f := trend.Findings; len(f) == 0 || !strings.HasSuffix(f[0].Name, "(*leaky).leak") || f[0].Shape != model.Growth {
			t.Errorf("the findings are %+v", f)
		}
	}
	wantLeak(trend)

	// A window that is on an earlier point stays there.
	r.app().OpenPoints(span(1, 2))
	r.settle()
	fireTimer()
	r.settle()
	r.wantSpans(span(0, 0), span(1, 2))
	r.app().OpenPoints(span(3, 4))
	if r.doc.Series.Len() != 9 || !strings.Contains(r.banners(), "capture failed") {
		t.Errorf("there are %d points, and a gap opens with %q", r.doc.Series.Len(), r.banners())
	}

	r.pick("Stop watching")
	r.window.TurnTo("trend")
	wantFolderIn := func(parent string) {
		t.Helper()
		args, _ := r.commandArgs()
		folder := args[len(args)-1]
		if files, _ := os.ReadDir(folder); args[0] != "trend" || len(files) != 8 || filepath.Dir(folder) != parent {
			t.Fatalf("the command is %q, whose folder holds %v; the window says %q", args, files, r.banners())
		}
	}
	wantFolderIn(r.program.Archive.Dir())
	r.pick("Save the captures…", r.dir)
	wantFolderIn(r.dir)
	r.pick("Close profile")
	_, recent := r.earlier()
	recent[0].Open()
	r.settle()
	r.wantSpans(span(0, 0), span(7, 8))
	r.app().OpenPoints(span(0, 1))
	r.settle()
	if len(recent) != 1 || r.trend("").Points[0].Total != trend.Points[0].Total {
		t.Errorf("Recent has %+v, with the points %+v", recent, r.trend("").Points)
	}
	runtime.KeepAlive(service.held)
}

func TestTheStripShowsACaptureThatHangs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	r, now := newRig(t), time.Now()
	r.program.captures.Now = func() time.Time { return now }
	r.captures.Watch(document.Inputs(server.URL + "/debug/pprof/heap")[0], time.Hour)
	defer r.captures.Drop()
	if !strings.Contains(r.shown(), "Watching heap") {
		t.Errorf("at first the window says %q", r.shown())
	}
	now = now.Add(25 * time.Second)
	r.window.Loop.Step() // only the strip's timer can deliver
	if !strings.Contains(r.shown(), "Still waiting for heap from "+server.Listener.Addr().String()+" after 25s") {
		t.Errorf("the window says %q", r.shown())
	}
}

// texts returns all the text that an object shows.
func texts(o fyne.CanvasObject) string {
	var all []string
	for _, part := range test.LaidOutObjects(o) {
		if text, ok := part.(*canvas.Text); ok && text.Visible() {
			all = append(all, text.Text)
		}
	}
	return strings.Join(all, "\n")
}
