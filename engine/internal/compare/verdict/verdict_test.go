package verdict_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/units"
	"proflens/model"
)

const (
	before = steady + "main;check;hash 200 thread=io1\nmain;store;hash 900"
	after  = steady + "main;check;hash 600 thread=io1\nmain;store;hash 900"
)

// times returns the profile of a run that is longer, or on a slower machine.
func times(p *profile.Profile, factor float64) *profile.Profile {
	p.Scale(factor)
	return p
}

func rowOf(t *testing.T, d model.Diff, name string) model.DiffRow {
	t.Helper()
	at := slices.IndexFunc(d.Rows, func(r model.DiffRow) bool { return r.Name == name })
	if at < 0 {
		t.Fatalf("no row is named %s", name)
	}
	return d.Rows[at]
}

func TestAFindingInALongerRun(t *testing.T) {
	d := diffOf(t, drawn(t, before), load(t, times(fixtures.Stacks(after), 2)), model.Query{})
	v := d.Verdict
	if want := "check regressed: 200 → 1,200, 6% of the base total after scaling"; v.Outcome != model.Changed || v.Sentence != want {
		t.Fatalf("%s: %q, want %q", v.Outcome, v.Sentence, want)
	}
	if want := "Total 6,600 → 14,000 (+112%). Unchanged code costs 2 times as much"; !strings.HasPrefix(v.Context, want) {
		t.Errorf("the context is %q, want it to start with %q", v.Context, want)
	}
	f := v.Findings[0]
	if f.BaseSamples != 200 || f.NewSamples != 1200 || math.Abs(f.Share-400.0/6600) > 1e-9 || f.Low <= 0 || f.Low >= f.Share || f.High <= f.Share {
		t.Errorf("the finding is %+v", f)
	}
	for name, want := range map[string][2]model.Change{
		"check": {model.WithinNoise, model.Regressed},
		"hash":  {model.Regressed, model.Regressed},
		"store": {model.WithinNoise, model.WithinNoise},
		"draw":  {model.WithinNoise, model.WithinNoise},
	} {
		if r := rowOf(t, d, name); [2]model.Change{r.FlatChange, r.CumChange} != want {
			t.Errorf("%s has flat %q and cum %q, want %q", name, r.FlatChange, r.CumChange, want)
		}
	}
	if r := rowOf(t, d, "draw"); r.BaseFlat != 1200 || r.Flat != 2400 {
		t.Errorf("rows must not be scaled: %+v", r)
	}
}

func TestOutcomesWithoutAFinding(t *testing.T) {
	typed := func(name, unit, stacks string) *profile.Profile {
		p := fixtures.Stacks(stacks)
		p.SampleType, p.PeriodType = []*profile.ValueType{{Type: name, Unit: unit}}, nil
		return p
	}
	stacks := fixtures.Stacks
	for _, c := range []struct {
		name          string
		base, changed *profile.Profile
		outcome       model.Outcome
		scale         float64
		sentence      string
	}{
		{"a slower machine", times(stacks(before), 10), times(stacks(before), 13), model.NoChange, 1.3, "The total rose by 30%. No function stands out"},
		{"a profile against itself", stacks("a 3\nb 4"), stacks("a 3\nb 4"), model.NoChange, 1, "No change beyond noise"},
		{"short runs", times(stacks(before), 0.02), times(stacks(after), 0.02), model.TooFewSamples, 1.06, "The total rose by 6%. Too few samples: noise could hide a change of up to about"},
		{"one function", stacks("main;a 10000\nmain;b 3"), stacks("main;a 30000\nmain;b 5"), model.TooFewSamples, 3,
			"The total rose by 200%. Too few samples outside a to tell its change, 10,000 → 30,000, from a run of another length"},
		{"an empty side", stacks(""), stacks(before), model.TooFewSamples, 1, "Too few samples: the base side is empty"},
		{"two empty sides", stacks(""), stacks(""), model.TooFewSamples, 1, "Too few samples: both sides are empty"},
		{"negative values", stacks(before), stacks(after + "\nmain;freed -5"), model.NotTested, 1, "Not tested: samples on the new side has negative values"},
		{"lock time", typed("delay", "nanoseconds", before), times(typed("delay", "nanoseconds", after), 2), model.NotTested, 2,
			"Not tested: delay has no sample counts. The largest difference is in hash: 1.10 µs → 3.00 µs"},
	} {
		d := diffOf(t, load(t, c.base), load(t, c.changed), model.Query{})
		v := d.Verdict
		if v.Outcome != c.outcome || math.Abs(v.Scale-c.scale) > 0.02 || !strings.HasPrefix(v.Sentence, c.sentence) || len(v.Findings) > 0 {
			t.Errorf("%s: %+v", c.name, v)
		}
		want := model.WithinNoise
		if c.outcome == model.NotTested {
			want = ""
		}
		for _, r := range d.Rows {
			if r.FlatChange != want || r.CumChange != want {
				t.Errorf("%s: %s has flat %q and cum %q, want %q", c.name, r.Name, r.FlatChange, r.CumChange, want)
			}
		}
	}
}

func TestTheStatedLimitIsWhatCanBeSeen(t *testing.T) {
	with := func(samples int) []*engine.Profile {
		var text strings.Builder
		for f := range 19 {
			fmt.Fprintf(&text, "main;f%d %d\n", f, 40+f)
		}
		return drawn(t, fmt.Sprint(text.String(), "main;suspect ", samples))
	}
	const total = 980
	limit := diffOf(t, with(49), with(50), model.Query{}).Verdict.Detectable * total
	if under := diffOf(t, with(49), with(49+int(0.7*limit)), model.Query{}).Verdict; len(under.Findings) > 0 {
		t.Errorf("under the limit of %.0f samples: %s", limit, under.Sentence)
	}
	if over := diffOf(t, with(49), with(49+int(1.3*limit)), model.Query{}).Verdict; named(over.Findings) != "+suspect" {
		t.Errorf("over the limit of %.0f samples: %s", limit, over.Sentence)
	}
}

func TestQueriesKeepTheScale(t *testing.T) {
	only := func(kind model.FilterKind, text string) model.Query {
		return model.Query{Filters: []model.Filter{{Kind: kind, Text: text}}}
	}
	a := compare(t, drawn(t, before), load(t, times(fixtures.Stacks(after), 2)))
	for _, c := range []struct {
		q    model.Query
		want string
	}{
		{only(model.Focus, "check"), "+check"},
		{only(model.Focus, "hash"), "+check"},
		{only(model.Focus, "absent"), ""},
		{only(model.Ignore, "check"), ""},
		{only(model.Hide, "check"), "+main"},
		{only(model.TagFocus, "thread=io"), "+check"},
		{model.Query{TagRoots: []string{"threadpool"}}, "+check"},
		{model.Query{TagLeaves: []string{"threadpool"}}, "+check"},
		{model.Query{Granularity: model.Files}, "+check.go"},
		{model.Query{Granularity: model.Lines}, "+check check.go"},
	} {
		d, err := a.Diff(t.Context(), c.q)
		if got := named(d.Verdict.Findings); err != nil || got != c.want || math.Abs(d.Verdict.Scale-2) > 1e-9 {
			t.Errorf("%s: found %q at a scale of %v (%v), want %q at 2", c.q.Args(), got, d.Verdict.Scale, err, c.want)
		}
	}
}

func TestRunsTellAnErraticFunctionFromAChangedOne(t *testing.T) {
	runs := func(collect ...int) (texts []string) {
		for _, n := range collect {
			texts = append(texts, fmt.Sprint(steady, "main;collect ", n))
		}
		return texts
	}
	for _, c := range []struct {
		base, changed []string
		want          string
	}{
		{runs(500, 510, 490), runs(1000, 1020, 980), "+collect"},
		{runs(100, 1200, 200), runs(1900, 150, 950), ""},
		{runs(500), runs(1000, 1020, 980), "+collect"},
		{runs(500), runs(1900, 150, 950), ""},
	} {
		v := diffOf(t, drawn(t, c.base...), drawn(t, c.changed...), model.Query{}).Verdict
		if got := named(v.Findings); got != c.want || !strings.Contains(v.Context, units.Counted(int64(len(c.base)), "base run")+" and 3 new runs") {
			t.Errorf("found %q, want %q: %s", got, c.want, v.Context)
		}
	}
}

func TestSidesWithDifferentPeriods(t *testing.T) {
	cpu := func(stacks string, period int64, factor float64) *profile.Profile {
		p := times(fixtures.Stacks(stacks), factor)
		p.SampleType[0] = &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
		p.PeriodType, p.Period = p.SampleType[0], period
		return times(p, float64(period))
	}
	v := diffOf(t, load(t, cpu(before, 10e6, 1)), load(t, cpu(after, 1e6, 10)), model.Query{}).Verdict
	if v.Sentence != "check regressed: 2.00 s → 6.00 s, 6% of the base total" || v.Findings[0].BaseSamples != 200 || v.Findings[0].NewSamples != 6000 {
		t.Errorf("%+v", v)
	}
}

func TestAFixedCostInALongerRunIsNoRegressionOfTheRest(t *testing.T) {
	longer := times(fixtures.Stacks(steady+"main;start 150"), 2)
	v := diffOf(t, drawn(t, steady+"main;start 300"), load(t, longer), model.Query{}).Verdict
	if want := "start improved: 300 → 300, 3% of the base total after scaling; it may be a fixed cost"; v.Sentence != want {
		t.Errorf("%q, want %q", v.Sentence, want)
	}
}

func TestALeakIsNotScaledAway(t *testing.T) {
	heap := func(stacks string) []*engine.Profile {
		p := fixtures.Stacks(stacks)
		p.SampleType[0] = &profile.ValueType{Type: "inuse_space", Unit: "bytes"}
		p.PeriodType, p.Period = &profile.ValueType{Type: "space", Unit: "bytes"}, 512<<10
		return load(t, times(p, 512<<10))
	}
	v := diffOf(t, heap("main;cache 100\nmain;config 1"), heap("main;cache 1500\nmain;config 2"), model.Query{}).Verdict
	if named(v.Findings) != "+cache" || math.Abs(v.Scale-1) > 0.05 {
		t.Errorf("%+v", v)
	}
}

func TestTheTreeMarksOnlyPathsThatChanged(t *testing.T) {
	for changed, want := range map[string]string{after: "main;check main;check;hash", before: ""} {
		a := compare(t, drawn(t, before), load(t, times(fixtures.Stacks(changed), 2)))
		tree, err := a.Tree(t.Context(), model.Query{}, model.TreeOptions{})
		if err != nil {
			t.Fatal(err)
		}
		flame, err := tree.Layout(t.Context(), model.Viewport{To: 1, Pixels: 1000})
		if err != nil {
			t.Fatal(err)
		}
		var marked []string
		for _, box := range flame.Boxes {
			if box.Change == model.WithinNoise {
				continue
			}
			var path []string
			for _, n := range tree.Path(box.ID)[1:] {
				path = append(path, n.Name)
			}
			marked = append(marked, strings.Join(path, ";"))
			if box.Change != model.Regressed {
				t.Errorf("%s is %q", path, box.Change)
			}
		}
		if got := strings.Join(marked, " "); got != want {
			t.Errorf("marked %q, want %q", got, want)
		}
	}
}

func TestGeneratedServers(t *testing.T) {
	for seed := range uint64(4) {
		run := func(run uint64, regress bool) []*engine.Profile {
			return load(t, fixtures.Generate(fixtures.Shape{Samples: 4000, Seed: seed, Run: run, Regress: regress}))
		}
		base := run(0, false)
		if v := diffOf(t, base, run(1, false), model.Query{}).Verdict; len(v.Findings) > 0 {
			t.Errorf("seed %d, unchanged: %s", seed, v.Sentence)
		}
		if v := diffOf(t, base, run(2, true), model.Query{}).Verdict; named(v.Findings) != "+shop::ledger::Journal::Verify" {
			t.Errorf("seed %d: %s", seed, v.Sentence)
		}
	}
	base, changed := fixtures.Sample()
	if v := diffOf(t, load(t, base), load(t, changed), model.Query{}).Verdict; named(v.Findings) != "+photos/thumb.sharpen" {
		t.Errorf("the built-in sample: %s", v.Sentence)
	}
}

func TestDifferentProgramsAreNotTakenForNoise(t *testing.T) {
	base, changed := fixtures.Generate(fixtures.Shape{Seed: 1, Samples: 4000}), fixtures.Generate(fixtures.Shape{Seed: 2, Samples: 4000})
	if v := diffOf(t, load(t, base), load(t, changed), model.Query{}).Verdict; v.Outcome != model.Changed && !strings.Contains(v.Sentence, "too little code in common") {
		t.Error(v.Sentence)
	}
}

// Whatever two profiles hold, the figures are finite and agree with each other.
func TestVerdictsOfRandomProfilesAreSound(t *testing.T) {
	for seed := range uint64(150) {
		run := func(seed uint64) []*engine.Profile {
			p := fixtures.Random(seed)
			p.SampleType[0] = &profile.ValueType{Type: "samples", Unit: "count"}
			for _, s := range p.Sample {
				s.Value[0] = max(s.Value[0], -s.Value[0]) % 1000 * int64(1+seed%7)
			}
			return load(t, p)
		}
		for _, q := range []model.Query{{}, sameWork, {HideRuntime: true, Granularity: model.Lines}} {
			q.SampleType = "samples"
			if d := diffOf(t, run(seed), run(seed+1000), q); flawOf(d, q) != "" {
				t.Errorf("seed %d, %s: %s: %+v", seed, q.Args(), flawOf(d, q), d.Verdict)
			}
		}
	}
}
