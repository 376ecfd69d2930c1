package describe

import (
	"testing"

	"proflens/model"
)

func TestWhatAGateAtFivePercentSays(t *testing.T) {
	const gate = "the gate, which is at 5.0% of the base total"
	slow, fast := model.Finding{Frame: function("slow"), Direction: model.Regressed}, model.Finding{Frame: function("fast"), Direction: model.Improved}
	for _, c := range []struct {
		verdict model.Verdict
		want    string
		tone    Tone
	}{
		{model.Verdict{Outcome: model.NoChange}, "This passes " + gate + ".", Plain},
		{model.Verdict{Outcome: model.TooFewSamples}, "This passes " + gate + ", but only because there is too little evidence.", Warning},
		{model.Verdict{Outcome: model.NoChange, Total: model.TotalChange{Erratic: true}}, "This passes " + gate + ", but only because there is too little evidence.", Warning},
		{model.Verdict{Outcome: model.TooFewSamples, Empty: "the new side is empty"}, "The gate has nothing to judge: the new side is empty.", Warning},
		{model.Verdict{Findings: []model.Finding{slow}, Net: 0.04}, "This passes " + gate + ".", Regressed},
		{model.Verdict{Findings: []model.Finding{slow}, Net: 0.05}, "This fails " + gate + ": slow, by 5.0% of the base total.", Regressed},
		{model.Verdict{Findings: []model.Finding{fast, slow}, Net: 0.1}, "This fails " + gate + ": the findings, slow above all, add up to 10.0% of the base total.", Improved},
		{model.Verdict{Outcome: model.NotTested, Net: 0.2}, "This fails " + gate + ": the values, which cannot be tested for noise, rose by 20.0% of the base total.", Plain},
	} {
		wantText(t, Gate(c.verdict, 0.05), c.want)
		wantEqual(t, c.want, VerdictTone(c.verdict), c.tone)
	}
}

func TestASampledFindingHasAnIntervalAndSamples(t *testing.T) {
	steps := []Step{{Finding: model.Finding{
		Frame: function("parse"), Direction: model.Improved, From: "scan", Chain: []string{"parse"},
		Base: 30, New: 10, BaseSamples: 3000, NewSamples: 1000, Share: -0.2, Low: -0.25, High: -0.15,
	}}}
	wantTable(t, Tabulate(Breakdown(steps, "ms"), steps, 0), `
		Base    | New     | Change   | Of base total | 95% interval     | Samples       | Breakdown
		30.0 ms | 10.0 ms | -20.0 ms | -20.0%        | -25.0% to -15.0% | 3,000 → 1,000 | parse [improved] {the base has this code in scan}`)
}
