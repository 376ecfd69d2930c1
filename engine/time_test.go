package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// A tick is one sample of a random recording.
type tick struct {
	at, lasts     time.Duration
	thread, stack string
	weight        int64
}

// randomTicks starts at 0. Some seeds give ticks out of order, and some give equal weights.
func randomTicks(seed uint64, lasting bool) []tick {
	random := rand.New(rand.NewPCG(seed, 14))
	threads := []string{"ui", "io-1", "io-2", "pool-1-thread-1", "pool-1-thread-2", "pool-2-thread-1"}
	ticks := make([]tick, 50+random.IntN(400))
	var at time.Duration
	for i := range ticks {
		stack := "main"
		for range random.IntN(4) {
			stack += fmt.Sprint(";f", random.IntN(4))
		}
		ticks[i] = tick{at: at, thread: threads[random.IntN(len(threads))], stack: stack, weight: 1000}
		if seed%2 == 0 {
			ticks[i].weight = 1 + random.Int64N(5000)
		}
		if lasting && random.IntN(4) > 0 {
			ticks[i].lasts = time.Duration(1+random.IntN(30_000)) * time.Microsecond
		}
		at += time.Duration(random.IntN(3)*random.IntN(2000)) * time.Microsecond
	}
	if seed%3 == 0 {
		random.Shuffle(len(ticks), reflect.Swapper(ticks))
	}
	return ticks
}

func randomRange(random *rand.Rand, ticks []tick) model.TimeRange {
	a, b := ticks[random.IntN(len(ticks))].at, ticks[random.IntN(len(ticks))].at
	return model.TimeRange{From: min(a, b), To: max(a, b) + time.Duration(1+random.IntN(2)*777)}
}

func asPerfScript(t testing.TB, ticks []tick) *engine.Profile {
	var text strings.Builder
	for _, k := range ticks {
		fmt.Fprintf(&text, "%s 7 %.6f: %d cycles:\n", k.thread, 5000+k.at.Seconds(), k.weight)
		for _, name := range slices.Backward(strings.Split(k.stack, ";")) {
			fmt.Fprintf(&text, "\t1 %s (/bin/app)\n", name)
		}
		text.WriteString("\n")
	}
	return must(engine.Read(t.Context(), "perf", strings.NewReader(text.String()), engine.Options{}))
}

// asPprof has the times in a label with the given key.
func asPprof(ticks []tick, key string) *profile.Profile {
	var text strings.Builder
	for _, k := range ticks {
		fmt.Fprintf(&text, "%s %d thread=%s %s=%d:nanoseconds", k.stack, k.weight, k.thread, key, k.at)
		if k.lasts > 0 {
			fmt.Fprintf(&text, " time_span=%d:nanoseconds", k.lasts)
		}
		text.WriteString("\n")
	}
	return fixtures.Stacks(text.String())
}

func reopened(t testing.TB, a *engine.Analysis, q model.Query) *engine.Profile {
	var file bytes.Buffer
	must(0, a.WritePprof(t.Context(), &file, q))
	return must(engine.Read(t.Context(), "saved", &file, engine.Options{}))
}

func wantSame(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n%+v, want\n%+v", what, got, want)
	}
}

func TestARangeEqualsImportingOnlyItsLines(t *testing.T) {
	ctx := t.Context()
	reports := func(a *engine.Analysis, q model.Query) []any {
		var folded strings.Builder
		must(0, a.WriteFolded(ctx, &folded, q))
		tree := must(a.Tree(ctx, q, model.TreeOptions{}))
		return []any{
			must(a.Top(ctx, q)), must(a.Tags(ctx, q)), must(a.Pools(ctx, q)), must(a.Details(ctx, q, "main")).Cost,
			folded.String(), must(tree.Layout(ctx, model.Viewport{To: 1, Pixels: 1000})),
		}
	}
	for seed := range uint64(30) {
		ticks := randomTicks(seed, false)
		r := randomRange(rand.New(rand.NewPCG(seed, 1)), ticks)
		inside := slices.DeleteFunc(slices.Clone(ticks), func(k tick) bool { return k.at < r.From || k.at >= r.To })
		whole, only := asPerfScript(t, ticks), engine.Analyze(asPerfScript(t, inside))
		for _, q := range []model.Query{{}, {SampleType: "samples", TagRoots: []string{"thread"}}, filtered(model.Focus, "main")} {
			what, want := fmt.Sprint("seed ", seed, q.Args()), reports(only, q)
			wantSame(t, what+" as a profile", reports(engine.Analyze(must(whole.During(ctx, r))), q), want)
			wantSame(t, what+" saved", reports(engine.Analyze(reopened(t, engine.Analyze(whole), model.Query{Time: r})), q), want)
			q.Time = r
			wantSame(t, what, reports(engine.Analyze(whole), q), want)
		}
	}
}

func TestTheRestEqualsImportingOnlyItsLines(t *testing.T) {
	ctx := t.Context()
	for seed := range uint64(30) {
		ticks := randomTicks(seed, false)
		r := randomRange(rand.New(rand.NewPCG(seed, 3)), ticks)
		r.From, r.To = r.From+1, r.To+1 // the first sample stays
		outside := slices.DeleteFunc(slices.Clone(ticks), func(k tick) bool { return k.at >= r.From && k.at < r.To })
		rest, only := must(asPerfScript(t, ticks).Outside(ctx, r)), asPerfScript(t, outside)
		reports := func(p *engine.Profile) (all []any) {
			a := engine.Analyze(p)
			for _, q := range []model.Query{{}, {Time: model.TimeRange{From: r.From / 2, To: r.To + r.To/2}}, filtered(model.TagFocus, "time=20ms:")} {
				top := must(a.Top(ctx, q))
				all = append(all, top.Totals, top.Rows, must(a.TagsWithTime(ctx, q)).Tags, must(a.Pools(ctx, q)).Pools)
			}
			lanes := must(a.Timeline(ctx, model.Query{Time: model.TimeRange{To: time.Second}}, model.TimelineOptions{Buckets: 50})).Lanes
			return append(all, lanes, p.Info().Samples, p.Info().Times.Events)
		}
		wantSame(t, fmt.Sprint("seed ", seed), reports(rest), reports(only))
		wantSame(t, fmt.Sprint("seed ", seed, " saved"), reports(reopened(t, engine.Analyze(rest), model.Query{})), reports(only))
	}
}

func TestAdjoiningRangesAddUp(t *testing.T) {
	cums := func(sums map[string]int64, p *engine.Profile, r model.TimeRange) map[string]int64 {
		for _, row := range must(engine.Analyze(p).Top(t.Context(), model.Query{Time: r})).Rows {
			sums[row.Name] += row.Cum
		}
		return sums
	}
	for seed := range uint64(30) {
		ticks := randomTicks(seed, true)
		p, r := loaded(t, asPprof(ticks, "time")), randomRange(rand.New(rand.NewPCG(seed, 2)), ticks)
		r.From, r.To = r.From+1, r.To+1
		want, parts, sides := cums(map[string]int64{}, p, model.TimeRange{}), map[string]int64{}, map[string]int64{}
		for _, part := range []model.TimeRange{{To: r.From}, r, {From: r.To}} {
			cums(parts, p, part)
		}
		wantSame(t, fmt.Sprint("seed ", seed), parts, want)
		during, rest := must(p.During(t.Context(), r)), must(p.Outside(t.Context(), r))
		cums(sides, during, model.TimeRange{})
		cums(sides, rest, model.TimeRange{To: time.Hour}) // by its events, not its sums
		wantSame(t, fmt.Sprint("a range and the rest of seed ", seed), sides, want)
		wantSame(t, "their durations", during.Info().Duration+rest.Info().Duration, p.Info().Times.Span)
	}
}

func TestARangeTakesItsShareOfAnEventThatLasts(t *testing.T) {
	p := fixtures.Stacks(`
		wait   1000  time=0:ms   time_span=100:ms
		once      1  time=0:ms   time_span=100:ms
		tick      7  time=30:ms
		never     5`)
	top := topOf(t, p, model.Query{Time: model.TimeRange{From: 25 * time.Millisecond, To: 50 * time.Millisecond}})
	wantFigures(t, top, figure{"wait", 250, 250}, figure{"tick", 7, 7})
	wantSame(t, "the total", top.Total, int64(257))
	wantFigures(t, topOf(t, p, model.Query{Time: model.TimeRange{To: time.Millisecond}}), figure{"wait", 10, 10}, figure{"once", 1, 1})
}

func TestTheTimeTagWorksLikeAnyOther(t *testing.T) {
	reports := func(p *engine.Profile, key string, r model.TimeRange) (all []string) {
		tag := func(kind model.FilterKind, match model.Match, text string) model.Query {
			return model.Query{Filters: []model.Filter{{Kind: kind, Match: match, Key: key, Text: text, Min: int64(r.From), Max: int64(r.To)}}}
		}
		between := fmt.Sprintf("%dus:%dus", r.From.Microseconds(), r.To.Microseconds())
		for _, q := range []model.Query{
			{}, {TagRoots: []string{key}}, {TagLeaves: []string{"thread", key}},
			tag(model.TagFocus, model.MatchPattern, key+"="+between), tag(model.TagIgnore, model.MatchPattern, between),
			tag(model.TagFocus, model.MatchRange, ""), tag(model.TagFocus, model.MatchExact, fmt.Sprint(int64(r.From))),
			tag(model.TagFocus, model.MatchUntagged, ""), tag(model.TagIgnore, model.MatchUntagged, ""),
			tag(model.TagFocus, model.MatchPattern, key+"=9hr:"), tag(model.TagFocus, model.MatchPattern, key+"=^1"),
			tag(model.TagIgnore, model.MatchRange, "").With(model.Filter{Kind: model.TagFocus, Text: "thread=pool"}),
		} {
			a := engine.Analyze(p)
			top, exported := must(a.Top(t.Context(), q)), engine.Analyze(reopened(t, a, q))
			text := fmt.Sprint(figures(top), top.Total, top.Kept, len(top.Notes), must(a.TagsWithTime(t.Context(), q)).Tags)
			text += fmt.Sprint(must(exported.TagsWithTime(t.Context(), model.Query{})).Tags)
			all = append(all, strings.ReplaceAll(text, key, "KEY"))
		}
		return all
	}
	for seed := range uint64(8) {
		ticks := randomTicks(seed, false)
		r := randomRange(rand.New(rand.NewPCG(seed, 3)), ticks)
		load := func(key string) *engine.Profile {
			p := asPprof(ticks, key)
			p.Sample[1].NumLabel = nil
			return loaded(t, p)
		}
		timed, plain := load("time"), load("timf")
		wantSame(t, "the events", []int{timed.Info().Times.Events, plain.Info().Times.Events}, []int{len(ticks) - 1, 0})
		want := reports(plain, "timf", r)
		for i, got := range reports(timed, "time", r) {
			wantSame(t, fmt.Sprint("seed ", seed, ", query ", i), got, want[i])
		}
	}
}

func TestTimesSurviveSavingMergingAndTheCache(t *testing.T) {
	ctx := t.Context()
	timeline := func(p *engine.Profile) []model.LaneTotals {
		return must(engine.Analyze(p).Timeline(ctx, model.Query{}, model.TimelineOptions{By: "thread", Buckets: 997})).Lanes
	}
	imported := asPerfScript(t, randomTicks(6, false))
	wantSame(t, "saved", timeline(reopened(t, engine.Analyze(imported), model.Query{})), timeline(imported))

	ticks := randomTicks(6, true)
	whole := asPprof(ticks, "time")
	want := timeline(loaded(t, whole))
	halves := []*engine.Profile{loaded(t, asPprof(ticks[:30], "time")), loaded(t, asPprof(ticks[30:], "time"))}
	merged := must(engine.Merge(ctx, halves, engine.MergeOptions{}))
	wantSame(t, "merged", timeline(merged), want)
	wantSame(t, "merged and saved", timeline(reopened(t, engine.Analyze(merged), model.Query{})), want)

	whole.Comments = []string{strings.Repeat("x", 9<<20)} // large enough to be cached
	path, options := saved(t, fixtures.Bytes(whole)), engine.Options{CacheDir: filepath.Join(t.TempDir(), "cache")}
	t.Cleanup(runtime.GC)
	must(0, must(engine.Open(ctx, path, options)).Bake(ctx))
	cached := must(engine.Open(ctx, path, options))
	wantSame(t, "from the cache", []any{cached.Info().FromCache, timeline(cached)}, []any{true, want})
}

func TestWhichLabelsAreTimes(t *testing.T) {
	for labels, want := range map[[2]string]model.Times{
		{"time=5:ms", "time=9:ms"}: {Events: 2, Span: 4 * time.Millisecond, Key: "time"},
		{"end_timestamp_ns=1700000000000000001", "end_timestamp_ns=1700000000000000008"}: {Events: 2, Span: 7, Key: "end_timestamp_ns"},
		{"end_timestamp_ns=1700000000000000001", "end_timestamp_ns=0"}:                   {Events: 1, Key: "end_timestamp_ns"},
		{"time=5", "time=9"}:                 {},
		{"time=5:ms", "time=noon"}:           {},
		{"time=5:ms", "time=9:bytes"}:        {},
		{"time=5:ms", "time=1:ms time=2:ms"}: {},
		{"time=5:hr", "time=99999999:hr"}:    {},
	} {
		p := loaded(t, fixtures.Stacks("a 1 "+labels[0]+"\na 2 "+labels[1]))
		wantSame(t, fmt.Sprint(labels), p.Info().Times, want)
		_, err := engine.Analyze(p).Top(t.Context(), model.Query{Time: model.TimeRange{To: time.Second}})
		wantSame(t, fmt.Sprint("the error of a range on ", labels), errors.Is(err, engine.ErrQuery), want.Events == 0)
	}
}

func TestOppositeValuesAtDifferentTimesBothCountInTheTotal(t *testing.T) {
	top := topOf(t, fixtures.Stacks("a 5 time=0:ms\na -3 time=1:ms\na 1 time=2:ms"), model.Query{})
	wantSame(t, "the total and the flat", []int64{top.Total, top.Rows[0].Flat}, []int64{9, 3})
}

func TestAComparisonAndATreeTakeMemoryByStacksAndNotByEvents(t *testing.T) {
	ctx := t.Context()
	ticks := make([]tick, 100_000)
	for i := range ticks {
		ticks[i] = tick{at: time.Duration(i) * time.Millisecond, thread: "t", stack: []string{"main;a", "main;b"}[i%2], weight: 1}
	}
	p, half := asPerfScript(t, ticks), model.TimeRange{To: 50 * time.Second}
	a := must(engine.Compare(ctx, []*engine.Profile{must(p.Outside(ctx, half))}, []*engine.Profile{must(p.During(ctx, half))}))
	for name, report := range map[string]func(){
		"a verdict": func() { must(a.Diff(ctx, model.Query{})) },
		"a tree":    func() { must(engine.Analyze(p).Tree(ctx, model.Query{}, model.TreeOptions{})) },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		report()
		runtime.ReadMemStats(&after)
		if each := (after.TotalAlloc - before.TotalAlloc) / uint64(len(ticks)); each > 10 {
			t.Errorf("%s takes %d bytes for each event", name, each)
		}
	}
}
