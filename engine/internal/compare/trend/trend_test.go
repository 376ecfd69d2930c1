package trend_test

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

var trials = flag.Int("trials", 40, "series in each simulation")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// seriesOf makes a point of each text, a minute apart. Kind adjusts each profile.
func seriesOf(t *testing.T, texts []string, kind func(*profile.Profile)) *engine.Series {
	var profiles []*engine.Profile
	for i, text := range texts {
		p := fixtures.Stacks(text)
		p.TimeNanos = int64(time.Duration(i+1) * time.Minute)
		if kind != nil {
			kind(p)
		}
		profiles = append(profiles, must(engine.Read(t.Context(), fmt.Sprint("p", i), bytes.NewReader(fixtures.Bytes(p)), engine.Options{})))
	}
	return must(engine.NewSeries(profiles))
}

func trendOf(t *testing.T, s *engine.Series) model.Trend {
	return must(s.Trend(t.Context(), model.Query{}, model.TrendOptions{}))
}

func goroutines(p *profile.Profile) {
	p.SampleType[0] = &profile.ValueType{Type: "goroutine", Unit: "count"}
}

func heap(p *profile.Profile) {
	p.SampleType[0] = &profile.ValueType{Type: "inuse_space", Unit: "bytes"}
	p.PeriodType, p.Period = &profile.ValueType{Type: "space", Unit: "bytes"}, 512<<10
	p.Scale(512 << 10)
}

func listed(findings []model.TrendFinding) string {
	var all []string
	for _, f := range findings {
		all = append(all, f.Name+" "+f.Sentence)
	}
	return strings.Join(all, "; ")
}

func TestShapes(t *testing.T) {
	const steady = "main;parse;scan 900\nmain;parse;lex 700\nmain;draw 1200\nmain;blend 500\nmain;log 300\nmain;store;hash 900\n"
	type counts = []int
	for _, c := range []struct {
		name   string
		kind   func(*profile.Profile)
		stacks map[string]counts
		want   string
	}{
		{"a step, by the caller of a shared leaf", nil, map[string]counts{"main;serve;check;hash": {200, 205, 195, 600, 590, 610}},
			"check steps up at p3: 200 → 600"},
		{"a fix", nil, map[string]counts{"main;check": {600, 600, 200, 200}}, "check steps down at p2: 600 → 200"},
		{"a spike", nil, map[string]counts{"main;check": {200, 200, 700, 200, 200}}, "check spikes at p2: 200 → 700"},
		{"a spike that lasts", nil, map[string]counts{"main;check": {200, 200, 200, 700, 700, 700, 200, 200, 200}}, "check spikes at p3 until p5: 200 → 700"},
		{"two spikes", nil, map[string]counts{"main;check": {200, 200, 900, 200, 200, 200, 200, 200, 200, 200, 200, 700, 200, 200, 200, 200}},
			"check spikes at p2: 233 → 900; check spikes at p11: 200 → 700"},
		{"no dip", nil, map[string]counts{"main;check": {700, 700, 200, 700, 700}}, ""},
		{"a growth", nil, map[string]counts{"main;check": {200, 300, 400, 500, 600, 700}}, "check grows by 100 a minute: 200 → 700"},
		{"a growth that starts late", heap, map[string]counts{"main;keep": {200, 200, 200, 200, 200, 300, 400, 500, 600, 700}},
			"keep grows by 50.0 MB a minute from p5: 100 MB → 350 MB"},
		{"three changes at once", nil, map[string]counts{
			"main;a": {200, 200, 200, 200, 200, 900, 900, 900}, "main;b": {200, 200, 600, 200, 200, 200, 200, 200}, "main;c": {100, 180, 260, 340, 420, 500, 580, 660}},
			"a steps up at p5: 200 → 900; c grows by 80 a minute: 100 → 660; b spikes at p2: 200 → 600"},
		{"nothing for a rename", nil, map[string]counts{"main;old": {500, 500, 0, 0}, "main;renamed": {0, 0, 500, 500}}, ""},
		{"nothing for an erratic function", nil, map[string]counts{"main;sync": {100, 900, 300, 1200, 150, 700, 1100, 200, 1000, 400}}, ""},
		{"a slow leak of goroutines, by the program's frame", goroutines,
			map[string]counts{"main.notify;runtime.chanrecv;runtime.gopark": {5000, 5020, 5040, 5060, 5080, 5100, 5120, 5140}},
			"main.notify grows by 20 a minute: 5,000 → 5,140"},
		{"nothing for goroutines that come and go", goroutines, map[string]counts{"main.serve;runtime.gopark": {500, 560, 470, 590, 520, 450, 580, 610}}, ""},
		{"a leak that is most of the heap", heap, map[string]counts{"main;keep": {20000, 40000, 60000}}, "keep grows by 9.77 GB a minute: 9.77 GB → 29.3 GB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var texts []string
			for stack, values := range c.stacks {
				for i, value := range values {
					if i == len(texts) {
						texts = append(texts, steady)
					}
					texts[i] += fmt.Sprintln(stack, value)
				}
			}
			if got := listed(trendOf(t, seriesOf(t, texts, c.kind)).Findings); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}

func TestMoreLoadIsStatedAndIsNoFinding(t *testing.T) {
	var texts []string
	for _, load := range []int{1, 1, 1, 2, 2, 2} {
		texts = append(texts, fmt.Sprintf("main;a %d\nmain;b %d\nmain;c %d", 500*load, 300*load, 200*load))
	}
	const want = "The total steps up at p3: 1,000 → 2,000. No function stands out from the rest"
	if got := trendOf(t, seriesOf(t, texts, nil)); got.Sentence != want || len(got.Findings) > 0 {
		t.Errorf("%q, want %q", got.Sentence, want)
	}
}

func TestACostThatStaysAsItIsIsNoFinding(t *testing.T) {
	var texts []string
	for _, n := range []int{100, 300, 500, 700, 900, 1100} {
		texts = append(texts, fmt.Sprintf("main;load 400\nmain;put %d\nmain;copy %[1]d\nmain;send %[1]d\nmain;log %[1]d\nmain;lock %[1]d", n))
	}
	if got := trendOf(t, seriesOf(t, texts, nil)); len(got.Findings) > 0 {
		t.Errorf("costs: %s", got.Sentence)
	}
	allocations := func(p *profile.Profile) {
		heap(p)
		p.SampleType[0].Type = "alloc_space"
	}
	for i := range texts {
		texts[i] = fmt.Sprint("main;load 400\nmain;put ", 100+200*i)
	}
	const want = "put grows by 100 MB a minute: 50.0 MB → 550 MB"
	if got := listed(trendOf(t, seriesOf(t, texts, allocations)).Findings); got != want {
		t.Errorf("allocations since the start: %q, want %q", got, want)
	}
}

func TestTheLeaksOfARealService(t *testing.T) {
	for files, want := range map[string]string{"heap-*": "main.(*Cache).Put grows by ", "goroutines-*": "main.notify grows by "} {
		var profiles []*engine.Profile
		for _, path := range testinput.Glob(t, "comparisons/service/"+files) {
			profiles = append(profiles, must(engine.Open(t.Context(), path, engine.Options{})))
		}
		got := trendOf(t, must(engine.NewSeries(profiles)))
		if !strings.HasPrefix(got.Sentence, want) || got.Findings[0].PerSecond <= 0 || !got.Snapshot {
			t.Errorf("%s: %s", files, got.Sentence)
		}
		for _, f := range got.Findings[1:] {
			if f.Kind != model.SideEffect || !strings.Contains(f.Sentence, "garbage") {
				t.Errorf("%s is taken for a leak: %s", f.Name, f.Sentence)
			}
		}
	}
}

// A setting says how noisy the points of a series are, beyond counting.
type setting struct {
	name string
	// drift and load are the standard deviations of each function's cost, and of all together.
	drift, load float64
	kind        func(*profile.Profile)
}

var settings = []setting{
	{name: "counting alone"},
	{name: "drift and a changing load", drift: 0.07, load: 0.25},
	{name: "snapshots of a heap", drift: 0.05, load: 0.03, kind: heap},
	{name: "goroutines", drift: 0.05, load: 0.03, kind: goroutines},
}

// record draws points of 2,000 samples. The function "planted" has 5% of them, times what factor says.
func (s setting) record(random *rand.Rand, points int, factor func(point int) float64) (texts []string) {
	const functions, samples = 40, 2000
	shares, sum := make([]float64, functions), 0.0
	for f := range shares {
		shares[f] = 1 / float64(f+2)
		sum += shares[f]
	}
	for point := range points {
		var text strings.Builder
		load := math.Exp(s.load * random.NormFloat64())
		draw := func(stack string, share float64) {
			count, mean := 0, samples*share*load*math.Exp(s.drift*random.NormFloat64())
			for at := random.ExpFloat64(); at < mean; at += random.ExpFloat64() {
				count++
			}
			fmt.Fprintln(&text, stack, count)
		}
		for f, share := range shares {
			draw(fmt.Sprintf("main;module%d;work%d", f%6, f), 0.95*share/sum)
		}
		draw("main;module1;planted", 0.05*factor(point))
		texts = append(texts, text.String())
	}
	return texts
}

var lengths = []int{4, 6, 10, 16, 30}

func TestSeriesOfNoiseRarelyGetAFinding(t *testing.T) {
	for _, s := range settings {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			alarms := 0
			for trial := range *trials {
				texts := s.record(rand.New(rand.NewPCG(1, uint64(trial))), lengths[trial%len(lengths)], func(int) float64 { return 1 })
				if found := trendOf(t, seriesOf(t, texts, s.kind)).Findings; len(found) > 0 {
					alarms++
					t.Log(listed(found))
				}
			}
			t.Logf("%d of %d series got a finding", alarms, *trials)
			if alarms*20 > *trials {
				t.Error("that is more than 5%")
			}
		})
	}
}

func TestADoublingIsFound(t *testing.T) {
	for _, shape := range []model.Shape{model.Step, model.Spike, model.Growth} {
		for _, s := range settings[:2] {
			t.Run(string(shape)+", "+s.name, func(t *testing.T) {
				t.Parallel()
				found, exactly := 0, 0
				for trial := range *trials {
					random := rand.New(rand.NewPCG(2, uint64(trial)))
					points := lengths[1+trial%(len(lengths)-1)]
					at := 1 + random.IntN(points-2)
					texts := s.record(random, points, func(point int) float64 {
						switch {
						case shape == model.Growth:
							return 1 + float64(point)/float64(points-1)
						case point == at, point > at && shape == model.Step:
							return 2
						}
						return 1
					})
					findings := trendOf(t, seriesOf(t, texts, nil)).Findings
					if len(findings) > 0 && findings[0].Name == "planted" && findings[0].Direction == model.Regressed {
						found++
						if findings[0].Shape == shape && (findings[0].At == at || shape == model.Growth) {
							exactly++
						}
					}
				}
				t.Logf("found first in %d of %d series, and with its shape and place in %d", found, *trials, exactly)
				least := 90
				if shape == model.Spike && s.drift > 0 {
					least = 70 // one point has only its own samples to go by
				}
				if found*100 < *trials*least || exactly*100 < found*80 {
					t.Errorf("want at least %d%%, and 80%% of those", least)
				}
			})
		}
	}
}

func TestGoroutinesAreStackedByTheProgramsFunction(t *testing.T) {
	const point = `
		main.serve;runtime.chanrecv;runtime.gopark 30
		main.poll;time.Sleep;runtime.gopark 20
		net/http.(*conn).serve;runtime.gopark 5`
	layers := func(got model.Trend) (all string) {
		for _, l := range got.Layers {
			all += fmt.Sprintf("%s %q %v; ", l.Name, l.Function, l.Values)
		}
		return all
	}
	got := trendOf(t, seriesOf(t, []string{point, point}, goroutines))
	if want := `main.serve "main.serve" [30 30]; main.poll "main.poll" [20 20]; (in net/http) "" [5 5]; `; layers(got) != want || !got.Charged {
		t.Errorf("the layers are %s, want %s", layers(got), want)
	}
	if got.Rows[0].Name != "runtime.gopark" || got.Rows[0].Flat[0] != 55 {
		t.Errorf("the first row is %+v", got.Rows[0])
	}
	if costs := trendOf(t, seriesOf(t, []string{point, point}, nil)); costs.Charged || costs.Layers[0].Name != "runtime.gopark" {
		t.Errorf("the layers of a cost are %s", layers(costs))
	}
}
