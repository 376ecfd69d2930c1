package session

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

// spiky lasts for a second, and calls flush only from 400 ms to 600 ms.
func spiky() string {
	var text strings.Builder
	for at := range 1000 {
		fmt.Fprintf(&text, "main;work%d 1 time=%d:ms time_span=1:ms thread=w1\n", at%4, at)
		if at >= 400 && at < 600 {
			fmt.Fprintf(&text, "main;flush 1 time=%d:ms thread=io1\n", at)
		}
	}
	return text.String()
}

// widgetOf finds what is in sight by its type, such as "*strip.chart", and by its text if it has one.
func (r *rig) widgetOf(kind, text string) fyne.CanvasObject {
	for _, o := range test.LaidOutObjects(r.window.Fyne.Content()) {
		if fmt.Sprintf("%T", o) == kind && (text == "" || reflect.ValueOf(o).Elem().FieldByName("Text").String() == text) {
			return o
		}
	}
	r.t.Fatalf("there is no %s %s", kind, text)
	return nil
}

// dragStrip drags through some milliseconds of spiky, and returns the function that lets go.
func (r *rig) dragStrip(from int, through ...int) (drop func()) {
	const margin = 8
	chart := r.widgetOf("*strip.chart", "")
	x := func(at int) float32 { return margin + (chart.Size().Width-2*margin)*(float32(at)+0.1)/1000 }
	for _, to := range through {
		chart.(fyne.Draggable).Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x(to), 30)}, Dragged: fyne.NewDelta(x(to)-x(from), 0)})
		from = to
	}
	r.settle()
	return func() {
		chart.(fyne.Draggable).DragEnd()
		r.settle()
	}
}

func (r *rig) wantRange(want string) {
	r.t.Helper()
	if got := r.query().Time.String(); got != want {
		r.t.Fatalf("the range is %q, want %q", got, want)
	}
}

func openSpiky(t *testing.T) *rig {
	r := newRig(t)
	r.window.Fyne.Resize(fyne.NewSize(1024, 640))
	r.dropFiles(r.profile("spiky.pb", spiky()))
	return r
}

func TestTheStripSelectsARangeLiveAndAsOneStep(t *testing.T) {
	r := openSpiky(t)
	drop := r.dragStrip(400, 420, 450, 500)
	r.want("spiky.pb", "top", "100,")
	drop()
	r.wantRange("400ms:500ms")
	r.dragStrip(500, 550, 600)()
	r.wantRange("400ms:600ms")
	r.dragStrip(500, 600, 990)()
	r.wantRange("800ms:")
	if args, _ := r.commandArgs(); args[1] != "--time=800ms:" {
		t.Errorf("the command is %q", args)
	}
	for _, want := range []string{"400ms:600ms", "400ms:500ms", ""} {
		r.pick("Back")
		r.wantRange(want)
	}
}

func TestARangeIsInSavedViewsAndExports(t *testing.T) {
	r := openSpiky(t)
	r.pick("Select a range…")
	r.answer("500ms", "504ms")
	options{r.session}.askViewName()
	r.answer("spike")
	r.pick("The whole recording")
	r.wantRange("")
	r.pick("spike")
	r.wantRange("500ms:504ms")
	out := filepath.Join(r.dir, "range.folded")
	r.pick("View as folded stacks…", out)
	if text, _ := os.ReadFile(out); !strings.Contains(string(text), "main;flush 4\n") {
		t.Errorf("the export is %q", text)
	}
	files{r.session}.openPath(r.profile("plain.pb", "main;a 1"))
	r.settle()
	r.pick("spike")
	r.want("plain.pb", "top", "1,")
}

func TestARangeIsComparedInOneClick(t *testing.T) {
	r := openSpiky(t)
	click := func(text string) {
		test.Tap(r.widgetOf("*control.Button", text).(fyne.Tappable))
		r.settle()
	}
	wantSides := func(base, next string) {
		t.Helper()
		if want := fmt.Sprintf("spiky.pb (%s) → spiky.pb (%s) — Proflens", base, next); r.window.Fyne.Title() != want || r.panel() != "diff" {
			t.Fatalf("%q shows %s and says %q, want %q", r.window.Fyne.Title(), r.panel(), r.banners(), want)
		}
	}
	r.dragStrip(400, 600)()
	click("the rest")
	wantSides("without 400ms to 600ms", "400ms to 600ms")
	if diff, err := r.doc.Diff(t.Context(), r.query()); err != nil || diff.Verdict.Findings[0].Name != "flush" {
		t.Fatalf("the verdict is %+v, %v", diff.Verdict, err)
	}
	click("a second range")
	r.dragStrip(100, 500)() // they would overlap
	wantSides("without 400ms to 600ms", "400ms to 600ms")
	click("a second range")
	r.dragStrip(100, 300)()
	wantSides("100ms to 300ms", "400ms to 600ms")
	r.dragStrip(500, 550)()
	wantSides("100ms to 300ms", "450ms to 650ms")
	r.pick("Swap the sides")
	wantSides("450ms to 650ms", "100ms to 300ms")
	r.pick("Close the comparison")
	r.want("spiky.pb", "top", "50,")
	r.wantRange("100ms:300ms")
}

func TestTheSpikeOfTheSampleIsComparedAndTheSampleComesBack(t *testing.T) {
	r := newRig(t)
	files{r.session}.openSample()
	r.settle()
	r.acceptInvitation()
	title := r.window.Fyne.Title()
	r.pick("Select a range…")
	r.answer("36s", "39s")
	r.pick("Compare this range with the rest")
	if diff, err := r.doc.Diff(t.Context(), r.query()); err != nil || !r.doc.Plan.ComparesTimes() || len(diff.Verdict.Findings) == 0 {
		t.Fatalf("%q has the verdict %+v, %v", r.window.Fyne.Title(), diff.Verdict, err)
	}
	r.pick("Close the comparison")
	r.wantRange("36s:39s")
	if r.window.Fyne.Title() != title {
		t.Errorf("the window is %q, want %q", r.window.Fyne.Title(), title)
	}
}

func TestTheCommandOfTheTimelineHasItsLanes(t *testing.T) {
	r := openSpiky(t)
	r.window.TurnTo("timeline")
	r.settle()
	for _, menu := range r.window.Fyne.MainMenu().Items {
		if menu.Items[0].Label == "Lanes by" {
			menu.Items[0].ChildMenu.Items[1].Action()
		}
	}
	r.settle()
	if args, _ := r.commandArgs(); strings.Join(args[:2], " ") != "timeline --by=thread" {
		t.Errorf("the command is %q", args)
	}
}
