package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func sum(values []int64) (total int64) {
	for _, value := range values {
		total += value
	}
	return total
}

func TestABucketEqualsItsRangeAndLanesAddUp(t *testing.T) {
	ctx := t.Context()
	for seed := range uint64(20) {
		ticks := randomTicks(seed, seed%4 < 2)
		a, q := analyzed(t, asPprof(ticks, "time")), filtered(model.Ignore, "f3")
		if seed%5 > 0 {
			q.Time = randomRange(rand.New(rand.NewPCG(seed, 4)), ticks)
		}
		timeline := must(a.Timeline(ctx, q, model.TimelineOptions{Buckets: int(seed % 8)}))
		var total int64
		for _, lane := range timeline.Lanes {
			total += lane.Total
			wantSame(t, "the sum of "+lane.Name, sum(lane.Totals), lane.Total)
			for i, got := range lane.Totals {
				one := q.With(model.Filter{Kind: model.TagFocus, Match: model.MatchExact, Key: model.PoolKey, Text: lane.Name})
				one.Time.From = timeline.Start + time.Duration(i)*timeline.Step
				one.Time.To = one.Time.From + timeline.Step
				if q.Time.To != 0 {
					one.Time.To = min(one.Time.To, q.Time.To)
				}
				if one.Time.To > one.Time.From {
					wantSame(t, fmt.Sprint("seed ", seed, one.Args()), got, must(a.Header(ctx, one)).Kept)
				}
			}
		}
		wantSame(t, "the sum of the lanes", total, must(a.Header(ctx, q)).Kept)

		strip := must(a.Activity(ctx, q, 33, model.Search{Text: "f1", Exact: true}))
		q.Time = model.TimeRange{}
		want := []int64{must(a.Header(ctx, q)).Kept, must(a.Details(ctx, q, "f1")).Cum}
		wantSame(t, "the strip and its share of f1", []int64{sum(strip.Totals), sum(strip.Matched)}, want)
	}
}

func TestDrawnLanesEqualTheExactBuckets(t *testing.T) {
	ctx := t.Context()
	for seed := range uint64(24) {
		ticks, random := randomTicks(seed, seed%4 < 2), rand.New(rand.NewPCG(seed, 5))
		if seed%4 == 1 {
			for i := range ticks {
				ticks[i].weight = max(int64(ticks[i].lasts), 1)
			}
		}
		// Where a weight is not its duration, each event under way at an edge may round the other way.
		slack := map[bool]int64{true: 40}[seed%4 == 0]
		a, q := analyzed(t, asPprof(ticks, "time")), filtered(model.Ignore, "f3")
		lanes := must(a.Lanes(ctx, q, ""))
		for _, lane := range lanes.List() {
			w := model.LaneWindow{Lanes: []model.LaneID{lane.ID}, To: lanes.Span(), Pixels: 300, Search: model.Search{Text: "F1"}}
			wantSame(t, "all of "+lane.Name, sum(must(lanes.Draw(ctx, w))[0].Totals), lane.Total)

			w.From, w.Pixels = randomRange(random, ticks).From, 1+random.IntN(200)
			w.To = w.From + time.Duration(w.Pixels*(1+random.IntN(1_000_000)))
			row, exact := must(lanes.Draw(ctx, w))[0], q.With(lane.Filters...)
			exact.Time = model.TimeRange{From: w.From, To: w.To}
			for i, q := range []model.Query{exact, exact.With(model.Filter{Kind: model.Focus, Text: "f1"})} {
				want := make([]int64, w.Pixels)
				for _, l := range must(a.Timeline(ctx, q, model.TimelineOptions{Buckets: w.Pixels})).Lanes {
					want = l.Totals
				}
				got := [][]int64{row.Totals, row.Matched}[i]
				if !slices.EqualFunc(got, want, func(a, b int64) bool { return max(a-b, b-a) <= slack }) {
					t.Fatalf("seed %d, %v:\n%v, want\n%v", seed, q.Args(), got, want)
				}
			}
			if row.Events != nil && slack == 0 {
				wantSame(t, fmt.Sprint("the single events of seed ", seed), len(row.Events), must(a.Header(ctx, exact)).Samples)
			}
		}
	}
}

func laneText(lanes model.Lanes) (text []string) {
	for _, lane := range lanes.List() {
		text = append(text, fmt.Sprint(strings.Repeat(">", lane.Depth), lane.Name, " ", lane.Total))
	}
	return text
}

func TestPoolsOpenIntoGroupsAndThreads(t *testing.T) {
	a := analyzed(t, fixtures.Stacks(`
		a 1 time=0:ms thread=pool-1-thread-1
		a 2 time=1:ms thread=pool-1-thread-2
		a 4 time=2:ms thread=pool-2-thread-1 user=ann
		a 8 time=3:ms thread=server tid=11
		a 9 time=4:ms thread=server tid=12
		a 5 time=5:ms thread=main
		a 3 time=6:ms`))
	wantSame(t, "by pool", laneText(must(a.Lanes(t.Context(), model.Query{}, ""))), []string{
		"server 17", ">server (12) 9", ">server (11) 8",
		"pool-%d-thread-%d 7", ">pool-2-thread-%d 4", ">>pool-2-thread-1 4", ">pool-1-thread-%d 3", ">>pool-1-thread-2 2", ">>pool-1-thread-1 1",
		"main 5", "(untagged) 3",
	})
	wantSame(t, "by user", laneText(must(a.Lanes(t.Context(), model.Query{}, "user"))), []string{"(untagged) 28", "ann 4"})
	if _, err := a.Lanes(t.Context(), model.Query{}, "usr"); err == nil || !strings.Contains(err.Error(), "user") {
		t.Errorf("an unknown tag gives %v", err)
	}
}

func TestTheFlameChartAndTheStackAtATime(t *testing.T) {
	lanes := must(analyzed(t, fixtures.Stacks(`
		main;a;x  1  time=0:ms
		main;a    1  time=10:ms
		main;b+in 1  time=20:ms
		main;a    1  time=30:ms
		main;a    6  time=80:ms time_span=20:ms`)).Lanes(t.Context(), model.Query{}, ""))
	chart := must(lanes.Chart(t.Context(), 0))
	flame := must(chart.Layout(t.Context(), model.Viewport{To: 1, Pixels: 100}))
	wantSame(t, "the chart", boxText(flame), "main@0-40 main@80-100 a@0-20 b@20-30 a@30-40 a@80-100 x@0-10 +in@20-30")
	var costs []string
	for _, b := range flame.Boxes {
		costs = append(costs, fmt.Sprint(chart.Node(b.Parent).Name, ":", b.Flat, "/", b.Cum))
	}
	wantSame(t, "its parents and costs", strings.Join(costs, " "), "(all):0/10 (all):0/4 (all):0/6 main:1/2 main:0/1 main:1/1 main:6/6 a:1/1 b:1/1")
	wantSame(t, "a coarse part", boxText(must(chart.Layout(t.Context(), model.Viewport{To: 0.5, Pixels: 2}))), "main@0-40 a@0-20 b@20-30 x@0-10 +in@20-30")

	for at, want := range map[int]string{2: "main a x", 19: "main b in", 33: "main a", 50: "", 95: "main a", 120: ""} {
		var names []string
		for _, frame := range must(lanes.At(t.Context(), model.Probe{Time: time.Duration(at) * time.Millisecond, Reach: 3 * time.Millisecond})).Stack {
			names = append(names, frame.Name)
		}
		wantSame(t, fmt.Sprint("the stack at ", at, " ms"), strings.Join(names, " "), want)
	}
}

func TestAFrameStaysInlinedWhenItsCallerIsTakenAway(t *testing.T) {
	a := analyzed(t, fixtures.Stacks("main;runtime.outer+mid+leaf 1"))
	boxes := func(q model.Query, options model.TreeOptions) string {
		flame := must(must(a.Tree(t.Context(), q, options)).Layout(t.Context(), model.Viewport{To: 1, Pixels: 10}))
		return strings.ReplaceAll(boxText(flame), "@0-100", "")
	}
	for want, queries := range map[string][]model.Query{
		"main +mid +leaf":          {filtered(model.Hide, "outer"), filtered(model.Show, "main|mid|leaf"), {HideRuntime: true}},
		"+mid +leaf":               {filtered(model.ShowFrom, "mid")},
		"main runtime.outer +leaf": {filtered(model.Hide, "mid")},
		"main runtime.outer":       {{NoInlines: true}},
	} {
		for _, q := range queries {
			wantSame(t, fmt.Sprint(q.Args()), boxes(q, model.TreeOptions{}), want)
		}
	}
}

func TestAnalysesOfOneRecordingShareItsLanes(t *testing.T) {
	p := loaded(t, asPprof(randomTicks(1, true), "time"))
	lanesOf := func(q model.Query, by string) model.Lanes { return must(engine.Analyze(p).Lanes(t.Context(), q, by)) }
	first := lanesOf(model.Query{}, "")
	if lanesOf(model.Query{Time: model.TimeRange{From: time.Millisecond}}, "") != first {
		t.Error("another range prepares the lanes again")
	}
	narrowed := lanesOf(filtered(model.Ignore, "f3"), "")
	if narrowed.Header().Kept >= first.Header().Kept || lanesOf(filtered(model.Ignore, "f3"), "thread") == narrowed {
		t.Error("lanes are shared with another filter or tag")
	}
}

func TestAProgramsOwnStatusTagLeavesTheLanesOnTheDefaultSampleType(t *testing.T) {
	for status, want := range map[string]string{"sync": model.WallType, "200": "cpu"} {
		p := fixtures.Stacks("main 1 time=0:ms thread=main status=" + status)
		p.SampleType, p.DefaultSampleType = []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}, {Type: model.WallType, Unit: "nanoseconds"}}, "cpu"
		p.Sample[0].Value = []int64{1, 9}
		if got := must(analyzed(t, p).Lanes(t.Context(), model.Query{}, "")).Header().Type.Name; got != want {
			t.Errorf("with status=%s the lanes show %s, want %s", status, got, want)
		}
	}
}
