package session

import (
	"bytes"
	"cmp"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/trace"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/fixtures"
	"proflens/model"
)

// Whatever a hasty user does, and in whatever order results arrive, the window ends on the right table.
// SEEDS=100 tries more users than the few that keep the test quick.
func TestRandomUse(t *testing.T) {
	seeds, err := strconv.ParseUint(cmp.Or(os.Getenv("SEEDS"), "4"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	traced := traceRequests(t)
	for seed := range seeds {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			random, r := rand.New(rand.NewPCG(seed, 0)), newRig(t)
			generated := func(run uint64) string {
				return string(fixtures.Bytes(fixtures.Generate(fixtures.Shape{Samples: 300, Functions: 60, Seed: seed, Run: run})))
			}
			paths := []string{r.file("a.pb", generated(0)), r.file("b.pb", generated(1)), r.file("bad.html", "<html>"), filepath.Join(r.dir, "missing")}
			if seed%2 == 1 {
				paths = []string{r.file("a.trace", traced), r.file("b.trace", traced), r.file("spans.json", fixtures.Requests()), paths[0]}
			}
			for range 300 {
				r.doAnything(random, paths)
			}
			r.settle()
			r.pickIfOffered("Close the comparison")
			r.dropFiles(paths[0])
			r.closeOtherWindows()
			r.wantNoFault()
			r.wantTopOfTheQuery()
		})
	}
}

// traceRequests returns a Go trace with tasks that wait for a lock, an idle worker and a collection.
func traceRequests(t *testing.T) string {
	var recorded bytes.Buffer
	if err := trace.Start(&recorded); err != nil {
		t.Skip("the tests are being traced:", err)
	}
	var lock sync.Mutex
	var workers sync.WaitGroup
	jobs := make(chan int)
	for range 3 {
		workers.Go(func() {
			for job := range jobs {
				ctx, task := trace.NewTask(context.Background(), "request")
				trace.Log(ctx, "job", strconv.Itoa(job))
				lock.Lock()
				trace.WithRegion(ctx, "locked", func() { time.Sleep(time.Duration(job%7) * 100 * time.Microsecond) })
				lock.Unlock()
				task.End()
			}
		})
	}
	for job := range 30 {
		jobs <- job
	}
	runtime.GC()
	close(jobs)
	workers.Wait()
	trace.Stop()
	return recorded.String()
}

func (r *rig) doAnything(random *rand.Rand, paths []string) {
	switch n := random.IntN(26); {
	case r.idle():
		files{r.session}.drop([]string{oneOf(random, paths)})
		r.window.Loop.Step()
	case n == 0:
		files{r.session}.drop([]string{oneOf(random, paths)})
	case n < 7:
		oneOf(random, r.harmlessItems()).Action()
	case n < 13:
		r.useFocused(random)
	case n == 13:
		r.window.Fyne.Canvas().FocusNext()
	case n < 17:
		r.window.Loop.Step()
	case n < 20:
		r.useMouse(random)
	case n == 20 && r.doc != nil && r.doc.Contents().HasSpans(): // among so many actions, chance would seldom get here
		r.pickIfOffered("Close the comparison")
		r.window.TurnTo(model.SpansPanel)
		r.settle()
		r.useMouse(random)
		r.window.TurnTo(oneOf(random, []model.PanelID{model.SpansPanel, model.TimelinePanel}))
	default:
		r.settle()
		r.wantNoFault()
	}
	if overlay := r.window.Fyne.Canvas().Overlays().Top(); overlay != nil {
		overlay.Hide()
	}
	r.closeOtherWindows()
}

// closeOtherWindows closes those that unlike files have opened. Fyne's test driver takes every widget to be in the latest window.
func (r *rig) closeOtherWindows() {
	for len(r.program.sessions) > 1 {
		r.program.sessions[1].close()
	}
}

func (r *rig) wantNoFault() {
	if fault := r.fault(); fault != "" {
		r.t.Fatalf("%s with %q: %s", r.panel(), r.query().Args(), fault)
	}
}

func (r *rig) wantTopOfTheQuery() {
	r.pick("Top")
	r.window.Fyne.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	r.settle()
	want, err := r.doc.Analysis.Top(r.t.Context(), r.query())
	var got strings.Builder
	if err != nil || r.window.Table()().WriteCSV(&got) != nil || strings.Count(got.String(), "\n") != len(want.Rows)+1 {
		r.t.Fatalf("%q shows\n%s\nwant %d rows (%v)", r.query().Args(), got.String(), len(want.Rows), err)
	}
	for _, row := range want.Rows {
		if flat := strconv.FormatInt(row.Flat, 10); !slices.ContainsFunc(strings.Split(got.String(), "\n"),
			func(line string) bool { return strings.HasPrefix(line, flat+",") && strings.Contains(line, row.Name) }) {
			r.t.Fatalf("%+v is not in\n%s", row, got.String())
		}
	}
}

func oneOf[T any](random *rand.Rand, all []T) T { return all[random.IntN(len(all))] }

// harmlessItems leaves out the items that open a dialog or a window, close one, or only take time.
func (r *rig) harmlessItems() (items []*fyne.MenuItem) {
	for menus := slices.Clone(r.window.Fyne.MainMenu().Items); len(menus) > 0; menus = menus[1:] {
		for _, item := range menus[0].Items {
			switch {
			case strings.HasSuffix(item.Label, "…") || slices.Contains([]string{"New window", "Close window", "Quit", "Theme", "Open the sample"}, item.Label):
			case item.ChildMenu != nil:
				menus = append(menus, item.ChildMenu)
			case item.Action != nil:
				items = append(items, item)
			}
		}
	}
	return items
}

func (r *rig) pickIfOffered(label string) {
	if slices.ContainsFunc(r.harmlessItems(), func(item *fyne.MenuItem) bool { return item.Label == label && !item.Disabled }) {
		r.pick(label)
	}
}

// useMouse points, clicks, drags or scrolls anywhere below the toolbar.
func (r *rig) useMouse(random *rand.Rand) {
	const toolbar = 80
	canvas := r.window.Fyne.Canvas()
	at := fyne.NewPos(canvas.Size().Width*random.Float32(), toolbar+(canvas.Size().Height-toolbar)*random.Float32())
	test.MoveMouse(canvas, at)
	switch random.IntN(5) {
	case 0:
		test.Drag(canvas, at, 400*random.Float32()-200, 0)
	case 1:
		test.Scroll(canvas, at, 0, 200*random.Float32()-100)
	default:
		test.TapCanvas(canvas, at)
	}
}

func (r *rig) useFocused(random *rand.Rand) {
	focused := r.window.Fyne.Canvas().Focused()
	if focused == nil {
		return
	}
	if tappable, ok := focused.(fyne.Tappable); ok && random.IntN(3) == 0 {
		size := focused.(fyne.CanvasObject).Size()
		test.TapAt(tappable, fyne.NewPos(size.Width*random.Float32(), min(size.Height, 200)*random.Float32()))
		return
	}
	if random.IntN(3) == 0 {
		focused.TypedRune(oneOf(random, []rune("sglfxmwjJpurh08+-[]:")))
		return
	}
	focused.TypedKey(&fyne.KeyEvent{Name: oneOf(random, []fyne.KeyName{
		fyne.KeyDown, fyne.KeyDown, fyne.KeyUp, fyne.KeyLeft, fyne.KeyRight, fyne.KeyEnd, fyne.KeyReturn, fyne.KeyEscape,
	})})
}
