package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// everyFigure returns reports that between them read every part of a profile.
func everyFigure(ctx context.Context, a *engine.Analysis) (all []any) {
	for _, q := range []model.Query{{}, {SampleType: "0", Granularity: model.Lines, TagRoots: []string{"thread"}}} {
		top := must(a.Top(ctx, q))
		var folded strings.Builder
		must(0, a.WriteFolded(ctx, &folded, q))
		all = append(all, top.Totals, figures(top), folded.String())
	}
	for _, tag := range must(a.Tags(ctx, model.Query{})).Tags {
		if len(tag.Rows) > 0 {
			all = append(all, tag)
		}
	}
	return all
}

// randomRuns gives profiles with other units, rules, mappings or times, by the seed.
func randomRuns(t *testing.T, seed uint64) (runs []*engine.Profile) {
	for i := range 2 + seed%4 {
		p := fixtures.Random(10*seed + i%3)
		switch seed % 3 {
		case 1:
			p.SampleType[1].Unit = []string{"microseconds", "nanoseconds"}[i%2]
			p.Mapping[0].BuildID = fmt.Sprint(i % 2)
		case 2:
			p = asPprof(randomTicks(10*seed+i, i == 1), "time")
		}
		runs = append(runs, must(engine.Read(t.Context(), fmt.Sprint("run", i), bytes.NewReader(fixtures.Bytes(p)), engine.Options{})))
	}
	return runs
}

func TestMembersOfACollectionAnswerAsTheirProfilesDo(t *testing.T) {
	ctx := t.Context()
	for seed := range uint64(45) {
		random, runs := rand.New(rand.NewPCG(seed, 15)), randomRuns(t, seed)
		var c engine.Collection
		var members []*engine.Profile
		for i, run := range runs {
			members = append(members, must(c.Add(ctx, run)))
			if random.IntN(2) == 0 { // the collection is read between additions
				earlier := random.IntN(i + 1)
				wantSame(t, fmt.Sprint("seed ", seed, ", run ", earlier), everyFigure(ctx, engine.Analyze(members[earlier])), everyFigure(ctx, engine.Analyze(runs[earlier])))
			}
		}
		mixed := slices.Concat(members[:1], runs[1:])
		for name, pair := range map[string][2][]*engine.Profile{
			"all": {members, runs}, "the last two": {members[len(runs)-2:], runs[len(runs)-2:]}, "mixed": {mixed, runs},
		} {
			what, options := fmt.Sprint("seed ", seed, ", ", name), engine.MergeOptions{SourceTag: random.IntN(3) == 0}
			got, want := must(engine.Merge(ctx, pair[0], options)), must(engine.Merge(ctx, pair[1], options))
			wantSame(t, what, everyFigure(ctx, engine.Analyze(got)), everyFigure(ctx, engine.Analyze(want)))
			wantSame(t, what+", saved", everyFigure(ctx, engine.Analyze(reopened(t, engine.Analyze(got), model.Query{}))), everyFigure(ctx, engine.Analyze(want)))
			facts := func(i model.Info) []any {
				return []any{i.Name, i.SampleTypes, i.Mappings, i.Duration, i.Period, i.Samples, i.Times, i.Warnings}
			}
			wantSame(t, what+", info", facts(got.Info()), facts(want.Info()))
		}
	}
}

func TestAVerdictOnMembersIsThatOnTheirRuns(t *testing.T) {
	ctx := t.Context()
	var runs, members [2][]*engine.Profile
	for side := range runs {
		var c engine.Collection
		for run := range uint64(3) {
			p := loaded(t, fixtures.Generate(fixtures.Shape{Samples: 3000, Functions: 300, Seed: 1, Run: 3*uint64(side) + run, Regress: side == 1}))
			runs[side], members[side] = append(runs[side], p), append(members[side], must(c.Add(ctx, p)))
		}
	}
	diff := func(sides [2][]*engine.Profile) model.Diff {
		return must(must(engine.Compare(ctx, sides[0], sides[1])).Diff(ctx, model.Query{}))
	}
	wantSame(t, "the diff", diff(members), diff(runs))
}

func TestOnePointHasOnlyItsOwnFunctions(t *testing.T) {
	var c engine.Collection
	first := must(c.Add(t.Context(), loaded(t, fixtures.Stacks("main;old 3"))))
	must(c.Add(t.Context(), loaded(t, fixtures.Stacks("main;later 5"))))
	point := must(engine.Merge(t.Context(), []*engine.Profile{first}, engine.MergeOptions{SourceTag: true}))
	if info := point.Info(); info.Name != "test" || info.Functions != 2 || len(info.TagKeys) > 0 {
		t.Errorf("the point is %+v", info)
	}
	wantFigures(t, must(engine.Analyze(point).Top(t.Context(), model.Query{})), figure{"old", 3, 3}, figure{"main", 0, 3})
}

func TestMembersThatOverflowAreRefused(t *testing.T) {
	var c engine.Collection
	p := loaded(t, fixtures.Stacks(fmt.Sprint("main ", math.MaxInt64/2+1)))
	_, err := engine.Merge(t.Context(), []*engine.Profile{must(c.Add(t.Context(), p)), must(c.Add(t.Context(), p))}, engine.MergeOptions{})
	if err == nil || !strings.Contains(err.Error(), "64-bit") {
		t.Errorf("the error is %v", err)
	}
}

func TestAMemberTakesAFewBytesForEachRecord(t *testing.T) {
	const copies, records = 100, 2000
	data := fixtures.Bytes(fixtures.Generate(fixtures.Shape{Samples: records, Functions: 300, Seed: 1}))
	var c engine.Collection
	var members []*engine.Profile
	heapAfter := func(more int) int64 {
		for range more {
			members = append(members, must(c.Add(t.Context(), must(engine.Read(t.Context(), "copy", bytes.NewReader(data), engine.Options{})))))
		}
		for _, m := range members {
			must(engine.Analyze(m).Header(t.Context(), model.Query{}))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	one := heapAfter(1)
	if each := (heapAfter(copies) - one) / copies / records; each > 10 {
		t.Errorf("a record takes %d bytes", each)
	}
	runtime.KeepAlive(members)
}
