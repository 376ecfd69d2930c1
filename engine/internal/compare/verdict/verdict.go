// Package verdict says whether two sides differ beyond noise, and names the
// frames where the changes enter the call tree. docs/verdict.md has the method.
package verdict

import (
	"cmp"
	"context"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/report"
	"proflens/model"
)

// Input is a comparison under one query.
type Input struct {
	Sides report.Sides
	Table *report.Joined
	// Runs are the files of each side that has several.
	Runs [2][]Run
}

// A Basis is the scale and the noise of two whole profiles. They hold under
// every filter: a view of one regressed function must not scale it away.
type Basis struct {
	// Whole is the result without filters.
	Whole Result

	// obstacle says why nothing can be tested, and outcome what to make of that.
	obstacle string
	outcome  model.Outcome
	scale    float64
	counts   [2]sampling.Counts
	runs     [2]int
	model    noise.Model
	tests    []noise.Tally
	traits   map[string]trait // by function
}

// A Result is the verdict under one query.
type Result struct {
	model.Verdict
	// changes holds the frames that stand out, by position in the joined table.
	changes map[int]changes
}

type changes struct{ flat, cum model.Change }

// Mark sets the changes of the row of the frame at a position in the joined table.
func (r Result) Mark(position int, row *model.DiffRow) {
	if r.Outcome != model.NotTested {
		c := r.changes[position]
		row.FlatChange, row.CumChange = cmp.Or(c.flat, model.WithinNoise), cmp.Or(c.cum, model.WithinNoise)
	}
}

// Calibrate examines a comparison of functions without filters.
func Calibrate(ctx context.Context, in Input, counts [2]sampling.Counts) (*Basis, error) {
	b := &Basis{counts: counts, scale: 1, runs: [2]int{max(1, len(in.Runs[0])), max(1, len(in.Runs[1]))}}
	b.outcome, b.obstacle = obstacle(in.Table.Header, counts)
	if b.obstacle != "" {
		if b.outcome == model.NotTested {
			b.scale = roughScale(in.Table)
		}
		b.Whole = b.untested(in.Table)
		return b, nil
	}
	f, err := newField(ctx, in, counts)
	if err != nil {
		return nil, err
	}
	b.tests, b.traits = f.tests(), f.traits()
	if counts[report.Base].Snapshot {
		f.anchor()
	}
	r, err := f.interpret(ctx)
	if err != nil {
		return nil, err
	}
	b.model, b.scale = r.Model, f.scale(r.Ratio)
	b.Whole = b.result(f, r)
	if len(r.causes) == 0 && !f.nearEqual(r.Ratio) {
		b.Whole.doubtScale(in.Table)
	}
	return b, nil
}

// Examine returns the verdict under any query of the same sample type.
func (b *Basis) Examine(ctx context.Context, in Input) (Result, error) {
	if b.obstacle != "" {
		return b.untested(in.Table), nil
	}
	if h := in.Table.Header; h.Kept == 0 && h.Base.Kept == 0 {
		return Result{Verdict: model.Verdict{
			Outcome: model.TooFewSamples, Sentence: "Too few samples: none passes the filters",
			Context: b.totals(h), Scale: b.scale, Detectable: 1,
		}}, nil
	}
	f, err := newField(ctx, in, b.counts)
	if err != nil {
		return Result{}, err
	}
	f.culprits = b.culprits()
	t := newTest(b.model, f.tests(), f.kept)
	causes, err := f.causes(ctx, t)
	return b.result(f, reading{t, causes}), err
}

func (b *Basis) culprits() map[string]model.Change {
	found := map[string]model.Change{}
	for _, f := range slices.Backward(b.Whole.Findings) {
		found[f.Function] = f.Direction
	}
	return found
}

// scale turns a ratio of samples into one of values.
func (f *field) scale(ratio float64) float64 {
	return ratio * f.counts[report.New].Weight / f.counts[report.Base].Weight
}

// roughScale is the median ratio of values that cannot be turned into counts.
func roughScale(table *report.Joined) float64 {
	const enough = 3
	var cells []noise.Tally
	// Functions with a hundredth of the total get a full vote.
	unit := float64(max(table.Header.Total, table.Header.Base.Total)) / 5000
	for _, c := range table.Costs {
		if c.Flat > 0 && c.BaseFlat > 0 {
			cells = append(cells, noise.Counted(float64(c.BaseFlat)/unit, float64(c.Flat)/unit))
		}
	}
	if len(cells) < enough {
		return 1
	}
	return noise.MedianRatio(cells)
}

// coarsest is the largest share of what is in view that may go unseen under "no change".
const coarsest = 0.05

func (b *Basis) result(f *field, r reading) Result {
	h := f.Table.Header
	r.causes = f.withoutMoves(r.test, r.causes)
	ofBase := b.counts[report.Base].Weight / float64(h.Base.Total)
	detectable := r.detectable(f.kept)
	out := Result{Verdict: model.Verdict{Scale: b.scale, Detectable: detectable * ofBase, Findings: f.findings(r, ofBase)}}
	same := !slices.ContainsFunc(f.Table.Costs, func(c model.Cost) bool { return c.Flat != c.BaseFlat || c.Cum != c.BaseCum })
	switch {
	case len(out.Findings) > 0:
		out.Outcome, out.changes = model.Changed, f.changes(r)
	case same || detectable <= coarsest*max(f.kept.Base, f.kept.New/r.Ratio):
		out.Outcome = model.NoChange
	default:
		out.Outcome = model.TooFewSamples
	}
	out.Sentence, out.Context = b.sentence(out.Verdict, h, f.kept), b.context(out.Verdict, h)
	return out
}

// findings joins the causes that have one frame and one direction, largest first.
func (f *field) findings(r reading, ofBase float64) (all []model.Finding) {
	var margins []float64
	for _, c := range r.causes {
		s := f.suspects[c.suspect]
		frame, cost, direction := f.Table.Frames[s.frame], f.Table.Costs[s.frame], r.direction(c.Tally)
		at := slices.IndexFunc(all, func(x model.Finding) bool { return x.Name == frame.Name && x.Direction == direction })
		if at < 0 {
			at, margins = len(all), append(margins, 0)
			all = append(all, model.Finding{Frame: frame, Kind: model.OwnCode, Direction: direction, Base: cost.BaseCum, New: cost.Cum})
		}
		var samples [2]float64
		for _, m := range c.members {
			samples[m.side] += m.samples
		}
		x := &all[at]
		x.BaseSamples += int64(math.Round(samples[report.Base]))
		x.NewSamples += int64(math.Round(samples[report.New]))
		x.Share += c.Growth(r.Ratio) * ofBase
		margins[at] = math.Hypot(margins[at], r.Margin(c.Tally, s.spread)*ofBase)
		x.Low, x.High = x.Share-margins[at], x.Share+margins[at]
	}
	slices.SortStableFunc(all, func(a, b model.Finding) int { return cmp.Compare(math.Abs(b.Share), math.Abs(a.Share)) })
	return all
}

// changes tests every frame by itself, so a culprit's wrappers and leaves stand out too.
func (f *field) changes(r reading) map[int]changes {
	all := map[int]changes{}
	set := func(s id, change model.Change) {
		frame := f.suspects[s].frame
		c, cost := all[frame], f.Table.Costs[frame]
		if f.suspects[s].self {
			c.flat = change
		} else {
			c.cum = change
			if cost.Flat == cost.Cum && cost.BaseFlat == cost.BaseCum {
				c.flat = change
			}
		}
		all[frame] = c
	}
	for i, s := range f.suspects {
		if r.standsOut(s.whole, s.spread) {
			set(id(i), r.direction(s.whole))
		}
	}
	for _, c := range r.causes {
		if direction := r.direction(c.Tally); direction == r.direction(f.suspects[c.suspect].whole) {
			set(c.suspect, direction)
		}
	}
	return all
}
