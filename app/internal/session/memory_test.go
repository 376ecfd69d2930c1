package session

import (
	"fmt"
	"image"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"proflens/model"
)

// liveHeap counts the bytes that are reachable. Like the real driver for its first minute, the test
// driver keeps every widget that was ever laid out, so whatever a discarded widget holds shows here.
func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // pools keep their contents through one collection
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// writeSeries fills the rig's folder with profiles that have times, threads and tags, so that each panel has
// something to show. One function's name has nameLength bytes, which any report that is kept will keep too.
func (r *rig) writeSeries(nameLength int) {
	for point := range 3 {
		var text strings.Builder
		for i := range 60 {
			fmt.Fprintf(&text, "main;serve%d;work%d %d time=%d:ms thread=w%d id=%d:bytes\n", i%5, i, 100+i*point, i, i%3, i)
		}
		fmt.Fprintf(&text, "main;%s 1 time=1:ms thread=w1\n", strings.Repeat("x", nameLength))
		r.profile(fmt.Sprintf("%d.pb", point), text.String())
	}
}

func (r *rig) visitEveryPanel(draw bool) {
	r.t.Helper()
	r.selectFunction("main")
	for id := range printsPanel {
		r.window.TurnTo(model.PanelID(id))
		r.settle()
		if !draw {
			continue
		}
		r.window.Fyne.Canvas().Capture()
		if fault := r.fault(); fault != "" {
			r.t.Fatalf("%s: %s", id, fault)
		}
	}
	r.window.TurnTo("info")
}

func TestMemoryIsLevelOverReloadsAndComparisons(t *testing.T) {
	r := newRig(t)
	r.window.Fyne.Resize(fyne.NewSize(1024, 640))
	r.writeSeries(10)
	r.dropFiles(r.dir)
	round := func(n int, draw bool) {
		switch n % 3 {
		case 0:
			r.app().ComparePoints(span(0, 1), span(1, 3))
		case 1:
			files{r.session}.reload()
		default:
			r.app().OpenPoints(span(0, 3))
		}
		r.settle()
		r.visitEveryPanel(draw)
	}
	const warmUp, rounds = 6, 50
	for n := range warmUp {
		round(n, n < 2)
	}
	before := liveHeap()
	for n := range rounds {
		round(n, false)
	}
	if grown := liveHeap() - before; grown > 1<<20 {
		t.Errorf("%d rounds have kept %d kB", rounds, grown>>10)
	}
}

func TestAPanelThatWasUnloadedComesBackAsItWas(t *testing.T) {
	r := newRig(t)
	r.window.Fyne.Resize(fyne.NewSize(1024, 640))
	r.writeSeries(10)
	r.dropFiles(r.dir)
	r.visitEveryPanel(true)
	look := func(id string) image.Image {
		r.window.TurnTo(model.PanelID(id))
		r.settle()
		r.window.Fyne.Content().Refresh() // unlike the real driver, the test driver lays nothing out by itself
		return r.window.Fyne.Canvas().Capture()
	}
	for _, id := range slices.Sorted(maps.Keys(printsPanel)) {
		if id == "info" { // it has the time that loading took
			continue
		}
		before := look(id)
		r.window.TurnTo("info")
		files{r.session}.reload()
		r.settle()
		if after := look(id); !reflect.DeepEqual(before, after) {
			t.Errorf("%s looks different after a reload", id)
		}
	}
}

func TestNoPanelKeepsAProfileThatHasGone(t *testing.T) {
	const nameLength = 4 << 20
	r := newRig(t)
	r.window.Fyne.Resize(fyne.NewSize(1024, 640))
	show := func(nameLength int) {
		r.writeSeries(nameLength)
		r.dropFiles(r.dir)
		r.visitEveryPanel(false)
		r.app().ComparePoints(span(0, 1), span(1, 3))
		r.settle()
		r.visitEveryPanel(false)
		r.pick("Close profile")
	}
	show(10)
	before := liveHeap()
	show(nameLength)
	if grown := liveHeap() - before; grown > nameLength/2 {
		t.Errorf("after closing, %d kB are still reachable", grown>>10)
	}
}
