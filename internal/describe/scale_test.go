package describe

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"proflens/internal/tabular"
	"proflens/model"
)

// The scales of cpu, if unchanged code doubled and the sides lasted 1 s and 5 s.
var (
	halved    = Scale{Mode: model.Scaled, Base: 1, New: 0.5}
	byShare   = Scale{Mode: model.Shares, Base: 1.0 / 100, New: 1.0 / 400}
	perSecond = Scale{Mode: model.PerSecond, Base: 1, New: 1.0 / 5}
)

func TestScales(t *testing.T) {
	runs := func(seconds int) []model.Info { return []model.Info{{Duration: time.Duration(seconds) * time.Second}} }
	measured := Sides{Header: cpu, Scaling: model.Scaling{Factor: 1, Unchanged: 2}, Base: runs(1), New: runs(5)}
	longer, snapshots, timeless := measured, measured, measured
	longer.Scaling = model.Scaling{Scaled: true, Factor: 3, Unchanged: 3}
	snapshots.Scaling.Snapshot = true
	timeless.New = runs(0)
	for _, c := range []struct {
		sides   Sides
		mode    model.ScalingMode
		want    string
		refused bool
	}{
		{measured, model.AutoScaling, "+90.0 ms", false},
		{measured, model.Scaled, "+30.0 ms", false},
		{measured, model.Shares, "0%", false},
		{measured, model.PerSecond, "-6.00 ms/s", false},
		{longer, model.AutoScaling, "+10.0 ms", false},
		{longer, model.Absolute, "+90.0 ms", false},
		{snapshots, model.Scaled, "+90.0 ms", true},
		{snapshots, model.Shares, "+90.0 ms", true},
		{timeless, model.PerSecond, "+90.0 ms", true},
	} {
		scale, err := c.sides.Scale(c.mode)
		if got := scale.FormatChange(30, 120, "ms"); got != c.want || (err != nil) != c.refused {
			t.Errorf("%s of %+v gives %s (%v), want %s", c.mode, c.sides.Scaling, got, err, c.want)
		}
	}
}

func TestAFactorNeverRoundsToNothing(t *testing.T) {
	for factor, want := range map[float64]string{2: "Scaled: new ÷ 2.00", 0.5: "Scaled: new × 2.00", 0.0001: "Scaled: new × 10,000"} {
		if got := (Scale{Mode: model.Scaled, Base: 1, New: 1 / factor}).Label(); got != want {
			t.Errorf("%v reads %q, want %q", factor, got, want)
		}
	}
}

func TestAScaledChangeSaysSo(t *testing.T) {
	scale := Scale{Mode: model.Scaled, Base: 1, New: 0.5}
	if got := DiffFlat.Compare("ms", scale).Change.Label(); got != "Scaled Δ flat" {
		t.Errorf("the column is headed %q", got)
	}
	if got := scale.Phrase(10, 12, "ms") + "; " + scale.Phrase(10, 0, "ms"); got != "-40.0% after scaling; gone" {
		t.Errorf("the phrases are %q", got)
	}
}

func TestAScaleThatIsRefusedSaysWhy(t *testing.T) {
	emptyBase := cpu
	emptyBase.Base = model.Totals{}
	timed, untimed := model.Info{Duration: time.Second}, model.Info{}
	for _, c := range []struct {
		sides Sides
		mode  model.ScalingMode
		want  string
	}{
		{Sides{Header: cpu, Scaling: model.Scaling{Snapshot: true}}, model.Shares, "snapshots are compared as measured"},
		{Sides{Header: cpu}, model.Scaled, "the sides have no code in common to scale by"},
		{Sides{Header: emptyBase}, model.Shares, "one side is empty"},
		{Sides{Header: cpu, Base: []model.Info{timed}, New: []model.Info{timed, untimed}}, model.PerSecond, "a profile does not record its duration"},
		{Sides{Header: cpu}, "log", `"log" is not a way to scale`},
	} {
		if scale, err := c.sides.Scale(c.mode); err == nil || err.Error() != c.want || scale != Unscaled {
			t.Errorf("%s gives %+v and %v, want no scale and %q", c.mode, scale, err, c.want)
		}
	}
}

func TestOneProfileIsNeverScaled(t *testing.T) {
	if scale, err := (Sides{Header: single}).Scale(model.Shares); scale != Unscaled || err != nil {
		t.Errorf("got %+v and %v", scale, err)
	}
}

func TestOnlyTheAutomaticScaleGivesTheVerdictsReason(t *testing.T) {
	sides := Sides{Header: cpu, Scaling: model.Scaling{Scaled: true, Factor: 4, Unchanged: 4, Reason: "the runs differ in length"}}
	for mode, want := range map[model.ScalingMode]string{
		"":             "Changes are scaled (new ÷ 4.00, minus base), because the runs differ in length.",
		model.Scaled:   "Changes are scaled (new ÷ 4.00, minus base), so that unchanged code is equal.",
		model.Absolute: "",
	} {
		scale, _ := sides.Scale(mode)
		wantEqual(t, string(mode), scale.Sentence(), want)
	}
}

func TestTheLabelsAndSentencesOfScales(t *testing.T) {
	wantEqual(t, "label", Unscaled.Label(), "As measured")
	wantEqual(t, "label", byShare.Label(), "Shares")
	wantEqual(t, "label", perSecond.Label(), "Per second")
	wantEqual(t, "sentence", byShare.Sentence(), "Figures are shares of each side's own total.")
	wantEqual(t, "sentence", perSecond.Sentence(), "Figures are per second of each side's recording.")
}

func TestAChangeInRunningText(t *testing.T) {
	for _, c := range []struct {
		scale      Scale
		base, next int64
		want       string
	}{
		{Unscaled, 250, 280, "+30.0 ms (+12.0%)"},
		{Unscaled, 40, 40, "no change"},
		{Unscaled, 0, 40, "+40.0 ms (new)"},
		{Unscaled, 40, 0, "-40.0 ms (gone)"},
		{Unscaled, -10, 190, "+200 ms (+2000%)"}, // not a factor, since the base is negative
		{halved, 10, 30, "+50.0% after scaling"},
		{halved, 0, 30, "new"},
		{byShare, 10, 100, "+15.0% of the total"}, // from 10% to 25%
		{byShare, 10, 40, "no change"},
		{perSecond, 10, 100, "+10.0 ms/s (+100%)"},
	} {
		wantEqual(t, c.scale.Label(), c.scale.Phrase(c.base, c.next, "ms"), c.want)
	}
}

func TestTheColumnsOfAFigureUnderEachScale(t *testing.T) {
	rows := []model.DiffRow{{Cost: model.Cost{BaseFlat: 10, Flat: 100}}}
	columns := func(s Scale) []Column[model.DiffRow] { return DiffFlat.Compare("ms", s).All() }
	wantTable(t, Tabulate(columns(halved), rows, 0), `
		Base flat | New flat | Scaled Δ flat | %
		10.0 ms   | 100 ms   | +40.0 ms      | +400%`)
	wantTable(t, Tabulate(columns(byShare), rows, 0), `
		Base flat | New flat | Δ flat | %
		10.0%     | 25.0%    | +15.0% | +150%`)
	wantTable(t, Tabulate(columns(perSecond), rows, 0), `
		Base flat | New flat  | Δ flat     | %
		10.0 ms/s | 20.0 ms/s | +10.0 ms/s | +100%`)

	// A spreadsheet gets the sides as recorded, and the change in the unit of its column.
	for _, c := range []struct {
		scale  Scale
		change float64
		unit   string
	}{{Unscaled, 90, "ms"}, {halved, 40, "ms, scaled"}, {byShare, 15, "percentage points"}, {perSecond, 10, "ms per second"}} {
		compared := DiffFlat.Compare("ms", c.scale)
		wantEqual(t, "new", compared.New.Export(rows[0]), tabular.Int(100))
		wantEqual(t, "change", compared.Change.Export(rows[0]), tabular.Float(c.change))
		wantEqual(t, "unit", compared.Change.Unit, c.unit)
	}
}

func TestCostThatGrowsWithTheRunIsNoChangeUnderAnyScale(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		// The new side is the base side times a whole factor, in every respect.
		factor, total, duration := 1+random.Int64N(50), 1+random.Int64N(1e12), time.Duration(1+random.Int64N(1e11))
		h := cpu
		h.Base.Total, h.Total = total, total*factor
		sides := Sides{
			Header: h, Scaling: model.Scaling{Scaled: true, Factor: float64(factor), Unchanged: float64(factor)},
			Base: []model.Info{{Duration: duration}}, New: []model.Info{{Duration: duration * time.Duration(factor)}},
		}
		base := 1 + random.Int64N(total)
		for _, mode := range []model.ScalingMode{model.AutoScaling, model.Scaled, model.Shares, model.PerSecond} {
			scale, err := sides.Scale(mode)
			same, doubled := scale.Change(base, base*factor), scale.Ratio(base, 2*base*factor)
			if err != nil || same != 0 || math.Abs(doubled-1) > 1e-9 {
				t.Fatalf("%s, with %d times %d: the change is %v and a doubling is %v (%v)", mode, base, factor, same, doubled, err)
			}
		}
	}
}

func TestOnlyAFunctionThatOneSideLacksHasAFlatThatIsNewOrGone(t *testing.T) {
	wantText(t, Unscaled.FlatPhrase(model.Cost{BaseFlat: 40, BaseCum: 90, Cum: 50}, "ms"), "-40.0 ms")
	wantText(t, halved.FlatPhrase(model.Cost{Flat: 40, BaseCum: 90, Cum: 50}, "ms"), "+20.0 ms after scaling")
	wantText(t, Unscaled.FlatPhrase(model.Cost{BaseFlat: 40, BaseCum: 90}, "ms"), "-40.0 ms (gone)")
	wantText(t, Unscaled.FlatPhrase(model.Cost{BaseFlat: 40, Flat: 50, BaseCum: 90, Cum: 90}, "ms"), "+10.0 ms (+25.0%)")
}
