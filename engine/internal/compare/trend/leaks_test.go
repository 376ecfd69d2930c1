package trend_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

func opened(t *testing.T, paths []string) *engine.Series {
	var profiles []*engine.Profile
	for _, path := range paths {
		profiles = append(profiles, must(engine.Open(t.Context(), path, engine.Options{})))
	}
	return must(engine.NewSeries(profiles))
}

func restarts(t model.Trend) string {
	var all []string
	for i, p := range t.Points {
		if p.Restart != "" {
			all = append(all, fmt.Sprint(i, " ", p.Restart))
		}
	}
	return strings.Join(all, ", ")
}

func TestARecordedLeakOfGoroutinesSurvivesARestart(t *testing.T) {
	got := trendOf(t, opened(t, testinput.Glob(t, "open-faults/compare/goroutines-restart/*")))
	if !strings.Contains(got.Sentence, "/session.audit grows by 150 a minute between restarts") {
		t.Error(got.Sentence)
	}
	if restarts(got) != "40 build" || !strings.Contains(got.Context, "a restart before 41.pb.gz") {
		t.Errorf("restarts at %s: %s", restarts(got), got.Context)
	}
}

func TestARecordedSlowLeakIsFoundAmongGarbage(t *testing.T) {
	paths := testinput.Glob(t, "open-faults/compare/heap-slow-leak/*")
	for _, sampleType := range []string{"inuse_space", "inuse_objects"} {
		for n := 3; n <= len(paths); n++ {
			got := must(opened(t, paths[:n]).Trend(t.Context(), model.Query{SampleType: sampleType}, model.TrendOptions{}))
			found := len(got.Findings) > 0 && got.Findings[0].Activity == ""
			if found && !strings.Contains(got.Sentence, "/session.remember grows") || !found && n >= 12 || restarts(got) != "" {
				t.Errorf("%s of the first %d: %s. %s", sampleType, n, got.Sentence, got.Context)
			}
		}
	}
}

// inProcesses gives each point the address space of its process. Process 0 shows none.
func inProcesses(kind func(*profile.Profile), processes []int) func(*profile.Profile) {
	return func(p *profile.Profile) {
		kind(p)
		if process := processes[p.TimeNanos/int64(time.Minute)-1]; process > 0 {
			start := 0x7f0000000000 + uint64(process)<<24
			p.Mapping = append(p.Mapping, &profile.Mapping{ID: uint64(len(p.Mapping) + 1), File: "[vdso]", Start: start, Limit: start + 0x2000})
		}
	}
}

func TestRestarts(t *testing.T) {
	type counts = []int
	unknown, one, two := make(counts, 12), slices.Repeat(counts{1}, 12), counts{1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2}
	sawtooth := counts{100, 200, 300, 400, 500, 600, 50, 150, 250, 350, 450, 550}
	for _, c := range []struct {
		name              string
		values, processes counts
		restarts, want    string
	}{
		{"a sawtooth", sawtooth, two, "6 addresses", "main.wait grows by 100 a minute between restarts: 50 → 550 in its longest run"},
		{"a sawtooth of unknown processes", sawtooth, unknown, "6 collapse", "main.wait grows by 100 a minute between restarts: 50 → 550 in its longest run"},
		{"a queue that one process drains", counts{100, 200, 300, 400, 50, 150, 250, 350, 60, 160, 260, 40}, one, "", ""},
		{"a restart just before the end", counts{100, 200, 300, 400, 500, 10}, counts{1, 1, 1, 1, 1, 2}, "5 addresses", "main.wait grows by 100 a minute between restarts: 100 → 500"},
		{"a leak that a deployment brings", counts{50, 50, 50, 50, 50, 50, 50, 150, 250, 350, 450, 550}, two, "6 addresses",
			"main.wait grows by 100 a minute between restarts from p7: 50 → 550"},
		{"a leak that a deployment fixes", counts{100, 200, 300, 400, 500, 600, 50, 50, 50, 50, 50, 50}, two, "6 addresses",
			"main.wait grows by 100 a minute between restarts until p5: 100 → 600"},
		{"a leak that stops with the load", counts{100, 200, 300, 400, 500, 600, 700, 800, 800, 800, 800, 800}, one, "", "main.wait grows by 100 a minute until p7: 100 → 800"},
		{"a pool that fills after each start", counts{400, 400, 400, 400, 400, 400, 100, 300, 400, 400, 400, 400}, two, "6 addresses", ""},
		{"a pool that is still filling", counts{400, 400, 400, 400, 400, 400, 20, 100, 180, 260, 340}, two, "6 addresses", ""},
		{"a larger pool", counts{100, 100, 100, 100, 100, 100, 400, 400, 400, 400, 400, 400}, two, "6 addresses", "main.wait steps up at p6: 100 → 400"},
		{"less load is no restart", counts{600, 600, 600, 600, 600, 600, 50, 50, 50, 50, 50, 50}, unknown, "", "main.wait steps down at p6: 600 → 50"},
		{"a dip is no restart", counts{100, 200, 300, 400, 500, 50, 700, 800, 900, 1000, 1100, 1200}, unknown, "", "main.wait grows by 102 a minute: 100 → 1,200"},
		{"a process for each point", counts{100, 200, 300, 400, 500}, counts{1, 2, 3, 4, 5}, "", "main.wait grows by 100 a minute: 100 → 500"},
		{"replicas in turn", counts{90, 90, 90, 90, 90, 90, 90, 90, 90}, counts{1, 1, 1, 2, 2, 2, 1, 1, 1}, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var texts []string
			for _, value := range c.values {
				texts = append(texts, fmt.Sprint("main.idle;runtime.gopark 30\nmain.serve;main.wait;runtime.gopark ", value))
			}
			got := trendOf(t, seriesOf(t, texts, inProcesses(goroutines, c.processes)))
			if listed(got.Findings) != c.want || restarts(got) != c.restarts {
				t.Errorf("found %q with restarts at %q, want %q with %q", listed(got.Findings), restarts(got), c.want, c.restarts)
			}
		})
	}
}

// A site allocates objects, of which a heap profiler samples so many a minute.
type site struct {
	stack string
	rate  float64
	// life is how many minutes an object stays in the heap, on average. A share of them stays for ever.
	life, leaked float64
	// atStart is how many sampled objects it allocates once, and keeps.
	atStart float64
}

// healthy has garbage, a table, and two caches, one of which takes six points to fill.
var healthy = []site{
	{stack: "main.main;main.load", atStart: 20},
	{stack: "main.serve;main.render;strings.Repeat", rate: 400, life: 0.01},
	{stack: "main.serve;main.parse;regexp.Compile", rate: 200, life: 0.01},
	{stack: "main.serve;main.cache", rate: 25, life: 1},
	{stack: "main.serve;main.session", rate: 10, life: 4},
}

func poisson(random *rand.Rand, mean float64) (count int64) {
	for at := random.ExpFloat64(); at < mean; at += random.ExpFloat64() {
		count++
	}
	return count
}

// recordHeap simulates a Go heap profile a minute, for runs of some lengths. Nothing but its counters shows a restart.
func recordHeap(t *testing.T, random *rand.Rand, sites []site, runs ...int) *engine.Series {
	const period = 512 << 10
	var profiles []*engine.Profile
	for _, length := range runs {
		allocated, deaths := make([]int64, len(sites)), make([][]float64, len(sites))
		for minute := range length {
			// A snapshot may come soon after a collection or long after, which changes all garbage alike.
			delay := 2 * random.Float64()
			var text strings.Builder
			inUse := make([]int64, len(sites))
			for i, s := range sites {
				for range poisson(random, s.atStart*float64(1-min(1, minute))) {
					allocated[i], deaths[i] = allocated[i]+1, append(deaths[i], math.Inf(1))
				}
				for range poisson(random, s.rate) {
					life := s.life * (0.5 + random.Float64())
					if random.Float64() < s.leaked {
						life = math.Inf(1)
					} else if s.life < 0.1 {
						life *= delay
					}
					allocated[i], deaths[i] = allocated[i]+1, append(deaths[i], float64(minute)-random.Float64()+life)
				}
				deaths[i] = slices.DeleteFunc(deaths[i], func(death float64) bool { return death < float64(minute) })
				inUse[i] = int64(len(deaths[i]))
				fmt.Fprintln(&text, s.stack, 1)
			}
			p := fixtures.Stacks(text.String())
			p.SampleType = []*profile.ValueType{{Type: "alloc_space", Unit: "bytes"}, {Type: "inuse_space", Unit: "bytes"}}
			p.PeriodType, p.Period = &profile.ValueType{Type: "space", Unit: "bytes"}, period
			p.TimeNanos = int64(time.Duration(len(profiles)+1) * time.Minute)
			for i, sample := range p.Sample {
				sample.Value = []int64{allocated[i] * period, inUse[i] * period}
			}
			profiles = append(profiles, must(engine.Read(t.Context(), fmt.Sprint("p", len(profiles)), bytes.NewReader(fixtures.Bytes(p)), engine.Options{})))
		}
	}
	return must(engine.NewSeries(profiles))
}

var histories = [][]int{{12}, {30}, {10, 8}, {14, 6, 3}, {8, 8, 8, 8}}

func TestHealthyHeapsStayQuiet(t *testing.T) {
	t.Parallel()
	alarms := 0
	for trial := range *trials {
		runs := histories[trial%len(histories)]
		got := trendOf(t, recordHeap(t, rand.New(rand.NewPCG(3, uint64(trial))), healthy, runs...))
		if len(got.Findings) > 0 {
			alarms++
			t.Log(runs, listed(got.Findings))
		}
		if n := strings.Count(restarts(got), string(model.CountersReset)); n != len(runs)-1 {
			t.Errorf("runs of %v have restarts at %q", runs, restarts(got))
		}
	}
	t.Logf("%d of %d series got a finding", alarms, *trials)
	if alarms*20 > *trials {
		t.Error("that is more than 5%")
	}
}

func TestLeaksOfAHeapAreFound(t *testing.T) {
	var spread []site
	for i := range 40 {
		spread = append(spread, site{stack: fmt.Sprint("main.serve;main.open;main.field", i), rate: 0.05, leaked: 1})
	}
	for _, c := range []struct {
		name, want string
		sites      []site
		// rate is in samples a minute.
		rate float64
	}{
		{"one sample a point", "main.keep", []site{{stack: "main.serve;main.keep", rate: 1, leaked: 1}}, 1},
		{"in a function that makes garbage too", "main.render", []site{{stack: "main.serve;main.render;bytes.Clone", rate: 1, leaked: 1}}, 1},
		{"a tenth of what a site allocates", "main.reply", []site{{stack: "main.serve;main.reply", rate: 50, life: 0.01, leaked: 0.1}}, 5},
		{"spread over forty functions", "main.open", spread, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			found, rates := 0, 0.0
			for trial := range *trials {
				runs := histories[trial%len(histories)]
				got := trendOf(t, recordHeap(t, rand.New(rand.NewPCG(4, uint64(trial))), slices.Concat(healthy, c.sites), runs...))
				if len(got.Findings) > 0 && strings.HasPrefix(got.Sentence, c.want+" grows") {
					found, rates = found+1, rates+got.Findings[0].PerPoint/(512<<10)
				} else {
					t.Log(runs, got.Sentence)
				}
			}
			bias := rates / float64(found) / c.rate
			t.Logf("found first in %d of %d series, at %.2f times its rate", found, *trials, bias)
			if found*100 < *trials*85 || math.Abs(bias-1) > 0.2 {
				t.Error("want at least 85%, and the rate within a fifth")
			}
		})
	}
}

func TestFiltersDoNotChangeTheRestarts(t *testing.T) {
	series := recordHeap(t, rand.New(rand.NewPCG(5, 0)), healthy, 8, 5)
	for _, q := range []model.Query{{}, {SampleType: "alloc_space"}, {Filters: []model.Filter{{Kind: model.Focus, Text: "load"}}}, {Granularity: model.Files}} {
		if got := restarts(must(series.Trend(t.Context(), q, model.TrendOptions{}))); got != "8 counters" {
			t.Errorf("%v: restarts at %q", q.Args(), got)
		}
	}
}

func TestAllocationsGiveTheirRateAcrossARestart(t *testing.T) {
	series := recordHeap(t, rand.New(rand.NewPCG(6, 0)), healthy, 10, 10)
	got := must(series.Trend(t.Context(), model.Query{SampleType: "alloc_space"}, model.TrendOptions{}))
	if f := got.Findings[0]; f.Name != "main.render" || math.Abs(f.PerPoint/(400*(512<<10))-1) > 0.05 || !strings.Contains(got.Context, "no leak") {
		t.Errorf("%s. %s", got.Sentence, got.Context)
	}
}

func TestAllocationsOverADurationHaveNoRestarts(t *testing.T) {
	var texts []string
	for _, samples := range []int{900, 950, 1000, 400, 900, 950, 1000, 1000} {
		texts = append(texts, fmt.Sprintf("main;a %d\nmain;b %[1]d", samples))
	}
	got := trendOf(t, seriesOf(t, texts, func(p *profile.Profile) {
		p.SampleType = []*profile.ValueType{{Type: "inuse_space", Unit: "bytes"}, {Type: "alloc_space", Unit: "bytes"}}
		p.PeriodType, p.Period, p.DurationNanos = &profile.ValueType{Type: "space", Unit: "bytes"}, 1024, 30e9
		for _, s := range p.Sample {
			s.Value = []int64{0, s.Value[0] * p.Period}
		}
	}))
	if restarts(got) != "" || strings.Contains(got.Context, "start") {
		t.Errorf("restarts at %q: %s", restarts(got), got.Context)
	}
}

func TestASliceThatGrowsForEverIsALeak(t *testing.T) {
	// Each array is a record of its own, and the one before it sometimes awaits collection.
	sizes := []int64{4, 5, 6, 8, 10, 12, 15, 19, 24, 30}
	var texts []string
	for range sizes {
		texts = append(texts, strings.Repeat("main.serve;main.record;runtime.growslice 1\n", len(sizes)))
	}
	got := trendOf(t, seriesOf(t, texts, func(p *profile.Profile) {
		now := int(p.TimeNanos/int64(time.Minute)) - 1
		p.SampleType = []*profile.ValueType{{Type: "alloc_space", Unit: "bytes"}, {Type: "inuse_space", Unit: "bytes"}}
		p.PeriodType, p.Period = &profile.ValueType{Type: "space", Unit: "bytes"}, 512<<10
		p.Sample = p.Sample[:now+1]
		for i, s := range p.Sample {
			s.Value, s.NumLabel = []int64{sizes[i] << 20, 0}, map[string][]int64{"bytes": {sizes[i] << 20}}
			if i == now || i == now-1 && now%2 == 0 {
				s.Value[1] = s.Value[0]
			}
		}
	}))
	if len(got.Findings) != 1 || !strings.HasPrefix(got.Sentence, "main.record grows by") {
		t.Error(got.Sentence)
	}
}

func TestTheFindingsOfAnySeriesOfSnapshotsAreConsistent(t *testing.T) {
	t.Parallel()
	stacks := []string{"main.a;main.b;runtime.gopark", "main.a;main.c;main.a", "main.d;main.b", "runtime.main", "-"}
	queries := []model.Query{{}, {Granularity: model.Files}, {TagLeaves: []string{"k"}}, {Filters: []model.Filter{{Kind: model.Focus, Text: "main.b"}}}}
	growths := 0
	for trial := range 5 * *trials {
		random := rand.New(rand.NewPCG(7, uint64(trial)))
		points := 1 + random.IntN(16)
		texts, processes := make([]string, points), make([]int, points)
		for i := 1; i < points; i++ {
			processes[i] = processes[i-1] + random.IntN(6)/5
		}
		for _, stack := range stacks {
			value, slope := random.IntN(100), random.IntN(60)*random.IntN(2)
			for i := range texts {
				value += slope + random.IntN(5)
				if i > 0 && processes[i] != processes[i-1] || random.IntN(20) == 0 {
					value = random.IntN(2) * random.IntN(300)
				}
				texts[i] += fmt.Sprintln(stack, value, "k=v")
			}
		}
		series := seriesOf(t, texts, inProcesses([]func(*profile.Profile){goroutines, heap}[trial%2], processes)).WithGap(time.Unix(9999, 0), "refused")
		got := must(series.Trend(t.Context(), queries[random.IntN(len(queries))], model.TrendOptions{}))
		named := map[string]bool{}
		for _, f := range got.Findings {
			if f.Shape != model.Growth {
				continue
			}
			growths++
			restarted := slices.ContainsFunc(got.Points[f.BeforeAt+1:f.AfterAt+1], func(p model.TrendPoint) bool { return p.Restart != "" })
			if named[f.Name] || restarted || f.After <= f.Before || !(f.PerSecond > 0) || f.After > got.Points[f.AfterAt].Kept || f.At > f.Last {
				t.Errorf("in series %d, %s %s", trial, f.Name, f.Sentence)
			}
			named[f.Name] = true
		}
	}
	if growths < *trials {
		t.Errorf("only %d growths were checked", growths)
	}
}
