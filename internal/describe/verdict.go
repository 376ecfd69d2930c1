package describe

import (
	"slices"
	"strings"

	"proflens/internal/units"
	"proflens/model"
)

// FindingRows returns the rows for Findings: each cause with its side effects after it, and then what only moved.
func FindingRows(v model.Verdict) []model.Finding { return slices.Concat(v.Findings, v.Moves) }

// Findings returns the columns for FindingRows. Those that no row has a figure for are left out.
func Findings(rows []model.Finding, unit string) []Column[model.Finding] {
	type column = Column[model.Finding]
	base := Amount("Base", "base", unit, func(f model.Finding) int64 { return f.Base })
	next := Amount("New", "new", unit, func(f model.Finding) int64 { return f.New })
	base.Role, next.Role = SideRole, SideRole
	columns := []column{base, next, {
		Heading: Heading{Title: "Of base total", Tip: "The change that the test saw, as a share of the base total", Role: RemarkRole},
		Cell:    findingShare,
	}}
	remark := func(title, tip string, spare int, text func(model.Finding) string) column {
		return column{Heading: Heading{Title: title, Tip: tip, Role: RemarkRole, Spare: spare}, Cell: func(f model.Finding) Cell {
			if !sampled(f) {
				return Cell{}
			}
			return Cell{Text: text(f), Tone: Muted}
		}}
	}
	if slices.ContainsFunc(rows, sampled) {
		columns = append(columns,
			remark("95% interval", "Where the true change lies", 1,
				func(f model.Finding) string { return units.SignedPercent(f.Low) + " to " + units.SignedPercent(f.High) }),
			remark("Samples", "The counts that the test saw, in the base and in the new profile. Those of a part are of the one call, or the own code, that changed", 2, findingSamples))
	}
	return append(columns, column{Heading: Heading{Title: "Finding", Tip: "Where a change enters the call tree", Field: "name"}, Cell: findingName})
}

func sampled(f model.Finding) bool { return !f.Exact && f.Direction != model.Moved }

func findingSamples(f model.Finding) string {
	text := units.Count(f.BaseSamples) + " → " + units.Count(f.NewSamples)
	if f.Part {
		return "part: " + text
	}
	return text
}

func findingShare(f model.Finding) Cell {
	if f.Direction == model.Moved {
		return Cell{Text: units.Percent(f.Share) + " " + Moved, Tone: Muted}
	}
	return Cell{Text: units.SignedPercent(f.Share), Tone: findingTone(f)}
}

func findingName(f model.Finding) Cell {
	cell := Cell{Text: f.Name, Badge: string(f.Direction), BadgeTone: findingTone(f), Note: FindingNote(f)}
	if f.Kind == model.SideEffect {
		cell.Badge, cell.BadgeTone = "side effect", Muted
	}
	return cell
}

// FindingNote says how a finding comes about: its cause, where it moved from, or the chain of frames that hold it.
func FindingNote(f model.Finding) string {
	switch {
	case f.Kind == model.SideEffect && f.Cause != "":
		return f.Activity + ", caused by " + f.Cause
	case f.Kind == model.SideEffect:
		return f.Activity
	case f.Kind == model.WholeProgram:
		return "a change of the total that no function explains"
	case f.From != "":
		return "from " + f.From
	case len(f.Chain.Names()) > 1:
		return "in " + strings.Join(f.Chain.Names(), " → ")
	}
	return ""
}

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

// Gate says how a verdict fares against a limit on regressions, which is a share of the base total.
func Gate(v model.Verdict, limit float64) string {
	gate := "the gate, which is at " + units.Percent(limit) + " of the base total"
	if _, failed := v.Regression(limit); failed {
		return "This fails " + gate + "."
	}
	if Inconclusive(v) {
		return "This passes " + gate + ", only for want of evidence."
	}
	return "This passes " + gate + "."
}

// Verdict writes the headline, its grounds and at most so many findings.
func (p Printer) Verdict(d model.Diff, most int) {
	p.Heading(d.Verdict.Sentence)
	p.Paragraph(Grounds(d.Verdict))
	rows := FindingRows(d.Verdict)
	p.Table(Tabulate(Findings(rows, d.Type.Unit), rows, most))
}
