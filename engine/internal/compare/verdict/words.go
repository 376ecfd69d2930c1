package verdict

import (
	"fmt"
	"math"
	"strings"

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

func largestDifference(table *report.Joined) string {
	largest, size := 0, 0.0
	for frame, c := range table.Costs {
		if change := math.Abs(float64(c.Flat) - float64(c.BaseFlat)); change > size {
			largest, size = frame, change
		}
	}
	if size == 0 {
		return ""
	}
	c := table.Costs[largest]
	return fmt.Sprintf(". The largest difference is in %s: %s", table.Frames[largest].Name, fromTo(c.BaseFlat, c.Flat, table.Header))
}

// doubtScale withdraws a quiet verdict whose scale is only that of one function.
func (b *Basis) doubtScale(table *report.Joined) {
	r, h := &b.Whole, table.Header
	for frame, c := range table.Costs {
		if max(units.Share(c.Flat, h.Total), units.Share(c.BaseFlat, h.Base.Total)) >= dominant {
			if b.perSecond {
				r.Sentence = fmt.Sprintf("%s, nearly all of it in %s", b.totalMoved(r.Verdict, h), table.Frames[frame].Name)
				return
			}
			r.Outcome, r.RecordLonger, r.Advice = model.TooFewSamples, 0, workHint
			r.Sentence = fmt.Sprintf("%s. Too few samples outside %s to tell its change, %s, from a run of another length",
				b.totalMoved(r.Verdict, h), table.Frames[frame].Name, fromTo(c.BaseFlat, c.Flat, h))
		}
	}
}

func fromTo(base, changed int64, h model.Header) string {
	return units.Format(base, h.Type.Unit) + " → " + units.Format(changed, h.Type.Unit)
}

// fromToInTime is fromTo for ranges, whose figures mean little without their lengths.
func (p premise) fromToInTime(base, changed int64, h model.Header) string {
	unit := h.Type.Unit
	return fmt.Sprintf("%s in %s → %s in %s", units.Format(base, unit), p.duration(report.Base), units.Format(changed, unit), p.duration(report.New))
}

// about writes an estimate without the digits that it does not have.
func about(share float64) string {
	if share < 0.0195 {
		return units.Percent(math.Max(share, 0.00001))
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// totalMoved says how the total changed.
func (b *Basis) totalMoved(v model.Verdict, h model.Header) string {
	subject, verb := "The total", "rose"
	if isFiltered(h) {
		subject = "What is in view"
	}
	if h.Base.Kept == 0 {
		return subject + " rose from nothing"
	}
	if v.Total.Share < 0 {
		verb = "fell"
	}
	text := fmt.Sprintf("%s %s by %s", subject, verb, about(math.Abs(v.Total.Share)))
	switch {
	case b.perSecond:
		text += " per second"
	case b.work != 0 && b.work != 1 && !b.snapshot:
		text += " per unit of work"
	case b.runRatio() != 1:
		text += " per run"
	}
	if b.work == 0 && !b.perSecond && b.length != 0 && !near(b.length, 1) && near(1+v.Total.Share, b.length) {
		text += fmt.Sprintf(", and the time recorded went from %s to %s", b.duration(report.Base), b.duration(report.New))
	}
	if v.Total.Change == model.WithinNoise {
		text += ", which may be noise"
	}
	return text
}

func (p premise) duration(side int) string {
	return units.Format(int64(p.durations[side]), "nanoseconds")
}

func (b *Basis) sentence(v model.Verdict, h model.Header, t total) string {
	if v.Outcome == model.Changed {
		return b.firstFinding(v, h)
	}
	text := b.nothingFound(v, h, t)
	if v.Total.Moved {
		text = b.totalMoved(v, h) + ". " + text
	}
	if len(v.Moves) > 0 {
		text += fmt.Sprintf(". Cost only moved from %s to %s%s", v.Moves[0].From, v.Moves[0].Name, andMore(len(v.Moves)-1, "move"))
	}
	return text
}

func (b *Basis) nothingFound(v model.Verdict, h model.Header, t total) string {
	switch {
	case v.Outcome == model.NoChange && v.Total.Erratic:
		return "No function stands out from the rest, but the runs differ too much to show a slowdown of everything under about " + about(t.detectable)
	case v.Outcome == model.NoChange && v.Total.Moved:
		return "No function stands out from the rest"
	case v.Outcome == model.NoChange:
		return "No change beyond noise"
	}
	cause := "Too few samples"
	if v.RecordLonger == 0 && !b.snapshot {
		cause = "Too few samples for runs that differ this much"
	}
	if v.Detectable >= units.Share(h.Base.Kept, h.Base.Total) {
		return cause + ": hardly any change in a function could be seen"
	}
	return fmt.Sprintf("%s: changes under about %s of the total cannot be seen", cause, about(v.Detectable))
}

func (b *Basis) firstFinding(v model.Verdict, h model.Header) string {
	f := v.Findings[0]
	name := f.Name
	switch f.Kind {
	case model.WholeProgram:
		name = "Everything"
	case model.SideEffect:
		name += " (" + f.Activity + ")"
	}
	more := andMore(len(v.Findings)-1, "finding")
	if b.perSecond && b.scaling.Scaled {
		return fmt.Sprintf("%s %s: %s, which per second is %s of the base total%s", name, f.Direction, b.fromToInTime(f.Base, f.New, h), about(math.Abs(f.Share)), more)
	}
	text := fmt.Sprintf("%s %s: %s, %s of the base total", name, f.Direction, fromTo(f.Base, f.New, h), about(math.Abs(f.Share)))
	measured := (float64(f.New) - float64(f.Base)) / float64(h.Base.Total)
	if f.Kind == model.WholeProgram && b.evenScale() != 1 || f.Kind != model.WholeProgram && math.Abs(v.Scale-1) > 0.1 && math.Abs(measured/f.Share-1) > 0.1 {
		text += " after scaling"
		if math.Abs(measured) < math.Abs(f.Share)*min(1, v.Scale)/4 && b.work == 0 && b.evenScale() == 1 {
			text += "; it may be a fixed cost"
		}
	}
	return text + more
}

func andMore(n int, noun string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(" (and 1 more %s)", noun)
	}
	return fmt.Sprintf(" (and %d more %ss)", n, noun)
}

const workHint = "If both sides did the same work, say so (--work same), and the total is tested too."

// advice says what would give a firmer verdict.
func (b *Basis) advice(v model.Verdict) string {
	var all []string
	single := min(b.runs[report.Base], b.runs[report.New]) < 3
	if v.Total.Moved && b.work == 0 && !b.snapshot && !b.perSecond && (v.Outcome != model.Changed || !near(v.Scale, b.evenScale())) {
		all = append(all, workHint)
	}
	switch {
	case v.Outcome == model.TooFewSamples && b.perSecond:
		all = append(all, "A longer range, or a higher rate of sampling, would show smaller changes.")
	case v.RecordLonger > 0:
		all = append(all, fmt.Sprintf("Record about %.0f times as long to see a change of %s.", v.RecordLonger, about(coarsest)))
	case v.Outcome == model.TooFewSamples && b.snapshot:
		all = append(all, "Take the snapshots further apart, or sample the heap more finely.")
	case v.Outcome == model.TooFewSamples:
		all = append(all, "Longer recordings would not help: record on a quieter machine, or under a steadier load.")
	case single && v.Total.Moved && v.Total.Change == model.WithinNoise:
		all = append(all, "Give three or more runs a side to test the total against their spread.")
	case v.Total.Erratic:
		all = append(all, "More runs a side, or a quieter machine, would show a smaller change of the total.")
	}
	return strings.Join(all, " ")
}

func totalsAlone(h model.Header) string {
	text := "Total " + fromTo(h.Base.Total, h.Total, h)
	if h.Base.Total == 0 || h.Total == 0 {
		return text
	}
	return text + " (" + units.SignedPercent(float64(h.Total)/float64(h.Base.Total)-1) + ")"
}

// totals states the scale beside the change of the total, since a slowdown of
// everything shows nowhere else.
func (b *Basis) totals(h model.Header) string {
	text := totalsAlone(h)
	if b.perSecond {
		text = "Total " + b.fromToInTime(h.Base.Total, h.Total, h)
	}
	if b.snapshot || h.Base.Total == 0 || h.Total == 0 {
		return text + "."
	}
	scale := b.scaling.Unchanged
	if b.perSecond {
		return text + fmt.Sprintf(". Per second, unchanged code is %.2f× as busy.", scale/b.evenScale())
	}
	text += fmt.Sprintf(". Unchanged code is %.*f× as large", 2+max(0, int(-math.Log10(scale))), scale)
	each := scale / b.evenScale()
	if b.work != 0 && b.work != 1 {
		text += fmt.Sprintf(", or %.2f× per unit of work", each)
	} else if b.runRatio() != 1 {
		text += fmt.Sprintf(", or %.2f× per run", each)
	}
	switch {
	case each > 1.05 && b.work != 0:
		return text + ": a slower machine or a slowdown of everything."
	case each < 0.95 && b.work != 0:
		return text + ": a faster machine or a speed-up of everything."
	case each > 1.05:
		return text + ": a longer run, a slower machine or a slowdown of everything."
	case each < 0.95:
		return text + ": a shorter run, a faster machine or a speed-up of everything."
	}
	return text + "."
}

// context says what a verdict rests on. Blamed is set where a function answers for the change of the total, and so for the scale.
func (b *Basis) context(v model.Verdict, h model.Header, t total, blamed bool) string {
	if b.exact {
		return b.totals(h) + " The counts are exact."
	}
	var text strings.Builder
	samples := func(side int, value int64) string {
		return units.Count(int64(math.Round(float64(value) / b.weight[side])))
	}
	roughly := ""
	if b.uneven {
		roughly = "about "
	}
	totals := b.totals(h)
	if blamed {
		totals = totalsAlone(h) + "."
	}
	fmt.Fprintf(&text, "%s Tested on %s%s and %s samples", totals, roughly, samples(report.Base, h.Base.Kept), samples(report.New, h.Kept))
	if b.runs != [2]int{1, 1} {
		fmt.Fprintf(&text, " from %d and %d runs", b.runs[report.Base], b.runs[report.New])
	}
	if v.Outcome != model.TooFewSamples && v.Detectable < 1 {
		fmt.Fprintf(&text, "; changes under about %s of the total may go unseen", about(v.Detectable))
	}
	if t.detectable > v.Detectable && (v.Outcome != model.NoChange || !v.Total.Erratic) {
		fmt.Fprintf(&text, ". A slowdown of everything would show from about %s", about(t.detectable))
	}
	if b.roots.factors != nil {
		fmt.Fprintf(&text, ". Each of the %d benchmarks has a scale of its own", len(b.roots.factors))
	}
	return text.String() + "."
}
