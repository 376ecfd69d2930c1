package trend

import (
	"context"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/model"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/panel/paneltest"
)

// leaking has a function that grows by 100 a point beside one that stays. A negative cost is a gap.
func leaking(grows ...int64) model.Trend {
	t := model.Trend{Type: model.SampleType{Name: "inuse_space", Unit: "bytes"}, Snapshot: true, Sentence: "put grows"}
	var put, idle []int64
	for i, value := range grows {
		t.Points = append(t.Points, model.TrendPoint{SeriesPoint: model.SeriesPoint{Name: fmt.Sprint("heap-", i)}})
		put, idle = append(put, value), append(idle, 200)
		if value < 0 {
			t.Points[i].Gap, put[i], idle[i] = "connection refused", 0, 0
		}
	}
	t.Layers = []model.Layer{{Name: "put", Function: "put", Values: put}, {Name: "idle", Function: "idle", Values: idle}}
	for _, layer := range t.Layers {
		t.Rows = append(t.Rows, row{Frame: model.Frame{Name: layer.Name, Function: layer.Name}, Flat: layer.Values, Cum: layer.Values})
	}
	t.Findings = []model.TrendFinding{{Frame: t.Rows[0].Frame, Shape: model.Growth, At: 1, Last: len(grows) - 1, AfterAt: len(grows) - 1, Sentence: "grows"}}
	return t
}

// withTrend gives the real reporter a series whose trend a test has drawn, gaps and findings included.
type withTrend struct {
	model.Reporter
	series model.Series
	trend  model.Trend
	asked  *int
}

func (w withTrend) Contents() model.Contents {
	c := w.Reporter.Contents()
	c.Series = &w.series
	return c
}

func (w withTrend) Trend(context.Context, model.Query, model.TrendOptions) (model.Trend, error) {
	*w.asked++
	return w.trend, nil
}

// A rig stands in for the program: it notes what is asked for, and opens it.
type rig struct {
	*paneltest.Rig
	*Panel
	t *testing.T
	panel.App
	shown  withTrend
	opened []string
	trends int
}

func open(t *testing.T, trend model.Trend) *rig {
	r := &rig{t: t}
	r.Rig, r.Panel = paneltest.New(t, New, "main 1")
	r.App, r.Rig.App, r.shown = r.Asked, r, withTrend{Reporter: r.Reporter(), asked: &r.trends}
	r.grow(trend)
	return r
}

func (r *rig) OpenPoints(span model.Span) { r.ComparePoints(model.Span{}, span) }

func (r *rig) ComparePoints(base, next model.Span) {
	r.opened = append(r.opened, strings.TrimPrefix(fmt.Sprint(base, next), "{0 0} "))
	r.shown.series.Base, r.shown.series.Shown = base, next
	r.Replace(r.shown)
}

func (r *rig) grow(trend model.Trend) {
	r.shown.series.Version++
	r.shown.trend = trend
	r.Refresh(r.shown)
	r.Settle()
}

func (r *rig) middle(point int) float32 {
	return (r.chart.ruler().x(point) + r.chart.ruler().x(point+1)) / 2
}

func (r *rig) click(point int) { r.Tap(r.chart, r.middle(point), 50) }

func (r *rig) drag(from, to int) {
	test.Drag(r.Window.Canvas(), paneltest.Corner(r.chart).AddXY(r.middle(to), 50), r.middle(to)-r.middle(from), 0)
	r.Settle()
}

func (r *rig) wantOpened(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.opened, want) {
		r.t.Fatalf("opened %q, want %q", r.opened, want)
	}
	r.opened = nil
}

func TestAClickOpensADragMergesAndTwoAreCompared(t *testing.T) {
	r := open(t, leaking(100, 200, -1, 400, 500, 600))
	r.click(1)
	r.click(2)
	r.drag(4, 3)
	r.wantOpened("{1 2}", "{3 5}")

	r.compare.OnTapped()
	r.drag(3, 5)
	r.click(4) // it is among those
	r.click(0)
	r.wantOpened("{0 1} {3 6}")
	r.picker.pick(model.Span{First: 1, End: 2}, true)
	r.wantOpened("{0 1} {1 2}")
	r.Press(fyne.KeyRight, fyne.KeyLeft, fyne.KeyEnd)
	r.wantOpened("{3 4}", "{1 2}", "{5 6}")
	r.findings.grid.OnActivate(r.report.Findings[0])
	r.wantOpened("{0 1} {5 6}")
	if r.trends != 1 {
		t.Errorf("the trend was asked for %d times", r.trends)
	}
}

func TestLayersAreStackedAndKeepTheirColoursAsTheSeriesGrows(t *testing.T) {
	r := open(t, leaking(100, 200))
	grown := leaking(100, 200, -1, 600)
	slices.Reverse(grown.Layers)
	r.grow(grown)
	picture, corner := r.Draw(), paneltest.Corner(r.chart)
	for _, c := range []struct {
		point int
		cost  float64
		want  color.NRGBA
	}{{0, 150, hues[1]}, {0, 250, hues[0]}, {0, 350, look.Colors().Surface}, {3, 750, hues[0]}} {
		if got := color.NRGBAModel.Convert(picture.At(int(r.middle(c.point)), int(corner.Y+r.chart.y(c.cost)))); got != c.want {
			t.Errorf("point %d is %v at %v, want %v", c.point, got, c.cost, c.want)
		}
	}
	if got := strings.Join(r.chart.figures(2, 0), "|"); got != "No profile: connection refused" {
		t.Errorf("a gap says %q", got)
	}
	var table strings.Builder
	if err := r.Table().WriteCSV(&table); err != nil || !strings.Contains(table.String(), "put,100,200,,600") {
		t.Errorf("the table is %q, %v", table.String(), err)
	}
}

func TestOneSpikeAmongThousandsOfPointsShowsAndCanBeOpened(t *testing.T) {
	costs := slices.Repeat([]int64{100}, 5000)
	costs[3333] = 900
	r := open(t, leaking(costs...))
	bars := r.chart.bars()
	spike := bars[slices.IndexFunc(bars, func(b bar) bool { return b.point == 3333 })]
	r.Tap(r.chart, spike.left+spike.width/2, 50)
	r.wantOpened("{3333 3334}")
}

func TestAStoreHasOnlyTheChartAndComparesValues(t *testing.T) {
	trend := leaking(100, 200)
	trend.Rows, trend.Findings = nil, nil
	trend.Layers = []model.Layer{{Name: "v1", Values: []int64{5, 1}}, {Name: "v2", Values: []int64{0, 7}}}
	r := open(t, trend)
	r.shown.series.OfStore, r.shown.series.Keys = true, []string{"version"}
	r.grow(trend)
	r.setBy("version")
	r.Settle()
	for _, item := range r.layerMenu(trend.Layers[0]).Items {
		item.Action()
	}
	r.opened = r.Asked.Take()
	r.wantOpened("open version=v1", "compare version v1 v2")
	if r.chart.Size().Height != r.body.Size().Height {
		t.Errorf("the chart has %v of %v", r.chart.Size(), r.body.Size())
	}
}

func TestCostsOnTheAxisAreRound(t *testing.T) {
	for _, c := range []struct {
		least float64
		unit  string
		want  float64
	}{{0, "count", 1}, {130, "count", 200}, {700, "bytes", 1 << 10}, {3 << 20, "bytes", 5 << 20}, {41e9, "nanoseconds", 60e9}, {0.2, "seconds", 1}} {
		if got := roundCost(c.least, c.unit); got != c.want {
			t.Errorf("%v %s is rounded to %v, want %v", c.least, c.unit, got, c.want)
		}
	}
}

func TestMissingFilesShowAsAPause(t *testing.T) {
	trend := leaking(1, 2, 3, 4, 5)
	for i, second := range []int64{0, 10, 21, 40, 50} {
		trend.Points[i].Time = time.Unix(1e9+second, 0)
	}
	if got := pauses(trend.Points); !slices.Equal(got, []int{3}) {
		t.Errorf("there are pauses before %v, want only 3", got)
	}
}

func TestARestartIsMarkedAndNoComparisonSpansIt(t *testing.T) {
	trend := leaking(100, 200, 300, 400, 50, 150)
	trend.Points[4].Restart, trend.Findings[0].AfterAt = model.CountersReset, 3
	r := open(t, trend)
	size := r.chart.Size()
	picture := r.chart.draw(int(size.Width), int(size.Height))
	for point := 1; point < len(trend.Points); point++ {
		marked := color.NRGBAModel.Convert(picture.At(int(r.chart.ruler().x(point)-1.25), topRoom+1)) == look.Colors().Text
		if marked != (point == 4) {
			t.Errorf("a line before point %d: %v", point, marked)
		}
	}
	if tip := strings.Join(r.chart.figures(4, 0), "; "); !strings.Contains(tip, "restarted") {
		t.Errorf("the tooltip is %q", tip)
	}
	r.findings.grid.OnActivate(r.report.Findings[0])
	r.wantOpened("{0 1} {3 4}")
}
