package timeline

import (
	"fmt"
	"image/color"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/fixtures"
	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
)

const ms = time.Millisecond

const server = `
	run;parse;lex  1  time=0:ms    time_span=100:ms  thread=pool-1-thread-1  user=ann
	run;parse      2  time=100:ms  time_span=100:ms  thread=pool-1-thread-1  user=ann
	run;eval       4  time=200:ms  time_span=200:ms  thread=pool-1-thread-1  user=bob
	run;parse;lex  1  time=600:ms  time_span=100:ms  thread=pool-1-thread-1  user=bob
	run;eval       3  time=500:ms  time_span=100:ms  thread=pool-1-thread-2  user=bob
	run;write      5  time=500:ms  time_span=300:ms  thread=pool-2-thread-1  user=bob
	main;wait      2  time=900:ms  time_span=100:ms  thread=main`

func TestLanesOpenIntoExecutorsAndThreads(t *testing.T) {
	r := open(t, server)
	r.wantLanes("pool-%d-thread-%d 16, main 2")
	r.Tap(r.board, 40, rulerHeight+laneHeight/2)
	r.Press(fyne.KeyDown, fyne.KeyRight)
	r.wantLanes("pool-%d-thread-%d 16, >pool-1-thread-%d 11, >>pool-1-thread-1 8, >>pool-1-thread-2 3, >pool-2-thread-%d 5, main 2")

	r.AddFilter(model.Filter{Kind: model.Ignore, Text: "eval"})
	r.Settle()
	r.wantLanes("pool-%d-thread-%d 9, >pool-2-thread-1 5, >pool-1-thread-1 4, main 2")
	r.setBy("user")
	r.Settle()
	r.wantLanes("bob 6, ann 3, (untagged) 2")
}

func TestADragSelectsARangeAndTheTotalsFollow(t *testing.T) {
	r := open(t, server)
	from, to := r.point(0, 450*ms), r.point(0, 850*ms)
	test.Drag(r.Window.Canvas(), to, to.X-from.X, 0)
	r.Settle()
	if got := r.State().Query.Time; (got.From-450*ms).Abs() > 3*ms || (got.To-850*ms).Abs() > 3*ms || got.From%ms != 0 {
		t.Fatalf("the range is %v, want whole milliseconds near 450ms:850ms", got)
	}
	r.wantLanes("pool-%d-thread-%d 9, main 0")
	if r.board.camera != paint.Whole {
		t.Error("the lanes moved under the mouse")
	}
	r.SelectRange(model.TimeRange{From: 200 * ms, To: 400 * ms})
	r.Settle()
	if from, to := r.chart.Span(); r.board.axis().From != 190*ms || r.board.axis().To != 410*ms || (paint.Camera{From: from, To: to}) != r.board.camera {
		t.Errorf("a range from elsewhere shows %+v, and in the chart %v to %v", r.board.axis(), from, to)
	}
}

func TestEventsAreDrawnForAsLongAsTheyLastAndASearchLightsThem(t *testing.T) {
	r := open(t, server)
	r.SetSearch("lex")
	r.Settle()
	picture, colors := r.Draw(), look.Colors()
	for when, want := range map[time.Duration]color.NRGBA{
		10 * ms: colors.Bar, 90 * ms: colors.Bar, 110 * ms: colors.Neutral, 390 * ms: colors.Neutral, 410 * ms: colors.Surface, 990 * ms: colors.Surface,
	} {
		at := r.point(0, when)
		if got := color.NRGBAModel.Convert(picture.At(int(at.X), int(at.Y))); got != want {
			t.Errorf("at %v the lane is %v, want %v", when, got, want)
		}
	}
}

func TestHoverAndClickFindTheSample(t *testing.T) {
	r := open(t, server)
	test.MoveMouse(r.Window.Canvas(), r.point(0, 50*ms))
	r.Settle()
	if got, want := r.Tip.Text(), "pool-1-thread-1 at 0 for 100 ms · 1 sample\nlex\nparse\nrun"; got != want {
		t.Errorf("the tooltip is %q, want %q", got, want)
	}
	r.click(r.point(0, 750*ms))
	if r.State().Selected != "write" || r.chart.name.Text != "pool-2-thread-1" {
		t.Errorf("a click selects %q and charts %q", r.State().Selected, r.chart.name.Text)
	}
}

func TestTheChartHasTheKeysOfTheFlameGraph(t *testing.T) {
	r := open(t, server)
	r.Tap(r.chart.Content(), 5, 2.5*paint.RowHeight)
	var visited []string
	for _, key := range []fyne.KeyName{fyne.KeyDown, fyne.KeyUp, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyLeft} {
		r.Press(key)
		visited = append(visited, r.State().Selected)
	}
	if got := strings.Join(visited, " "); got != "lex parse eval parse parse eval" {
		t.Errorf("the keys lead to %s", got)
	}
	r.Press(fyne.KeyReturn)
	if axis := r.board.axis(); axis.From != 200*ms || axis.To != 400*ms {
		t.Errorf("after a zoom to eval, the lanes show %v to %v", axis.From, axis.To)
	}
	r.SetSearch("lex")
	r.StepMatch(2)
	r.Settle()
	if axis := r.board.axis(); axis.From > 600*ms || axis.To < 700*ms || !strings.HasSuffix(r.chart.finder.Summary(), "2 of 2") {
		t.Errorf("the second match shows %v to %v, with %q", axis.From, axis.To, r.chart.finder.Summary())
	}
}

func TestOnlyTheLanesInSightAreDrawn(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, "run;work %d time=%d:ms thread=worker-%d\n", 5000-i, i, i)
	}
	r := open(t, text.String())
	r.Press(fyne.KeyEnd)
	if len(r.board.rows) != 5001 || len(r.board.picture.rows) > 20 || r.chart.name.Text != "worker-4999" {
		t.Errorf("of %d lanes %d are drawn, and the chart is of %s", len(r.board.rows), len(r.board.picture.rows), r.chart.name.Text)
	}
}

func TestTheWheelZoomsDownToSingleSamples(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "main;f%d 1 time=%d:ms\n", i%7, i)
	}
	r := open(t, text.String())
	if row := r.board.picture.rows[0]; row.singles != nil || len(row.all) == 0 {
		t.Fatal("3,000 samples are drawn singly")
	}
	at := fyne.PointEvent{Position: fyne.NewPos(r.board.axis().X(1500*ms), rulerHeight+margin)}
	for range 40 {
		r.board.Scrolled(&fyne.ScrollEvent{PointEvent: at, Scrolled: fyne.NewDelta(0, notch)})
		r.Settle()
		if singles := r.board.picture.rows[0].singles; len(singles) > 0 && len(singles) < 10 {
			if (singles[0].Time - 1500*ms).Abs() > 10*ms {
				t.Errorf("the zoom ends at %v", singles[0].Time)
			}
			return
		}
	}
	t.Error("no single samples showed")
}

func TestALongSampleShowsWhereItsStartIsOutOfSight(t *testing.T) {
	p := fixtures.Stacks("main;collect 500 time=0:ms\n" + strings.Repeat("main;work 1 time=999:ms\n", 100))
	p.SampleType[0].Unit = "milliseconds"
	r := openProfile(t, p)
	r.setCamera(paint.Camera{From: 0.3, To: 0.4})
	r.Settle()
	test.MoveMouse(r.Window.Canvas(), r.point(0, 350*ms))
	r.Settle()
	if !strings.Contains(r.Tip.Text(), "collect") {
		t.Errorf("in the middle of the sample, the tooltip is %q", r.Tip.Text())
	}
}
