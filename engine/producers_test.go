package engine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

func openShared(t *testing.T, name string) *engine.Profile {
	t.Helper()
	return must(engine.Open(t.Context(), testinput.Path(t, name), engine.Options{}))
}

func TestMoreWaitingAndMovedLinesAreNoChange(t *testing.T) {
	for _, pair := range []string{"v8-idle-*.cpuprofile", "v8-anon-*.cpuprofile", "pyspy-lines-*.folded"} {
		side := func(name string) *engine.Profile { return openShared(t, "faults/"+strings.Replace(pair, "*", name, 1)) }
		comparison := must(engine.Compare(t.Context(), []*engine.Profile{side("old")}, []*engine.Profile{side("new")}))
		if v := must(comparison.Diff(t.Context(), model.Query{})).Verdict; v.Outcome != model.NoChange || len(v.Findings) > 0 {
			t.Errorf("%s: %s", pair, v.Sentence)
		}
	}
}

func TestRecordingsOfEveryFormatHaveTimesAndThreadpools(t *testing.T) {
	for _, folder := range []string{"chrome", "firefox", "otlp", "jfr", "perf-data"} {
		for _, path := range testinput.Glob(t, "corpus/"+folder+"/*") {
			if slices.Contains([]string{".folded", ".otlp"}, filepath.Ext(path)) {
				continue // another tool's result, and an older layout
			}
			a := engine.Analyze(must(engine.Open(t.Context(), path, engine.Options{})))
			whole, timed := must(a.Top(t.Context(), model.Query{})), must(a.Top(t.Context(), model.Query{Time: model.TimeRange{To: 1 << 60}}))
			if pools := must(a.Pools(t.Context(), model.Query{})); whole.Total == 0 || timed.Total != whole.Total || len(pools.Pools) == 0 {
				t.Errorf("%s: a total of %d, of which %d has a time, in %d pools", path, whole.Total, timed.Total, len(pools.Pools))
			}
		}
	}
}

// Spans and waits weigh their own duration, which the table and the cache store once.
func TestARangeOfSpansIsTheSameFromTheCache(t *testing.T) {
	path := saved(t, []byte(`[{"ph":"X","name":"a","ts":0,"dur":10},{"ph":"X","name":"b","ts":2,"dur":3},{"ph":"X","name":"b","ts":6,"dur":2},
		{"ph":"b","name":"c","ts":1,"id":1},{"ph":"e","name":"c","ts":9,"id":1}]`+strings.Repeat(" ", 9<<20))) // large enough to be cached
	options := engine.Options{CacheDir: filepath.Join(t.TempDir(), "cache")}
	t.Cleanup(runtime.GC)
	for _, cached := range []bool{false, true} {
		p := must(engine.Open(t.Context(), path, options))
		wantSame(t, "from the cache", p.Info().FromCache, cached)
		q := model.Query{Time: model.TimeRange{From: 3000, To: 7000}}
		wantFigures(t, must(engine.Analyze(p).Top(t.Context(), q)), figure{"b", 3000, 3000}, figure{"a", 1000, 4000})
		q.SampleType = "async_time"
		wantFigures(t, must(engine.Analyze(p).Top(t.Context(), q)), figure{"c", 4000, 4000})
		must(0, p.Bake(t.Context()))
	}
}

func TestWaitsAndSpansGetAVerdict(t *testing.T) {
	// Twenty functions take turns, and f0 takes so many times as long. One span of "stall" is too few to judge.
	trace := func(seed uint64, slowdown, stall float64) []*engine.Profile {
		random := rand.New(rand.NewPCG(seed, 0))
		text, now := fmt.Appendf(nil, `[{"ph":"X","name":"stall","tid":2,"ts":0,"dur":%f}`, stall), 0.0
		for i := range 20_000 {
			duration := 1 + 10*random.Float64()
			if i%20 == 0 {
				duration *= slowdown
			}
			text, now = fmt.Appendf(text, `,{"ph":"X","name":"f%d","ts":%f,"dur":%f}`, i%20, now, duration), now+duration+1
		}
		return []*engine.Profile{must(engine.Read(t.Context(), "trace", bytes.NewReader(text), engine.Options{}))}
	}
	base := trace(1, 1, 1000)
	for _, q := range []model.Query{{}, {Time: model.TimeRange{To: 100e6}}} {
		findings := func(changed []*engine.Profile) (names []string) {
			v := must(must(engine.Compare(t.Context(), base, changed)).Diff(t.Context(), q)).Verdict
			if v.Outcome == model.NotTested {
				t.Error(v.Sentence)
			}
			for _, f := range v.Findings {
				names = append(names, f.Name)
			}
			return names
		}
		wantSame(t, "one long span", findings(trace(2, 1, 4000)), []string(nil))
		wantSame(t, "a slower function", findings(trace(3, 2, 1000)), []string{"f0"})
	}
}
