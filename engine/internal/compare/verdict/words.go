package verdict

import (
	"fmt"
	"math"
	"strings"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/report"
	"proflens/internal/units"
	"proflens/model"
)

var sideNames = [2]string{report.New: "new", report.Base: "base"}

// obstacle says why two sides cannot be tested, if they cannot.
func obstacle(h model.Header, counts [2]sampling.Counts) (model.Outcome, string) {
	switch base, changed := counts[report.Base], counts[report.New]; {
	case base.Problem != "" && base.Problem == changed.Problem:
		return model.NotTested, fmt.Sprintf("Not tested: %s %s", h.Type.Name, base.Problem)
	case base.Weight == 0 && changed.Weight == 0 && base.Problem+changed.Problem == "":
		return model.TooFewSamples, "Too few samples: both sides are empty"
	}
	for side, c := range counts {
		if c.Problem != "" {
			return model.NotTested, fmt.Sprintf("Not tested: %s on the %s side %s", h.Type.Name, sideNames[side], c.Problem)
		}
	}
	for side, c := range counts {
		if c.Weight == 0 {
			return model.TooFewSamples, fmt.Sprintf("Too few samples: the %s side is empty", sideNames[side])
		}
	}
	return "", ""
}

func (b *Basis) untested(table *report.Joined) Result {
	v := model.Verdict{Outcome: b.outcome, Sentence: b.obstacle, Context: b.totals(table.Header), Scale: b.scale, Detectable: 1}
	if b.outcome != model.NotTested {
		return Result{Verdict: v}
	}
	largest, size := 0, 0.0
	for frame, c := range table.Costs {
		if change := math.Abs(float64(c.Flat) - float64(c.BaseFlat)); change > size {
			largest, size = frame, change
		}
	}
	v.Context += " Rows are ranked by size, and any of them may be noise."
	if size > 0 {
		c := table.Costs[largest]
		v.Sentence += fmt.Sprintf(". The largest difference is in %s: %s", table.Frames[largest].Name, fromTo(c.BaseFlat, c.Flat, table.Header))
	}
	return Result{Verdict: v}
}

// doubtScale withdraws a quiet verdict whose scale is only that of one function.
func (r *Result) doubtScale(table *report.Joined) {
	h := table.Header
	for frame, c := range table.Costs {
		if max(units.Share(c.Flat, h.Total), units.Share(c.BaseFlat, h.Base.Total)) >= dominant {
			r.Outcome = model.TooFewSamples
			r.Sentence = fmt.Sprintf("Too few samples outside %s to tell its change, %s, from a run of another length",
				table.Frames[frame].Name, fromTo(c.BaseFlat, c.Flat, h))
		}
	}
}

func fromTo(base, changed int64, h model.Header) string {
	return units.Format(base, h.Type.Unit) + " → " + units.Format(changed, h.Type.Unit)
}

// about writes an estimate without the digits that it does not have.
func about(share float64) string {
	if share < 0.0195 {
		return units.Percent(math.Max(share, 0.00001))
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func (b *Basis) sentence(v model.Verdict, h model.Header, kept noise.Tally) string {
	switch v.Outcome {
	case model.NoChange:
		return "No change beyond noise"
	case model.TooFewSamples:
		// With this many samples on each side, counting is not what hides a change.
		const plenty = 3000
		cause := "Too few samples"
		if min(kept.Base, kept.New)/kept.Weight()/b.model.Clumping() > plenty {
			cause = "Too few samples for runs that differ this much"
		}
		if v.Detectable >= float64(h.Base.Kept)/float64(h.Base.Total) {
			return cause + ": hardly any change could be seen"
		}
		return fmt.Sprintf("%s: changes under about %s of the total cannot be seen", cause, about(v.Detectable))
	}
	f := v.Findings[0]
	text := fmt.Sprintf("%s %s: %s, %s of the base total", f.Name, f.Direction, fromTo(f.Base, f.New, h), about(math.Abs(f.Share)))
	if math.Abs(b.scale-1) > 0.1 {
		text += " after scaling"
		if math.Abs(float64(f.New)-float64(f.Base)) < math.Abs(f.Share)*float64(h.Base.Total)*min(1, b.scale)/4 {
			text += "; it may be a fixed cost"
		}
	}
	if more := len(v.Findings) - 1; more == 1 {
		text += " (and 1 more finding)"
	} else if more > 1 {
		text += fmt.Sprintf(" (and %d more findings)", more)
	}
	return text
}

// totals states the scale beside the change of the total, since a slowdown of
// everything shows nowhere else.
func (b *Basis) totals(h model.Header) string {
	text := "Total " + fromTo(h.Base.Total, h.Total, h)
	if h.Base.Total == 0 || h.Total == 0 {
		return text + "."
	}
	change := float64(h.Total)/float64(h.Base.Total) - 1
	sign := ""
	if change > 0 {
		sign = "+"
	}
	digits := 2 + max(0, int(-math.Log10(b.scale)))
	text += fmt.Sprintf(" (%s%s). Unchanged code is %.*f× as large", sign, units.Percent(change), digits, b.scale)
	each := b.scale * float64(b.runs[report.Base]) / float64(b.runs[report.New])
	if b.runs[report.Base] != b.runs[report.New] {
		text += fmt.Sprintf(", or %.2f× per run", each)
	}
	switch {
	case each > 1.05:
		return text + ": a longer run, a slower machine or a slowdown of everything."
	case each < 0.95:
		return text + ": a shorter run, a faster machine or a speed-up of everything."
	}
	return text + "."
}

func (b *Basis) context(v model.Verdict, h model.Header) string {
	var text strings.Builder
	samples := func(side int, value int64) string {
		return units.Count(int64(math.Round(float64(value) / b.counts[side].Weight)))
	}
	roughly := ""
	if b.counts[report.Base].ByRecord != nil || b.counts[report.New].ByRecord != nil {
		roughly = "about "
	}
	fmt.Fprintf(&text, "%s Tested on %s%s and %s samples", b.totals(h), roughly, samples(report.Base, h.Base.Kept), samples(report.New, h.Kept))
	if b.runs != [2]int{1, 1} {
		fmt.Fprintf(&text, " from %d and %d runs", b.runs[report.Base], b.runs[report.New])
	}
	if v.Outcome != model.TooFewSamples && v.Detectable < 1 {
		fmt.Fprintf(&text, "; changes under about %s of the total may go unseen", about(v.Detectable))
	}
	return text.String() + "."
}
