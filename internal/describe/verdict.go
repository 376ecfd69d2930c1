package describe

import (
	"slices"
	"strings"

	"proflens/internal/units"
	"proflens/model"
)

// findingTone is the tone of a finding's direction.
func findingTone(f model.Finding) Tone {
	switch f.Direction {
	case model.Regressed:
		return Regressed
	case model.Improved:
		return Improved
	}
	return Muted
}

// VerdictTone is that of the first finding, or a warning where a verdict without one is no all-clear.
func VerdictTone(v model.Verdict) Tone {
	switch {
	case len(v.Findings) > 0:
		return findingTone(v.Findings[0])
	case len(v.Breakdown) > 0 && v.Breakdown[0].Kind == model.AddedPart: // counters rise as a matter of course
	case v.Outcome == model.TooFewSamples || v.Total.Moved || v.Total.Erratic:
		return Warning
	}
	return Plain
}

// Grounds is the paragraph under a verdict's headline: what it rests on, and what would make it firmer.
func Grounds(v model.Verdict) string { return strings.TrimSpace(v.Context + " " + v.Advice) }

// Inconclusive reports whether a verdict lacks the evidence to call a change harmless.
func Inconclusive(v model.Verdict) bool {
	return v.Outcome == model.NotTested || v.Outcome == model.TooFewSamples || v.Total.Erratic
}

// Regression says what makes a verdict fail a gate.
func Regression(v model.Verdict) string {
	size := units.Percent(v.Net) + " of the base total"
	at := slices.IndexFunc(v.Findings, func(f model.Finding) bool { return f.Direction == model.Regressed })
	switch {
	case at < 0:
		return "the values, which cannot be tested for noise, rose by " + size
	case len(v.Findings) == 1:
		return v.Findings[at].Name + ", by " + size
	}
	return "the findings, " + v.Findings[at].Name + " above all, add up to " + size
}

// Gate says how a verdict fares against a limit on regressions, which is a share of the base total.
func Gate(v model.Verdict, limit float64) string {
	gate := "the gate, which is at " + units.Percent(limit) + " of the base total"
	switch {
	case v.Empty != "":
		return "The gate has nothing to judge: " + v.Empty + "."
	case v.Fails(limit):
		return "This fails " + gate + ": " + Regression(v) + "."
	case Inconclusive(v):
		return "This passes " + gate + ", but only because there is too little evidence."
	}
	return "This passes " + gate + "."
}

// Verdict writes the headline, its grounds, the breakdown with at most so many moves, or all for 0, and the changed lines.
func (p Printer) Verdict(d model.Diff, maxMoves int) {
	p.Heading(d.Verdict.Sentence)
	p.Paragraph(Grounds(d.Verdict))
	steps := Steps(d)
	shown := len(steps) - len(d.Verdict.Moves) + len(First(d.Verdict.Moves, maxMoves))
	p.Table(Tabulate(Breakdown(steps, d.Type.Unit), steps, shown))
	p.changedLines(d.Verdict.Findings)
}
