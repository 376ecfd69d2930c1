package describe

import (
	"math"
	"strings"
	"testing"

	"proflens/model"
)

// slower has a finding with a side effect, an uncertain part and a move.
func slower() model.Diff {
	h := cpu
	h.Base.Total, h.Total = 100, 135
	return model.Diff{Header: h, Verdict: model.Verdict{
		Sentence: "Slower.", Context: "Equal runs.", Advice: "Record longer.",
		Findings: []model.Finding{
			{Frame: function("grow"), Direction: model.Regressed, Base: 1, New: 21, Share: 0.2, Exact: true, Within: "its own code", Chain: []string{"main", "grow"}},
			{Frame: function("gc"), Direction: model.Regressed, Base: 2, New: 12, Share: 0.1, Exact: true,
				Kind: model.SideEffect, Activity: "garbage collection", Cause: "grow"},
		},
		Breakdown: []model.Part{
			{Frame: function("grow"), Kind: model.FindingPart, Base: 1, New: 21},
			{Frame: function("gc"), Kind: model.FindingPart, Base: 2, New: 12},
			{Frame: function("log"), Kind: model.UncertainPart, Base: 7, New: 14},
			{Frame: model.Frame{Name: model.EverythingElse}, Kind: model.RestPart, Base: 90, New: 88},
		},
		Moves: []model.Finding{{Frame: function("next"), Direction: model.Moved, Kind: model.MovedCost, From: "old", Base: 5, New: 5, Share: 0.05}},
	}}
}

func TestAVerdictIsPrintedWithItsBreakdown(t *testing.T) {
	got := strings.Join(strings.Fields(printed(false, func(p Printer) { p.Verdict(slower(), 0) })), " ")
	want := "Slower. Equal runs. Record longer. base new change of base total breakdown " +
		"100 ms Base total " +
		"1.00 ms 21.0 ms +20.0 ms +20.0% grow (regressed) only its own code; in main → grow " +
		"2.00 ms 12.0 ms +10.0 ms +10.0% gc (side effect) garbage collection, caused by grow " +
		"7.00 ms 14.0 ms +7.00 ms log (uncertain) " +
		"90.0 ms 88.0 ms -2.00 ms (everything else) " +
		"135 ms +35.0 ms New total " +
		"5.00 ms 5.00 ms 5.0% moved next (moved) from old"
	if got != want {
		t.Errorf("the verdict reads\n%s, want\n%s", got, want)
	}
}

func TestTheWaterfallLeadsFromOneTotalToTheOther(t *testing.T) {
	d := slower()
	d.Verdict.Findings = append(d.Verdict.Findings, model.Finding{
		Frame: model.Frame{Name: model.Everything}, Kind: model.WholeProgram, Direction: model.Regressed, Base: 97, New: 102,
	})
	// The sums run from 100 to 137, so the axis starts at 63.
	want := []struct {
		name     string
		from, to float64
		nested   bool
	}{
		{BaseTotal, 63, 100, false}, {"grow", 100, 120, false}, {"gc", 120, 130, true}, {model.Everything, 130, 135, false},
		{"log", 130, 137, true}, {model.EverythingElse, 137, 135, true}, {NewTotal, 63, 135, false},
	}
	steps := Steps(d)
	for i, w := range want {
		s := steps[i]
		if s.Name != w.name || s.Nested != w.nested || s.Bar.Cut != (w.from == 63) ||
			math.Abs(63+74*s.Bar.From-w.from) > 1e-9 || math.Abs(63+74*s.Bar.To-w.to) > 1e-9 {
			t.Errorf("step %d is %s with %+v, want %+v", i, s.Name, s.Bar, w)
		}
	}
}

func TestAChangeOfEverythingElseIsOneRow(t *testing.T) {
	d := slower()
	d.Verdict = model.Verdict{
		Findings: []model.Finding{{
			Frame: model.Frame{Name: model.Everything}, Kind: model.WholeProgram, Direction: model.Regressed, Base: 100, New: 135, Share: 0.35, Exact: true,
		}},
		Breakdown: []model.Part{{Frame: model.Frame{Name: model.EverythingElse}, Kind: model.RestPart, Base: 100, New: 135}},
	}
	got := strings.Join(strings.Fields(printed(false, func(p Printer) { p.Verdict(d, 0) })), " ")
	want := "base new change of base total breakdown 100 ms Base total " +
		"100 ms 135 ms +35.0 ms +35.0% (everything) (regressed) all the code that no other finding holds 135 ms +35.0 ms New total"
	if got != want {
		t.Errorf("the verdict reads\n%s, want\n%s", got, want)
	}
}

func TestAScaledShareSaysSo(t *testing.T) {
	// The new run was far shorter, so grow costs less as recorded, although it has regressed.
	d := slower()
	d.Verdict.Findings[0].Base, d.Verdict.Findings[0].New = 30, 21
	if got := printed(false, func(p Printer) { p.Verdict(d, 0) }); !strings.Contains(got, "scaled, of base total") {
		t.Errorf("-9 ms stands beside +20%% with no word of scaling:\n%s", got)
	}
}
