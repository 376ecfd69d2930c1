package verdict

import (
	"cmp"
	"context"
	"slices"
	"time"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/internal/units"
	"proflens/model"
)

// Input is a comparison under one query.
type Input struct {
	Table *report.Joined
	// Runs are the files of each side. A single one is the view that the table was made from.
	Runs [2][]Run
	Work model.Work
	// OnlyCounting allows for no other noise, for a caller that knows of a change and wants its name.
	OnlyCounting bool
	// AsMeasured takes the sides for snapshots, whatever their sample type.
	AsMeasured bool
	// Allocated returns how much more a frame has allocated on the new side. It is nil unless the values are memory in use.
	Allocated func(name string) (int64, error)
}

// A Run is one file of a side.
type Run struct {
	View   *view.View
	Counts sampling.Counts
	// Kept is the cost that passes the filters, and Duration is 0 where it was not recorded.
	Kept     int64
	Duration time.Duration
}

// A Basis is the scale and the noise of two whole profiles. They hold under
// every filter: a view of one regressed function must not scale it away.
type Basis struct {
	// Whole is the result without filters.
	Whole Result

	premise
	// obstacle says why nothing can be tested, and outcome what to make of that.
	obstacle string
	outcome  model.Outcome
	scaling  model.Scaling
	model    noise.Model
	tests    []noise.Tally
	roots    roots
	traits   map[string]trait // by function
	// typical is the weight of a typical sample, as in noise.Tally.
	typical float64
}

// A Result is the verdict under one query.
type Result struct {
	model.Verdict
	// marks holds the frames that stand out, by position in the joined table. It is nil if none was tested.
	marks map[int]changes
}

// Mark sets the changes of the row of the frame at a position in the joined table.
func (r Result) Mark(position int, row *model.DiffRow) {
	if r.marks != nil {
		c := r.marks[position]
		row.FlatChange, row.CumChange = cmp.Or(c.flat, model.WithinNoise), cmp.Or(c.cum, model.WithinNoise)
	}
}

// Calibrate examines a comparison of functions without filters. The counts are those of whole sides.
func Calibrate(ctx context.Context, in Input, counts [2]sampling.Counts) (*Basis, error) {
	b := &Basis{premise: newPremise(in, counts)}
	b.outcome, b.obstacle = obstacle(in.Table.Header, counts)
	if b.obstacle != "" {
		scale := b.evenScale()
		if b.outcome == model.NotTested && !b.snapshot {
			scale = cmp.Or(roughScale(in.Table), scale)
		}
		// Without a test, only the clock can show that the runs differ in length.
		b.scaling = b.scalingAt(scale, b.length != 0 && near(scale, b.runRatio()*b.length))
		b.Whole = b.untested(in)
		return b, nil
	}
	f, err := newField(ctx, in, b.premise, nil)
	if err != nil {
		return nil, err
	}
	b.tests, b.roots, b.typical = f.tests(), f.roots, f.kept.Weight()
	r, err := f.interpret(ctx)
	if err != nil {
		return nil, err
	}
	b.model, b.traits = r.Model, f.traits(r)
	b.scaling = b.scalingAt(b.scale(r.Ratio), f.differsInLength(r.Model))
	b.Whole, err = b.result(f, r)
	if err != nil {
		return nil, err
	}
	if len(b.Whole.Findings) == 0 && !near(r.Ratio, f.even()) && b.work == 0 {
		b.doubtScale(in.Table)
	}
	return b, nil
}

// Scaling says how the sides are shown under any query of the same sample type.
func (b *Basis) Scaling() model.Scaling { return b.scaling }

// scalingAt decides how the sides are shown, given the scale of unchanged code.
func (p premise) scalingAt(scale float64, differsInLength bool) model.Scaling {
	s := model.Scaling{Factor: p.evenScale(), Unchanged: scale, Snapshot: p.snapshot}
	switch {
	case p.snapshot:
		s.Reason = "these are snapshots"
	case p.work == 1:
		s.Reason = "the sides did the same work"
	case p.work != 0:
		s.Reason = "the sides did different amounts of work"
	case p.perSecond && p.length != 1:
		s.Reason = "the ranges differ in length"
	case p.hasEqualLengths():
		s.Reason = "the runs are equally long"
	case differsInLength && !near(scale, s.Factor):
		s.Factor, s.Reason = scale, "the runs differ in length"
	default:
		s.Reason = "the runs do not clearly differ in length"
	}
	s.Scaled = s.Factor != 1
	if s.Scaled && s.Factor == p.runRatio() {
		s.Reason = "the sides have different numbers of runs"
	}
	return s
}

// Examine returns the verdict under any query of the same sample type.
func (b *Basis) Examine(ctx context.Context, in Input) (Result, error) {
	if b.obstacle != "" {
		return b.untested(in), nil
	}
	if h := in.Table.Header; h.Kept == 0 && h.Base.Kept == 0 {
		v := b.newVerdict(model.TooFewSamples, total{})
		v.Sentence, v.Context = "Too few samples: none passes the filters", b.totals(h)
		return Result{Verdict: v}, nil
	}
	f, err := newField(ctx, in, b.premise, b)
	if err != nil {
		return Result{}, err
	}
	t := f.newTest(b.model, f.tests(), f.kept)
	causes, err := f.causes(ctx, t)
	if err != nil {
		return Result{}, err
	}
	return b.result(f, reading{t, causes})
}

func (b *Basis) newVerdict(outcome model.Outcome, t total) model.Verdict {
	return model.Verdict{Outcome: outcome, Scale: b.scaling.Unchanged, Scaling: b.scaling, Total: t.TotalChange, Detectable: 1}
}

func (b *Basis) culprits() map[string]model.Change {
	found := map[string]model.Change{}
	for _, f := range slices.Backward(b.Whole.Findings) {
		if f.Kind != model.WholeProgram {
			found[f.Function] = f.Direction
		}
	}
	return found
}

// roughScale is the median ratio of values that cannot be turned into counts, or 0.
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
		return 0
	}
	return noise.MedianRatio(cells)
}

func (b *Basis) result(f *field, r reading) (Result, error) {
	h := f.Table.Header
	t := b.testTotal(f.Input, max(1, samplesIn(f.kept)/2))
	v := b.newVerdict(model.TooFewSamples, t)
	v.Detectable, v.Moves = f.ofBase(r.detectable(f.kept)), f.movedCosts(r)
	findings := f.findings(r)
	if err := f.doubtGarbage(findings); err != nil {
		return Result{}, err
	}
	charged := f.chargeTotal(r, t, findings)
	blamed := len(charged) > len(findings) && charged[len(findings)].Kind == model.OwnCode
	v.Findings = inOrder(charged)
	same := !slices.ContainsFunc(f.Table.Costs, func(c model.Cost) bool { return c.Flat != c.BaseFlat || c.Cum != c.BaseCum })
	switch {
	case len(v.Findings) > 0:
		v.Outcome = model.Changed
	case same || r.isFine(f.kept):
		v.Outcome = model.NoChange
	case !b.snapshot:
		v.RecordLonger = r.recordLonger(f.kept)
	}
	v.Sentence, v.Context, v.Advice = b.sentence(v, h, t), b.context(v, h, t, blamed), b.advice(v)
	marks := f.marks(r, len(v.Findings) > 0)
	for _, x := range v.Findings {
		if at, ok := frames.Find(f.Table.Frames, x.Name); ok && marks[int(at)] == (changes{}) && (x.Share > 0) == (float64(x.New) > float64(x.Base)*b.scaling.Factor) {
			marks[int(at)] = changes{cum: x.Direction}
		}
	}
	return Result{v, marks}, nil
}

// untested is the result where no function can be tested. Runs can still test the total.
func (b *Basis) untested(in Input) Result {
	h, t := in.Table.Header, b.testTotal(in, 0)
	v := b.newVerdict(b.outcome, t)
	v.Sentence, v.Context = b.obstacle, b.totals(h)
	switch {
	case b.work != 0 && (t.Change == model.Regressed || t.Change == model.Improved):
		v.Outcome, v.Findings = model.Changed, []model.Finding{everything(h, t, t.Share*units.Share(h.Base.Kept, h.Base.Total))}
		v.Sentence, v.Context = b.sentence(v, h, t), v.Context+" "+b.obstacle+"."
	case b.outcome == model.NotTested:
		v.Sentence += largestDifference(in.Table)
		v.Context += " Rows are ranked by size, and any of them may be noise."
	default:
		if t.Moved {
			v.Sentence += ". The total went " + fromTo(h.Base.Kept, h.Kept, h)
		}
		return Result{v, map[int]changes{}}
	}
	return Result{Verdict: v}
}
