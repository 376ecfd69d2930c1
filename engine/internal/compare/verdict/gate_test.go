package verdict_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func TestTheGateJudgesTheSumOfTheFindings(t *testing.T) {
	const base = steady + "main;a 2000\nmain;b 500" // 8,000 samples
	for _, c := range []struct {
		changed, findings string
		net               float64
	}{
		{"main;a 400\nmain;b 1100", "-a +b", -0.125},
		{"main;a 1000\nmain;b 2500", "+b -a", 0.125},
		{"main;a 2000\nmain;b 800\nmain;c;lex 300", "+c +b", 0.075},
	} {
		v := soundDiff(t, drawn(t, base), drawn(t, steady+c.changed), model.Query{}).Verdict
		if named(v.Findings) != c.findings || math.Abs(v.Net-c.net) > 1e-6 || v.Fails(0.05) != (c.net > 0) {
			t.Errorf("%q: found %q, which add up to %v", c.changed, named(v.Findings), v.Net)
		}
	}
}

func TestAGainOfEverythingOutweighsARegression(t *testing.T) {
	v := soundDiff(t, scaled(t, steady+"main;a 500", 1, 1.02, 0.98), scaled(t, steady+"main;a 1500", 0.7, 0.71, 0.69), sameWork).Verdict
	if named(v.Findings) != "-(everything) +a" || v.Fails(0.05) || math.Abs(v.Net-v.Total.Share) > 1e-6 {
		t.Errorf("found %q, which add up to %v of a change of %v", named(v.Findings), v.Net, v.Total.Share)
	}
}

func TestAFunctionIsOneFinding(t *testing.T) {
	v := soundDiff(t, drawn(t, steady+"main;build;strings.Repeat 3000\nmain;build 900"), drawn(t, steady+"main;build;fmt.Fprintf 600\nmain;build 900"), model.Query{}).Verdict
	if named(v.Findings) != "-build" || v.Findings[0].New-v.Findings[0].Base != -2400 {
		t.Errorf("%+v", v.Findings)
	}
}

// waits returns a profile of lock delays. Each stack of the text is one millisecond times its value, in 200 waits if they are counted.
func waits(t *testing.T, stacks string, counted bool) []*engine.Profile {
	p := fixtures.Stacks(stacks)
	p.SampleType, p.PeriodType = []*profile.ValueType{{Type: "delay", Unit: "milliseconds"}}, nil
	if counted {
		p.SampleType = append([]*profile.ValueType{{Type: "contentions", Unit: "count"}}, p.SampleType...)
		for _, s := range p.Sample {
			s.Value = []int64{200, s.Value[0]}
		}
	}
	return load(t, p)
}

func TestLockDelaysAreJudgedByShare(t *testing.T) {
	const longer = "main;parse;scan 1800\nmain;parse;lex 1400\nmain;render;draw 2400\nmain;render;blend 1000\nmain;log 600\nmain;query;plan 1600\nmain;query;fetch 2200\n"
	for _, counted := range []bool{true, false} {
		for changed, fails := range map[string]bool{steady + "main;lock 25000": true, steady + "main;lock 10": false, longer + "main;lock 1000": false} {
			v := soundDiff(t, waits(t, steady+"main;lock 500", counted), waits(t, changed, counted), model.Query{}).Verdict
			if v.Fails(0.05) != fails || (v.Outcome == model.NotTested) == counted || fails && v.Breakdown[0].Name != "lock" {
				t.Errorf("counted %t, to %q: %s, with a net change of %v", counted, changed[strings.LastIndex(changed, "\n"):], v.Sentence, v.Net)
			}
		}
	}
}

func TestAVerdictSaysWhatIsEmpty(t *testing.T) {
	focus := func(name string) model.Query { return model.Query{}.With(model.Filter{Kind: model.Focus, Text: name}) }
	for _, c := range []struct {
		base, changed []string
		q             model.Query
		want          string
	}{
		{[]string{before}, []string{""}, model.Query{}, "the new side is empty"},
		{[]string{""}, []string{before}, model.Query{}, "the base side is empty"},
		{[]string{before}, []string{after, ""}, model.Query{}, "run, on the new side, is empty"},
		{[]string{before}, []string{after}, focus("absent"), "no sample passes the filters"},
		{[]string{before}, []string{steady}, focus("check"), "no sample of the new side passes the filters"},
		{[]string{steady}, []string{before}, focus("check"), ""},
	} {
		if v := soundDiff(t, drawn(t, c.base...), drawn(t, c.changed...), c.q).Verdict; v.Empty != c.want {
			t.Errorf("%q, want %q", v.Empty, c.want)
		}
	}
}
