package describe

import (
	"slices"
	"strings"
	"testing"
	"time"

	"proflens/model"
)

// growing has two points with a restart between them, and then a capture that failed.
func growing() model.Trend {
	return model.Trend{
		Type: model.SampleType{Name: "goroutine", Unit: "count"}, Sentence: "It grows.", Context: "Two points.",
		Points: []model.TrendPoint{
			{SeriesPoint: model.SeriesPoint{Name: "a"}, Totals: model.Totals{Kept: 20}},
			{SeriesPoint: model.SeriesPoint{Name: "b"}, Totals: model.Totals{Kept: 80}, Restart: model.NewBuild},
			{SeriesPoint: model.SeriesPoint{Name: "c", Gap: "timed out"}},
		},
		Rows:     []model.TrendRow{{Frame: function("wait"), Flat: []int64{10, 40, 0}, Cum: []int64{80, 60, 0}}},
		Layers:   []model.Layer{{Name: "eu", Values: []int64{20, 80, 0}}},
		Findings: []model.TrendFinding{{Frame: function("wait"), Shape: model.Step, Sentence: "steps up at b"}},
	}
}

func TestATrendIsPrintedUpToItsLastPointThatIsNoGap(t *testing.T) {
	wantText(t, printed(false, func(p Printer) { p.Trend(growing(), TrendOptions{}) }), `
It grows.
Two points.

 finding
 wait (step)
   steps up at b

 goroutines  point
         20  a
         80  b
               restarted with another build
          0  c
               timed out

 latest flat  Δ flat  latest cum  Δ cum  flat over time  function
          40     +30          60    -20  ▂█·             wait
`)
}

func TestATrendByATagAlsoPrintsItsLayers(t *testing.T) {
	got := printed(false, func(p Printer) { p.Trend(growing(), TrendOptions{By: "region", Cum: true}) })
	wantText(t, got[max(0, strings.Index(got, " first")):], `
 first  latest  over time  region
    20      80  ▂█·        eu

 latest flat  Δ flat  latest cum  Δ cum  cum over time  function
          40     +30          60    -20  █▆·            wait
`)
}

func TestATrendOfGapsAloneHasNoTables(t *testing.T) {
	trend := growing()
	trend.Points, trend.Findings = trend.Points[2:], nil
	wantText(t, printed(false, func(p Printer) { p.Trend(trend, TrendOptions{}) }), "It grows.\nTwo points.")
}

func TestALongSparklineKeepsASpikeOfOnePoint(t *testing.T) {
	values := slices.Repeat([]int64{1}, 400)
	values[205] = 100
	line := sparkline("", func(v []int64) []int64 { return v }).Cell(values).Text
	wantText(t, line, strings.Repeat("▁", 20)+"█"+strings.Repeat("▁", 19))
}

func TestTheRecordsOfATrendSkipGapsAndAreInUTC(t *testing.T) {
	trend := growing()
	trend.Points[0].Time = time.Date(2024, 5, 6, 12, 0, 0, 0, time.FixedZone("", 2*60*60))
	wantCSV(t, TrendRecords(trend, trend.Rows, false), "point,time,name,flat,cum", "a,2024-05-06T10:00:00Z,wait,10,80", "b,,wait,40,60")
	wantCSV(t, TrendRecords(trend, trend.Rows, true), "point,time,name,total", "a,2024-05-06T10:00:00Z,eu,20", "b,,eu,80")
}

func TestATrendWarnsOfTheFunctionsThatItLeavesOut(t *testing.T) {
	got := TrendWarnings(model.Trend{Notes: []string{"a note"}, More: 1500})
	wantText(t, strings.Join(got, "\n"), "a note\nthe series is so long that its 1,500 smallest functions are left out")
}
