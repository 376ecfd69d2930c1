package describe

import (
	"testing"
	"time"

	"proflens/model"
)

// twoLanes has its highest bar in the first step, and its largest sum in the second.
var twoLanes = model.Timeline{Header: single, Start: time.Second, Step: 500 * time.Millisecond, Buckets: 3, Lanes: []model.LaneTotals{
	{Name: "main", Total: 130, Totals: []int64{80, 49, 1}},
	{Name: "io", Total: 70, Totals: []int64{0, 40, 30}},
}}

func TestAllLanesShareOneScale(t *testing.T) {
	// A bar has eight levels of 10 ms, and is rounded up.
	wantTable(t, Tabulate(Timeline(twoLanes), twoLanes.Lanes, 0), `
		Total   | Total % | Over time | Lane
		130 ms  | 65.0%   | █▅▁       | main
		70.0 ms | 35.0%   | ·▄▃       | io`)
}

func TestTheLegendGivesTheFlagForTheBusiestStep(t *testing.T) {
	wantText(t, TimelineLegend(twoLanes), "From 1s to 2.5s in steps of 500ms; a full bar is 80.0 ms. The busiest step is --time 1.5s:2s.")
	wantText(t, TimelineLegend(model.Timeline{Buckets: 3}), "No sample that has a time passes the filters.")
	uneven := twoLanes
	uneven.Start, uneven.Step = 2017068352, 333333334
	wantText(t, TimelineLegend(uneven), "From 2.02s to 3.02s in steps of 333ms; a full bar is 80.0 ms. The busiest step is --time 2.350401686s:2.68373502s.")
}

func TestTheRecordsOfATimelineAreInNanoseconds(t *testing.T) {
	wantCSV(t, TimelineRecords(twoLanes, twoLanes.Lanes[1:]),
		"lane,from,to,total", "io,1000000000,1500000000,0", "io,1500000000,2000000000,40", "io,2000000000,2500000000,30")
}
