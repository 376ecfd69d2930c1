package timeline

import (
	"bytes"
	"fmt"
	"image/color"
	"runtime"
	"runtime/trace"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/google/pprof/profile"

	"proflens/app/documenttest"
	"proflens/fixtures"
	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
	"proflens/views/internal/panel/paneltest"
)

// openWaits shows a pool with 30 idle workers and one that runs and then blocks, and a thread that is only idle.
func openWaits(t *testing.T) rig {
	text := `
		run;work    0  time=0:ms    time_span=400:ms   thread=worker-0  status=running
		run;lock    0  time=400:ms  time_span=600:ms   thread=worker-0  status=sync
		main;read   0  time=0:ms    time_span=500:ms   thread=main      status=network
		timer;park  0  time=0:ms    time_span=1000:ms  thread=timer     status=idle`
	for i := range 30 {
		text += fmt.Sprintf("\nrun;take 0 time=0:ms time_span=1000:ms thread=worker-%d status=idle", i+1)
	}
	p := fixtures.Stacks(text)
	p.SampleType = []*profile.ValueType{{Type: "cpu", Unit: "milliseconds"}, {Type: "allocs", Unit: "count"}, {Type: model.WallType, Unit: "nanoseconds"}}
	p.DefaultSampleType = "cpu"
	for _, s := range p.Sample {
		s.Value = []int64{0, 0, s.NumLabel["time_span"][0] * int64(ms)}
	}
	p.Sample[0].Value[0], p.Sample[0].Value[1] = 400, 7
	return openProfile(t, p)
}

func (r rig) colorAt(at fyne.Position) color.Color {
	return color.NRGBAModel.Convert(r.Draw().At(int(at.X), int(at.Y)))
}

func TestLanesShowEveryStatusUnlessAnotherSampleTypeIsPicked(t *testing.T) {
	r := openWaits(t)
	r.wantLanes("worker-%d 1,000,000,000, main 500,000,000, timer 0")
	high := fyne.NewDelta(0, -15) // idle workers must not push the busy one down
	for _, c := range []struct {
		at   fyne.Position
		want color.NRGBA
	}{
		{r.point(0, 250*ms).Add(high), statusColor(model.Running)},
		{r.point(0, 750*ms).Add(high), statusColor(model.Sync)},
		{fyne.NewPos(r.point(0, 750*ms).X, paneltest.Corner(r.board.ribbon).Y+6), statusColor(model.Sync)},
		{r.point(1, 250*ms), statusColor(model.Network)},
		{r.point(1, 750*ms), look.Colors().Surface},
		{r.point(2, 750*ms), statusColor(model.Idle)},
	} {
		if got := r.colorAt(c.at); got != c.want {
			t.Errorf("at %v the lanes are %v, want %v", c.at, got, c.want)
		}
	}
	test.MoveMouse(r.Window.Canvas(), r.point(0, 750*ms))
	r.Settle()
	if got := r.Tip.Text(); !strings.HasPrefix(got, "worker-0 at 400ms for 600 ms · sync\nWaiting for a lock") {
		t.Errorf("the tooltip is %q", got)
	}
	r.Tap(r.chart.Content(), r.board.axis().Width*0.75, 3.5*paint.RowHeight)
	if box := r.chart.Current(); box.Status != model.Sync || box.Cum != int64(600*ms) {
		t.Errorf("the stack in the flame chart ends in %+v", box)
	}

	r.SetQuery(model.Query{SampleType: "allocs"})
	r.Settle()
	r.wantLanes("worker-%d 7, >worker-0 7")
	if r.legend.content.Visible() {
		t.Error("allocations have a legend of statuses")
	}
}

func TestTheLegendKeepsOneStatusInAllPanels(t *testing.T) {
	r := openWaits(t)
	if r.legend.buttons[model.Sleep].Visible() {
		t.Error("the legend has a status that no lane has")
	}
	r.Tap(r.legend.buttons[model.Network], 5, 5)
	r.wantLanes("main 500,000,000")
	if q := r.State().Query; q.SampleType != model.WallType {
		t.Errorf("the other panels show %v, which has no waits", q.Args())
	}
	r.Tap(r.legend.buttons[model.Network], 5, 5)
	if q := r.State().Query; len(q.Filters) != 0 {
		t.Errorf("a second click leaves %v", q.Args())
	}
}

func awaitRelease(released <-chan bool) { <-released }

func release(released chan<- bool) {
	for { // only a send that finds the other goroutine waiting wakes it
		select {
		case released <- true:
			return
		default:
			time.Sleep(10 * ms)
		}
	}
}

// openTrace shows a fresh trace of this process, which waits for another goroutine and then collects garbage.
func openTrace(t *testing.T) rig {
	var recorded bytes.Buffer
	if err := trace.Start(&recorded); err != nil {
		t.Skip(err)
	}
	released := make(chan bool)
	go release(released)
	awaitRelease(released)
	runtime.GC()
	trace.Stop()
	r := open(t, "main 1")
	r.ShowPlan(documenttest.Plan{New: [][]byte{recorded.Bytes()}})
	return r
}

func TestAKeyGoesFromAWaitToItsWakerAndBack(t *testing.T) {
	r := openTrace(t)
	r.AddFilter(model.Filter{Kind: model.Focus, Text: `\.(awaitRelease|release)$`})
	r.Settle()
	b := r.board
	for row, lane := range b.rows {
		first, err := b.lanes.At(t.Context(), model.Probe{Lane: lane, Reach: time.Hour, Status: model.Sync})
		if err == nil && first.Found {
			b.zoomAround(first.Time, first.Duration)
			r.Settle()
			test.MoveMouse(r.Window.Canvas(), r.point(row, first.Time+first.Duration/2))
			r.Settle()
		}
	}
	wait := b.hovered
	if tip := r.Tip.Text(); !strings.Contains(tip, "Woken by goroutine") || !strings.Contains(tip, "timeline.release") {
		t.Fatalf("the tooltip is %q", tip)
	}
	b.TypedRune(wakerKey)
	r.Settle()
	if b.chosen == wait.Lane || !slices.Contains(b.rows, b.chosen) || r.chart.name.Text != wait.Waker.Thread || !r.toWaker.Visible() {
		t.Errorf("the key leads to %s, want %s", r.chart.name.Text, wait.Waker.Thread)
	}
	b.TypedRune(backKey)
	if b.chosen != wait.Lane {
		t.Errorf("the way back leads to %s", b.list[b.chosen].Name)
	}
}

func TestAClickGoesToTheLongestPause(t *testing.T) {
	r := openTrace(t)
	b, longest := r.board, r.board.lanes.WholeRuntime().Pauses.Longest
	if !slices.Equal(b.runtimeRows, []runtimeRow{heapRow, collectionsRow, pausesRow}) {
		t.Fatalf("the rows above the lanes are %v", b.runtimeRows)
	}
	r.Tap(b, 40, b.head()-5)
	if axis := b.axis(); axis.From > longest.Start || axis.To < longest.Start+longest.Duration || axis.To-axis.From > 4*max(longest.Duration, shortest) {
		t.Fatalf("the lanes show %v to %v, and the pause is %+v", axis.From, axis.To, longest)
	}
	inMargin := r.point(0, longest.Start+longest.Duration/2).AddXY(0, 6-laneHeight)
	with := r.colorAt(inMargin)
	b.picture.rows[b.rows[0]].bands.Pauses = nil
	b.raster.Refresh()
	if r.colorAt(inMargin) == with {
		t.Error("the pause is not drawn across the lane")
	}
}

func TestEveryStatusInAColumnGetsAPixelAndAllFit(t *testing.T) {
	r := row{layers: []layer{
		{model.Running, []float32{0.001, 0.001, 0.5}}, {model.Sync, []float32{0.999, 0, 0}}, {model.Sleep, []float32{0.0001, 0, 0}}, {model.Idle, []float32{40, 0, 40}},
	}}
	for column, want := range [][]int{{1, 20, 1, 0}, {3, 0, 0, 0}, {11, 0, 0, 11}} {
		if got := r.stack(nil, column, 22); !slices.Equal(got, want) {
			t.Errorf("column %d has the heights %v, want %v", column, got, want)
		}
	}
}
