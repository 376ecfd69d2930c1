package verdict

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/report"
	"proflens/internal/units"
	"proflens/model"
)

// sentence is the headline.
func (o *outcome) sentence() string {
	h := o.Table.Header
	switch {
	case o.captureInterval != 0 && h.Kept+h.Base.Kept != 0:
		return o.addedBetween()
	case o.Outcome == model.Changed:
		return o.firstFinding()
	case o.Outcome == model.NotTested:
		return "Not tested: " + o.countProblem + o.largestDifference()
	case o.hasNothingToTest():
		return "Too few samples: " + o.Empty
	}
	if name := o.calibration.movedFunctionInView(o.evidence); name != "" {
		return fmt.Sprintf("Only one side has %s. The other has that cost under another name, which the filters leave out", name)
	}
	text := o.nothingFound()
	if o.Total.Moved && !o.isByShare() {
		text = o.totalMoved() + ". " + text
		if o.Outcome == model.TooFewSamples && !o.isOneFunction() {
			text += o.largestDifference()
		}
	} else if len(o.Moves) > 0 && o.Moves[0].Share >= tuning.NoticeableChange && !o.hasNothingToCompareWith() {
		text += fmt.Sprintf(". Cost only moved from %s to %s%s", o.Moves[0].From, o.Moves[0].Name, andMore(len(o.Moves)-1, "move"))
	}
	return text
}

// hasNothingToTest reports whether the values have no counts, a side is empty, or nothing is in view.
func (o *outcome) hasNothingToTest() bool {
	h := o.Table.Header
	return !o.calibration.isTestable(h) || h.Kept+h.Base.Kept == 0
}

// isByShare reports whether functions are compared by share, because the totals are counters
// of two processes and depend on their uptime.
func (o *outcome) isByShare() bool {
	return o.sinceStart && o.workRatio == 0 && o.captureInterval == 0 && !ratiosAgree(o.Ratio, o.nominalRatio())
}

func (o *outcome) nothingFound() string {
	h := o.Table.Header
	switch {
	case o.Outcome == model.NoChange && o.Total.Erratic:
		return "No function stands out from the rest, but the runs differ too much to show a slowdown of everything under about " + roughPercent(o.total.detectable)
	case o.Outcome == model.NoChange && o.isByShare():
		return "No function's share changed beyond noise"
	case o.Outcome == model.NoChange && o.Total.Moved:
		return "No function stands out from the rest"
	case o.Outcome == model.NoChange:
		return "No change beyond noise"
	case !isFiltered(h) && o.commonShare() < tuning.MinAgreeingShare:
		return "The sides have too little code in common to be compared by function"
	case !isFiltered(h) && o.isOneFunction():
		p := o.Breakdown[0]
		return fmt.Sprintf("Too few samples outside %s to tell its change, %s, from a run of another length", p.Name, o.fromTo(p.Base, p.New))
	}
	cause := "Too few samples"
	switch {
	case o.isByShare():
		cause = "No function's share changed for certain"
	case o.RecordLonger == 0 && !o.snapshot:
		cause = "The costs of all functions vary widely between the runs"
	}
	if o.Detectable >= units.Share(h.Base.Kept, h.Base.Total) {
		return cause + ": noise could hide almost any change in a function"
	}
	return fmt.Sprintf("%s: noise could hide a change of up to about %s of the total", cause, roughPercent(o.Detectable))
}

// largestDifference is a further sentence on the first uncertain part, if there is one.
func (o *outcome) largestDifference() string {
	at := slices.IndexFunc(o.Breakdown, func(p model.Part) bool { return p.Kind == model.UncertainPart })
	if at < 0 {
		return ""
	}
	p := o.Breakdown[at]
	return fmt.Sprintf(". The largest difference is in %s: %s", p.Name, o.fromTo(p.Base, p.New))
}

// addedBetween says what one process added to its counters between two captures, and who added most.
func (o *outcome) addedBetween() string {
	h := o.Table.Header
	size := func(base, changed int64) int64 { return max(changed-base, base-changed) }
	added, verb := size(h.Base.Kept, h.Kept), "added"
	if strings.HasPrefix(h.Type.Name, "alloc") {
		verb = "allocated"
	}
	if added == 0 {
		return fmt.Sprintf("Nothing was %s in the %s between the two captures", verb, formatDuration(o.captureInterval.Abs()))
	}
	text := fmt.Sprintf("%s %s in the %s between the two captures", units.Format(added, h.Type.Unit), verb, formatDuration(o.captureInterval.Abs()))
	var largest model.Part
	for _, p := range o.Breakdown {
		if p.Function != "" && size(p.Base, p.New) > size(largest.Base, largest.New) {
			largest = p
		}
	}
	if largest.Name != "" {
		text += fmt.Sprintf(", %s of it by %s", roughPercent(units.Share(size(largest.Base, largest.New), added)), largest.Name)
	}
	return text
}

func (o *outcome) firstFinding() string {
	f, h := o.Findings[0], o.Table.Header
	name, within := f.Name, ""
	switch {
	case f.Kind == model.WholeProgram && len(o.Findings) > 2:
		name = fmt.Sprintf("Everything but %d functions", len(o.Findings)-1)
	case f.Kind == model.WholeProgram && len(o.Findings) == 2:
		name = "Everything but " + o.Findings[1].Name
	case f.Kind == model.WholeProgram:
		name = "Everything"
	case f.Kind == model.SideEffect:
		name += " (" + f.Activity + ")"
	}
	if f.Within != "" {
		within = " in " + f.Within
	}
	more := andMore(len(o.Findings)-1, "finding")
	if o.perSecond && o.Scaling.Scaled {
		return fmt.Sprintf("%s %s%s: %s, which per second is %s of the base total%s", name, f.Direction, within, o.fromToInTime(f.Base, f.New), roughPercent(math.Abs(f.Share)), more)
	}
	text := fmt.Sprintf("%s %s%s: %s, %s of the base total", name, f.Direction, within, o.fromTo(f.Base, f.New), roughPercent(math.Abs(f.Share)))
	if measured := units.Share(f.New-f.Base, h.Base.Total); roughPercent(math.Abs(measured)) != roughPercent(math.Abs(f.Share)) || measured*f.Share < 0 {
		text += " after scaling"
		if math.Abs(measured) < math.Abs(f.Share)*min(1, o.Scale)/4 && o.workRatio == 0 && o.nominalScale() == 1 {
			text += "; it may be a fixed cost"
		}
	}
	if text += more; f.Kind == model.WholeProgram {
		text += o.largestDifference()
	}
	return text
}

// totalMoved says how the total changed.
func (o *outcome) totalMoved() string {
	h := o.Table.Header
	subject, verb := "The total", "rose"
	if isFiltered(h) {
		subject = "What the filters keep"
	}
	if h.Base.Kept == 0 {
		return subject + " rose from nothing"
	}
	if o.Total.Share < 0 {
		verb = "fell"
	}
	text := fmt.Sprintf("%s %s by %s%s", subject, verb, roughPercent(math.Abs(o.Total.Share)), o.perUnit())
	if o.workRatio == 0 && !o.perSecond && o.durationRatio != 0 && !ratiosAgree(o.durationRatio, 1) && ratiosAgree(1+o.Total.Share, o.durationRatio) {
		text += fmt.Sprintf(", and the time recorded went from %s to %s", formatDuration(o.durations[report.Base]), formatDuration(o.durations[report.New]))
	}
	if o.Total.Change == model.WithinNoise {
		text += ", which may be noise"
	}
	return text
}

// perUnit returns the phrase for what the nominal scale holds equal, such as " per second".
// It is empty if the totals compare directly.
func (a assumptions) perUnit() string {
	switch {
	case a.perSecond:
		return " per second"
	case a.workRatio != 0 && a.workRatio != 1 && !a.snapshot:
		return " per unit of work"
	case a.runRatio() != 1:
		return " per run"
	case a.rateRatio != 1:
		return " in time"
	}
	return ""
}

// context says what a verdict rests on.
func (o *outcome) context() string {
	sentences := []string{o.totals(), o.assumptionSentences()}
	if len(o.Findings) > 1 {
		sentences = append(sentences, fmt.Sprintf("The findings add up to %s of the base total.", units.SignedPercent(o.Net)))
	}
	switch {
	case o.countProblem != "":
		sentences = append(sentences, "Without sample counts, noise cannot be estimated, so any of the differences may be noise.")
	case o.hasNothingToTest() || o.captureInterval != 0:
	case o.exact:
		sentences = append(sentences, "The counts are exact.")
	default:
		sentences = append(sentences, o.testedOn())
	}
	if o.total.detectable > o.Detectable && (o.Outcome != model.NoChange || !o.Total.Erratic) {
		sentences = append(sentences, fmt.Sprintf("A slowdown of everything would have to be about %s to show.", roughPercent(o.total.detectable)))
	}
	if benchmarks := len(o.calibration.benchmarks); benchmarks > 0 {
		sentences = append(sentences, fmt.Sprintf("Each of the %d benchmarks is scaled on its own.", benchmarks))
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func (o *outcome) totals() string {
	h := o.Table.Header
	switch {
	case o.perSecond:
		return "Total " + o.fromToInTime(h.Base.Total, h.Total) + "."
	case h.Base.Total == 0 || h.Total == 0 || o.rateRatio != 1 || o.isByShare():
		return "Total " + o.fromTo(h.Base.Total, h.Total) + "."
	}
	return fmt.Sprintf("Total %s (%s).", o.fromTo(h.Base.Total, h.Total), units.SignedPercent(float64(h.Total)/float64(h.Base.Total)-1))
}

// assumptionSentences says what was assumed about the values. It also states a scale that
// differs from the nominal one, since a slowdown of everything shows nowhere else.
func (o *outcome) assumptionSentences() string {
	h, times := o.Table.Header, o.Scale/o.nominalScale()
	var text string
	if o.rateRatio != 1 {
		text = fmt.Sprintf("The new side was sampled %s times as often, so the sides are compared as time. ", formatFactor(o.rateRatio))
	}
	switch {
	case o.snapshot || h.Base.Total == 0 || h.Total == 0:
	case o.captureInterval < 0:
		text += "Both files hold the counters of one process since its start. The base is the later capture."
	case o.captureInterval > 0:
		text += "Both files hold the counters of one process since its start, so new minus base is what happened in between."
	case o.isByShare():
		text += "These counters run from the start of each process, so the totals depend on uptime, and functions are compared by share."
	case !o.calibration.scale.estimated && !o.expectsNominal() && !o.sinceStart:
		text += "The sides share too little code to tell which did more work, so figures are as measured: a longer run would look slower."
	case isAboutOne(times):
	case o.perSecond:
		text += fmt.Sprintf("Per second, unchanged code is %s times as busy.", formatFactor(times))
	default:
		work, reasons := "less work, ", "a faster machine, or a speed-up of everything"
		if times > 1 {
			work, reasons = "more work, ", "a slower machine, or a slowdown of everything"
		}
		if o.workRatio == 0 {
			reasons = work + reasons
		}
		text += fmt.Sprintf("Unchanged code costs %s times as much%s: %s.", formatFactor(times), o.perUnit(), reasons)
	}
	return strings.TrimSpace(text)
}

func (o *outcome) testedOn() string {
	h, text := o.Table.Header, "Tested on "
	if o.unequalWeights {
		text += "about "
	}
	samples := o.tallyOfValues(h.Base.Kept, h.Kept)
	text += fmt.Sprintf("%s and %s samples", units.Count(int64(math.Round(samples.Base))), units.Count(int64(math.Round(samples.New))))
	if o.runs != [2]int{1, 1} {
		text += fmt.Sprintf(" from %s and %s", units.Counted(int64(o.runs[report.Base]), "base run"), units.Counted(int64(o.runs[report.New]), "new run"))
	}
	// Detectable holds for a function of middling size. In a small or a new one, less stands out.
	hasSmallerFinding := slices.ContainsFunc(o.Findings, func(f model.Finding) bool { return math.Abs(f.Share) < o.Detectable })
	switch {
	case o.Detectable >= 1:
	case o.Outcome == model.NoChange:
		text += fmt.Sprintf(". Noise could hide a change of up to about %s of the total", roughPercent(o.Detectable))
	case o.Outcome == model.Changed && hasSmallerFinding:
		text += fmt.Sprintf(". The findings are beyond noise, but in a function that varies more, noise could hide up to about %s of the total", roughPercent(o.Detectable))
	case o.Outcome == model.Changed:
		text += fmt.Sprintf(". In other functions, noise could hide a change of up to about %s of the total", roughPercent(o.Detectable))
	}
	return text + "."
}

// advice says what would give a firmer verdict.
func (o *outcome) advice() string {
	if o.captureInterval != 0 || o.hasNothingToTest() {
		return ""
	}
	var all []string
	if o.Total.Moved && o.workRatio == 0 && !o.snapshot && !o.perSecond && (o.Outcome != model.Changed || !ratiosAgree(o.Scale, o.nominalScale())) {
		all = append(all, "If both sides did the same work, say so (--work same), and the total is tested too.")
	}
	tooFewSamples, tooFewRuns := o.Outcome == model.TooFewSamples && !o.hasNothingToCompareWith(), min(o.runs[report.Base], o.runs[report.New]) < 3
	switch {
	case tooFewSamples && o.perSecond:
		all = append(all, "A longer range, or a higher rate of sampling, would show smaller changes.")
	case o.RecordLonger > 0:
		all = append(all, fmt.Sprintf("Record about %.0f times as long to see a change of %s.", o.RecordLonger, roughPercent(tuning.NoticeableChange)))
	case tooFewSamples && o.snapshot:
		all = append(all, "Take the snapshots further apart, or sample the heap more finely.")
	case tooFewSamples:
		all = append(all, "More runs a side, a quieter machine or a steadier load would show smaller changes.")
	case tooFewRuns && o.Total.Moved && o.Total.Change == model.WithinNoise:
		all = append(all, "Give three or more runs a side to test the total against their spread.")
	case o.Total.Erratic:
		all = append(all, "More runs a side, or a quieter machine, would show a smaller change of the total.")
	}
	return strings.Join(all, " ")
}

func (e *evidence) fromTo(base, changed int64) string {
	unit := e.Table.Header.Type.Unit
	return units.Format(base, unit) + " → " + units.Format(changed, unit)
}

// fromToInTime is fromTo for ranges, whose figures mean little without their lengths.
func (e *evidence) fromToInTime(base, changed int64) string {
	unit := e.Table.Header.Type.Unit
	return fmt.Sprintf("%s in %s → %s in %s", units.Format(base, unit), formatDuration(e.durations[report.Base]), units.Format(changed, unit), formatDuration(e.durations[report.New]))
}

func formatDuration(d time.Duration) string { return units.Format(int64(d), "nanoseconds") }

// formatFactor writes a ratio with enough digits that a small one does not round to zero.
func formatFactor(times float64) string {
	return strings.TrimSuffix(fmt.Sprintf("%.*f", 2+max(0, int(-math.Log10(times))), times), ".00")
}

// roughPercent writes an estimated share without spurious precision.
func roughPercent(share float64) string {
	if share < 0.0195 {
		return units.Percent(math.Max(share, 0.00001))
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func andMore(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return " (and " + units.Counted(int64(n), "more "+noun) + ")"
}
