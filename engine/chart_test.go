package engine_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"proflens/model"
)

func TestEveryWayToABoxOfAChartGivesTheSameBox(t *testing.T) {
	ctx := t.Context()
	for seed := range uint64(12) {
		a := analyzed(t, asPprof(randomTicks(seed, seed%2 == 0), "time"))
		lanes := must(a.Lanes(ctx, model.Query{}, ""))
		lane := lanes.List()[int(seed)%len(lanes.List())]
		chart := must(lanes.Chart(ctx, lane.ID))
		for _, box := range must(chart.Layout(ctx, model.Viewport{From: 0.2, To: 0.9, Pixels: 1 << seed})).Boxes[1:] {
			what := fmt.Sprint("seed ", seed, ": box ", box.ID)
			path, siblings := chart.Path(box.ID), must(chart.Children(ctx, box.Parent))
			wantSame(t, what, chart.Node(box.ID), box)
			wantSame(t, what+" in its path", path[box.Depth], box)
			wantSame(t, what+" among its siblings", slices.ContainsFunc(siblings, func(n model.Node) bool { return reflect.DeepEqual(n, box) }), true)
			cum := path[box.Depth-1].Flat
			for _, sibling := range siblings {
				cum += sibling.Cum
			}
			wantSame(t, what+" and its siblings", cum, path[box.Depth-1].Cum)
		}

		found := must(chart.Search(ctx, model.Search{Text: "f1", Exact: true}))
		var sum int64
		for _, place := range found.Places {
			sum += must(chart.Reveal(ctx, place)).Cum
		}
		want := must(a.Details(ctx, model.Query{Filters: lane.Filters}, "f1")).Cum
		wantSame(t, "the matches and their places", []int64{found.Total, sum}, []int64{want, want})
	}
}
