package describe

import (
	"math"
	"slices"
	"strings"

	"proflens/internal/units"
	"proflens/model"
)

// A Step is one row of the waterfall that leads from a comparison's base total to its new one.
type Step struct {
	// Finding has the name and the figures. It has a direction only if the step is a finding or a move.
	model.Finding
	// Part is empty for the totals, for a move, and for the finding (everything) where its parts follow.
	Part model.PartKind
	// Nested is set for a side effect, and for the parts that make up the finding (everything).
	Nested bool
	// Bar is empty for a move.
	Bar Bar
}

// A Bar runs from the sum before a step to the sum after it, on an axis from 0 to 1.
type Bar struct {
	From, To float64
	Tone     Tone
	// Total is set for the first and the last bar, and Cut too if the axis leaves out their start.
	Total, Cut bool
	// Hollow marks a difference that is no finding, so that colour is not the only signal.
	Hollow bool
}

// The names of the first and the last step.
const (
	BaseTotal = "Base total"
	NewTotal  = "New total"
)

// UsualMoves is how many moves a page lists, so that the renames of a refactoring do not bury the rest.
const UsualMoves = 5

// Steps returns a verdict's breakdown between the two totals, and then what only moved.
// A breakdown that has nothing to tell apart is left out.
func Steps(d model.Diff) (steps []Step) {
	if v := d.Verdict; len(v.Findings) > 0 || slices.ContainsFunc(v.Breakdown, func(p model.Part) bool { return p.Function != "" }) {
		steps = waterfall(d)
	}
	for _, move := range d.Verdict.Moves {
		steps = append(steps, Step{Finding: move})
	}
	return steps
}

func waterfall(d model.Diff) []Step {
	total := func(name string, base, next int64) Step {
		return Step{Finding: model.Finding{Frame: model.Frame{Name: name}, Base: base, New: next}, Bar: Bar{Tone: Muted, Total: true}}
	}
	findings, sum := d.Verdict.Findings, float64(d.Base.Total)
	steps := []Step{total(BaseTotal, d.Base.Total, 0)}
	steps[0].Bar.To = sum
	add := func(s Step) {
		s.Bar = Bar{From: sum, To: sum + float64(s.New-s.Base), Tone: findingTone(s.Finding), Hollow: s.Direction == "" && s.Part != model.AddedPart}
		steps = append(steps, s)
	}
	everything := slices.IndexFunc(findings, func(f model.Finding) bool { return f.Kind == model.WholeProgram })
	nested := false
	for _, p := range d.Verdict.Breakdown {
		s := Step{Finding: model.Finding{Frame: p.Frame, Base: p.Base, New: p.New}, Part: p.Kind}
		switch {
		case p.Kind == model.FindingPart:
			s.Finding = findings[slices.IndexFunc(findings, func(f model.Finding) bool { return f.Name == p.Name })]
			s.Nested = s.Cause != ""
		case p.Kind != model.FilteredPart && everything >= 0:
			if !nested && p.Kind == model.RestPart { // the finding's only part would repeat its figures
				s.Finding = findings[everything]
				break
			}
			if !nested {
				add(Step{Finding: findings[everything]})
			}
			nested, s.Nested = true, true
		}
		add(s)
		sum = steps[len(steps)-1].Bar.To
	}
	steps = append(steps, total(NewTotal, d.Base.Total, d.Total))
	steps[len(steps)-1].Bar.To = sum
	fitAxis(steps)
	return steps
}

// fitAxis gives the changes at least half of the axis, however small they are beside the totals.
func fitAxis(steps []Step) {
	low, high := steps[0].Bar.To, steps[0].Bar.To
	for _, s := range steps {
		low, high = min(low, s.Bar.To), max(high, s.Bar.To)
	}
	start := 0.0
	if high > low {
		start = max(0, low-(high-low))
	}
	for i := range steps {
		b := &steps[i].Bar
		b.From, b.To, b.Cut = max(0, b.From-start)/max(1, high-start), (b.To-start)/max(1, high-start), b.Total && start > 0
	}
}

// Breakdown returns the columns for Steps. Those that no step has a figure for are left out.
func Breakdown(steps []Step, unit string) []Column[Step] {
	type column = Column[Step]
	figure := func(h Heading, cell func(Step) Cell) column { return column{Heading: h, Cell: cell} }
	side := func(title, skipped string, value func(Step) int64) column {
		return figure(Heading{Title: title, Role: SideRole}, func(s Step) Cell {
			if s.Bar.Total && s.Name == skipped {
				return Cell{}
			}
			return Cell{Text: units.Format(value(s), unit)}
		})
	}
	columns := []column{
		side("Base", NewTotal, func(s Step) int64 { return s.Base }),
		side("New", BaseTotal, func(s Step) int64 { return s.New }),
		figure(Heading{Title: "Change", Tip: "New minus base, as recorded", Role: SideRole, Spare: 1}, func(s Step) Cell {
			if s.Bar.Total && s.Name == BaseTotal || s.Direction == model.Moved {
				return Cell{}
			}
			return Cell{Text: units.Signed(float64(s.New-s.Base), unit), Tone: findingTone(s.Finding)}
		}),
	}
	if slices.ContainsFunc(steps, func(s Step) bool { return s.Direction != "" }) {
		title, tip := "Of base total", "The change as a share of the base total: after scaling, or per unit of work where that is stated"
		if sharesAreScaled(steps) {
			title = "Scaled, of base total"
		}
		columns = append(columns, figure(Heading{Title: title, Tip: tip, Role: RemarkRole}, findingShare))
	}
	remark := func(title, tip string, spare int, text func(Step) string) column {
		return figure(Heading{Title: title, Tip: tip, Role: RemarkRole, Spare: spare}, func(s Step) Cell {
			if !sampled(s) {
				return Cell{}
			}
			return Cell{Text: text(s), Tone: Muted}
		})
	}
	if slices.ContainsFunc(steps, sampled) {
		columns = append(columns,
			remark("95% interval", "Where the true change lies", 2,
				func(s Step) string { return units.SignedPercent(s.Low) + " to " + units.SignedPercent(s.High) }),
			remark("Samples", "The numbers of samples behind the two figures", 3,
				func(s Step) string { return units.Count(s.BaseSamples) + " → " + units.Count(s.NewSamples) }))
	}
	tip := "Parts that share no sample, and lead from the base total to the new one"
	return append(columns, column{Heading: Heading{Title: "Breakdown", Tip: tip, Field: "name"}, Cell: stepName})
}

// sharesAreScaled reports whether some finding's share is visibly not its recorded change over the base total.
func sharesAreScaled(steps []Step) bool {
	const tolerance = 0.03
	total := steps[0]
	return total.Bar.Total && total.Base != 0 && slices.ContainsFunc(steps, func(s Step) bool {
		return beyondNoise(s.Direction) && math.Abs(units.Share(s.New-s.Base, total.Base)-s.Share) > tolerance*math.Abs(s.Share)
	})
}

func sampled(s Step) bool { return beyondNoise(s.Direction) && !s.Exact }

func findingShare(s Step) Cell {
	switch s.Direction {
	case "":
		return Cell{}
	case model.Moved:
		return Cell{Text: units.Percent(s.Share) + " " + Moved, Tone: Muted}
	}
	return Cell{Text: units.SignedPercent(s.Share), Tone: findingTone(s.Finding)}
}

func stepName(s Step) Cell {
	cell := Cell{Text: s.Name, Badge: string(s.Direction), BadgeTone: findingTone(s.Finding), Note: StepNote(s)}
	switch {
	case s.Kind == model.SideEffect:
		cell.Badge, cell.BadgeTone = "side effect", Muted
	case s.Part == model.UncertainPart:
		cell.Badge, cell.BadgeTone = "uncertain", Warning
	}
	return cell
}

// StepNote says how a step comes about: its cause, where it moved from, or which samples it has and the frames that hold them.
func StepNote(s Step) string {
	switch {
	case s.Kind == model.SideEffect && s.Cause != "":
		return s.Activity + ", caused by " + s.Cause
	case s.Kind == model.SideEffect:
		return s.Activity
	case s.Kind == model.WholeProgram && s.Part == model.RestPart:
		return "all the code that no other finding holds"
	case s.Kind == model.WholeProgram:
		return "the parts below, taken together"
	case s.Kind == model.MovedCost:
		return "from " + s.From
	}
	var notes []string
	if s.Within != "" {
		notes = append(notes, "only "+s.Within)
	}
	if s.From != "" {
		notes = append(notes, "the base has this code in "+s.From)
	}
	if len(s.Chain) > 1 {
		notes = append(notes, "in "+strings.Join(s.Chain, " → "))
	}
	return strings.Join(notes, "; ")
}
