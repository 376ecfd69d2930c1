package verdict_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

var sameWork = model.Query{Work: model.Work{Base: 1, New: 1}}

func TestTheFixAndTheLeaksOfARealService(t *testing.T) {
	for _, c := range []struct{ base, changed, sentence, firstRow string }{
		{"cpu-before", "cpu-after", "main.validSKU improved: 1.38 s → 40.0 ms", ""},
		{"goroutines-1", "goroutines-2", "main.notify regressed: 4,397 → 4,909", ""},
		{"heap-1", "heap-4", "main.(*Cache).Put regressed: 25.6 MB → 50.2 MB", "main.(*Cache).Put"},
	} {
		file := func(name string) []*engine.Profile {
			return open(t, fixture(t, "comparisons/service/"+name+".pb.gz"))
		}
		d := diffOf(t, file(c.base), file(c.changed), model.Query{})
		if v := d.Verdict; !strings.HasPrefix(v.Sentence, c.sentence) || v.Scaling.Scaled || c.firstRow != "" && d.Rows[0].Name != c.firstRow {
			t.Errorf("%s: %s, with %s first and %+v", c.base, v.Sentence, d.Rows[0].Name, v.Scaling)
		}
	}
}

// scaled returns runs of the same stacks, each so many times as large.
func scaled(t *testing.T, stacks string, factors ...float64) (all []*engine.Profile) {
	for _, factor := range factors {
		all = append(all, load(t, times(fixtures.Stacks(stacks), factor))...)
	}
	return all
}

func TestStatedWorkTestsTheTotal(t *testing.T) {
	base := scaled(t, steady, 1, 1.02, 0.98)
	work := func(base, changed float64) model.Query {
		return model.Query{Work: model.Work{Base: base, New: changed}}
	}
	for _, c := range []struct {
		name    string
		changed []*engine.Profile
		q       model.Query
		want    string
		hint    bool
	}{
		{"slower, and the work is not known", scaled(t, steady, 1.3, 1.32, 1.28), model.Query{}, "", true},
		{"slower at the same work", scaled(t, steady, 1.3, 1.32, 1.28), sameWork, "+(everything)", false},
		{"larger by as much as the work", scaled(t, steady, 1.3, 1.32, 1.28), work(1000, 1300), "", false},
		{"as large for less work", scaled(t, steady, 1, 1.02, 0.98), work(1300, 1000), "+(everything)", false},
		{"faster", scaled(t, steady, 0.7, 0.72, 0.68), sameWork, "-(everything)", false},
		{"within the spread of the runs", scaled(t, steady, 0.8, 1.9, 1.1), sameWork, "", false},
		{"slower in one function", scaled(t, steady+"main;log 1500", 1, 1.02, 0.98), sameWork, "+log", false},
	} {
		v := diffOf(t, base, c.changed, c.q).Verdict
		if got := named(v.Findings); got != c.want || strings.Contains(v.Advice, "--work") != c.hint {
			t.Errorf("%s: found %q, want %q; the advice is %q", c.name, got, c.want, v.Advice)
		}
	}
}

func TestARiseOfFewSamplesIsChargedToTheNewCall(t *testing.T) {
	const before = "main;encode;mix 3\n"
	v := diffOf(t, scaled(t, before, 1, 1, 1, 1, 1), scaled(t, before+"main;encode;audit;mix 25", 1, 1, 1, 1, 1), sameWork).Verdict
	if got := named(v.Findings); got != "+audit" {
		t.Errorf("found %q", got)
	}
}

func TestAQuietVerdictSaysWhatSlowdownTheRunsWouldHide(t *testing.T) {
	erratic := scaled(t, steady, 0.8, 1, 1.2)
	v := diffOf(t, erratic, scaled(t, steady, 1.2, 0.8, 1), sameWork).Verdict
	_, limit, _ := strings.Cut(v.Sentence, "slowdown of everything under about ")
	var percent float64
	if _, err := fmt.Sscanf(limit, "%f%%", &percent); err != nil || !v.Total.Erratic || !strings.Contains(v.Advice, "More runs") {
		t.Fatalf("erratic runs give %q, with the advice %q", v.Sentence, v.Advice)
	}
	for rise, want := range map[float64]string{0.9 * percent: "", 1.1 * percent: "+(everything)"} {
		by := 1 + rise/100
		if got := named(diffOf(t, erratic, scaled(t, steady, 1.2*by, 0.8*by, by), sameWork).Verdict.Findings); got != want {
			t.Errorf("with a stated limit of %.0f%%, a rise of %.0f%% gives %q, want %q", percent, rise, got, want)
		}
	}
	calm := scaled(t, steady, 1, 1.02, 0.98)
	if v := diffOf(t, calm, scaled(t, steady, 0.99, 1, 1.01), sameWork).Verdict; v.Sentence != "No change beyond noise" {
		t.Errorf("steady runs give %q", v.Sentence)
	}
}

func TestSidesAreScaledOnlyWhereTheyClearlyDifferInLength(t *testing.T) {
	lasting := func(stacks string, factor float64, seconds int64) []*engine.Profile {
		p := times(fixtures.Stacks(stacks), factor)
		p.DurationNanos = seconds * 1e9
		return load(t, p)
	}
	for _, c := range []struct {
		name    string
		changed []*engine.Profile
		factor  float64
	}{
		{"equally long and busier", lasting(steady, 2, 10), 1},
		{"twice as long", lasting(steady, 2, 20), 2},
		{"longer because of one function", lasting(steady+"main;log 5500", 1, 20), 1},
		{"a little longer", lasting(steady, 1.08, 11), 1},
	} {
		a := compare(t, lasting(steady, 1, 10), c.changed)
		s, err := a.Scaling(t.Context(), model.Query{Filters: []model.Filter{{Kind: model.Focus, Text: "log"}}})
		if err != nil || math.Abs(s.Factor-c.factor) > 0.01 || s.Scaled != (c.factor != 1) {
			t.Errorf("%s: %+v (%v), want a factor of %v", c.name, s, err, c.factor)
		}
	}
}

func TestRecordingAsMuchLongerAsAdvisedIsEnough(t *testing.T) {
	verdict := func(factor float64) model.Verdict {
		return diffOf(t, scaled(t, steady, factor), scaled(t, steady+"main;log 20", factor), model.Query{}).Verdict
	}
	short := verdict(0.04)
	if short.Outcome != model.TooFewSamples || !strings.Contains(short.Advice, fmt.Sprintf("about %v times as long", short.RecordLonger)) {
		t.Fatalf("%+v", short)
	}
	if long := verdict(0.04 * short.RecordLonger); long.Outcome != model.NoChange {
		t.Errorf("%v times as long: %s", short.RecordLonger, long.Sentence)
	}
	if third := verdict(0.04 * short.RecordLonger / 3); third.Outcome != model.TooFewSamples {
		t.Errorf("a third of the advice is enough: %s", third.Sentence)
	}
}

func TestARangeIsComparedWithTheRestPerSecond(t *testing.T) {
	for extra, want := range map[string]string{
		"":                  "No change beyond noise",
		steady:              "The total rose by 100% per second. No function stands out",
		"main;compact 3000": "compact regressed: 0 in 18.0 s → 6,000 in 2.00 s, which per second is",
		"main;log 30000":    "log regressed",
	} {
		var p *profile.Profile
		for second := range 20 {
			text := steady
			if second == 5 || second == 6 {
				text += extra
			}
			one := fixtures.Stacks(text)
			for i, s := range one.Sample {
				at := int64(second)*1e9 + int64(i)*999e6/int64(len(one.Sample)-1)
				s.NumLabel, s.NumUnit = map[string][]int64{"time": {at}}, map[string][]string{"time": {"nanoseconds"}}
			}
			if p != nil {
				one, _ = profile.Merge([]*profile.Profile{p, one})
			}
			p = one
		}
		p.DurationNanos = 20e9
		whole, r := load(t, p)[0], model.TimeRange{From: 5 * time.Second, To: 7 * time.Second}
		during, err := whole.During(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		rest, _ := whole.Outside(t.Context(), r)
		v := diffOf(t, []*engine.Profile{rest}, []*engine.Profile{during}, model.Query{}).Verdict
		if !strings.HasPrefix(v.Sentence, want) || v.Advice != "" || !v.Scaling.Scaled {
			t.Errorf("want %q, and got %+v", want, v)
		}
	}
}
