package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func TestEachPointOfATrendIsThatProfilesOwnTable(t *testing.T) {
	ctx := t.Context()
	queries := []model.Query{{}, {Granularity: model.Lines}, {Filters: []model.Filter{{Kind: model.Focus, Text: "ledger"}}}, {TagRoots: []string{model.PoolKey}}}
	var profiles []*engine.Profile
	for run := range uint64(4) {
		profiles = append(profiles, loaded(t, fixtures.Generate(fixtures.Shape{Samples: 300, Functions: 100, Run: run, Regress: run > 1})))
	}
	series := must(engine.NewSeries(profiles))
	for _, q := range queries {
		for _, by := range []string{"", model.PoolKey} {
			trend := must(series.Trend(ctx, q, model.TrendOptions{By: by, Layers: 2}))
			for point, p := range series.Profiles(0, len(profiles)) {
				top := must(engine.Analyze(p).Top(ctx, q))
				want := map[string][2]int64{}
				for _, row := range top.Rows {
					want[row.Name] = [2]int64{row.Flat, row.Cum}
				}
				for _, row := range trend.Rows {
					if got := [2]int64{row.Flat[point], row.Cum[point]}; got != want[row.Name] {
						t.Fatalf("%v: %s has %v at %d, want %v", q.Args(), row.Name, got, point, want[row.Name])
					}
					delete(want, row.Name)
				}
				var stacked int64
				for _, layer := range trend.Layers {
					stacked += layer.Values[point]
				}
				if got := trend.Points[point]; len(want) > 0 || got.Total != top.Total || got.Kept != top.Kept || stacked != top.Kept {
					t.Errorf("%v by %q: point %d has %+v and layers of %d, lacks %d rows, and want %+v", q.Args(), by, point, got.Totals, stacked, len(want), top.Totals)
				}
			}
		}
	}
}

func TestASeriesIsOrderedByTimeAndCanGrow(t *testing.T) {
	at := func(second int64, stacks string) *engine.Profile {
		p := fixtures.Stacks(stacks)
		p.TimeNanos = second * 1e9
		return loaded(t, p)
	}
	totals := func(s *engine.Series) (all []int64) {
		for _, p := range must(s.Trend(t.Context(), model.Query{}, model.TrendOptions{})).Points {
			all = append(all, p.Total)
		}
		return all
	}
	first := must(engine.NewSeries([]*engine.Profile{at(2, "a 20"), at(1, "a 10")}))
	grown := must(first.WithGap(time.Unix(3, 0), "refused").With(at(4, "b 40")))
	for _, c := range []struct {
		series *engine.Series
		want   []int64
	}{
		{first, []int64{10, 20}}, {grown, []int64{10, 20, 0, 40}},
		{must(engine.NewSeries(nil)), nil}, {must(engine.NewSeries(nil)).WithGap(time.Unix(1, 0), "refused"), []int64{0}},
	} {
		if got := totals(c.series); !slices.Equal(got, c.want) {
			t.Errorf("the totals are %v, want %v", got, c.want)
		}
	}
	other := fixtures.Stacks("a 1")
	other.SampleType[0] = &profile.ValueType{Type: "goroutine", Unit: "count"}
	if _, err := grown.With(loaded(t, other)); err == nil {
		t.Error("a series took a profile of another kind")
	}
}
