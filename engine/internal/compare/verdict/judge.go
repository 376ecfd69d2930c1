package verdict

import (
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
	"proflens/engine/internal/report"
	"proflens/model"
)

// A trait is what the table's figures do not tell of one function.
type trait struct {
	// weight is that of its typical sample, and factor what its root multiplies the new side by.
	weight, factor float64
	spread         noise.Spread
	interrupt      bool
	// moved is set for a function whose cost moved, and besideMove for one whose
	// call paths may differ between the sides because of that.
	moved, besideMove bool
}

var plain = trait{weight: 1, factor: 1}

func (f *field) traits(r reading) map[string]trait {
	all := map[string]trait{}
	homes := f.homes()
	for i, s := range f.suspects {
		if s.part != through {
			continue
		}
		t := trait{weight: s.whole.Weight(), factor: 1, spread: s.spread, interrupt: s.role == runtimes.Interrupt, besideMove: f.beneath[id(i)]}
		if homes[i] != none {
			t.factor = f.factors[homes[i]]
		}
		if t != plain {
			all[f.frameOf(id(i)).Function] = t
		}
	}
	for frame, marks := range f.marks(r, false) {
		if marks.cum == model.Moved {
			all[f.Table.Frames[frame].Function] = trait{weight: 1, factor: 1, moved: true}
		}
	}
	return all
}

// isFiltered reports whether some cost of either side is out of view.
func isFiltered(h model.Header) bool { return h.Kept != h.Total || h.Base.Kept != h.Base.Total }

// Judge returns the test for the nodes of a call tree, or the calls of a function,
// with the given header. It is nil when nothing can be tested. It reads no samples.
func (b *Basis) Judge(h model.Header) func(function string, base, changed int64) model.Change {
	if b.outcome == model.NotTested {
		return nil
	}
	if b.obstacle != "" {
		return func(string, int64, int64) model.Change { return model.WithinNoise }
	}
	// With all samples in view, the graph must not contradict a quiet verdict.
	quiet := len(b.Whole.Findings) == 0 && !isFiltered(h)
	t := b.newTest(b.model, b.tests, b.counted(h.Base.Kept, h.Kept))
	found := b.culprits()
	return func(function string, base, changed int64) model.Change {
		own, ok := b.traits[function]
		if !ok {
			own = plain
		}
		x := b.counted(base, changed)
		x.New *= own.factor
		x.Square = x.Size() * own.weight
		direction, isCulprit := found[function]
		// A culprit may be spread over many paths. It is known to have changed, so
		// each path needs only the evidence of a single test.
		const singleTest = 3.84
		switch {
		case !isCulprit && (own.moved || own.besideMove && (base == 0 || changed == 0)):
			return model.Moved
		case quiet || own.interrupt:
			return model.WithinNoise
		case isCulprit && direction == t.direction(x) && t.Score(x) > singleTest:
			return direction
		case isCulprit && b.work != 0 && b.Whole.Total.Change == direction && x.Deviance(b.even()) > singleTest*t.Clumping() &&
			(x.Growth(b.even()) > 0) == (direction == model.Regressed):
			return direction
		}
		return t.change(x, own.spread)
	}
}

// A Row is one of the parts that a table splits the cost into, such as a tag's value.
type Row struct {
	Base, New int64
	// Runs holds the row's cost in each run, for a side that has several.
	Runs [2][]int64
	// Change is where the outcome goes.
	Change *model.Change
}

// JudgeRows tests the rows of one split against the scale. Work wanders between
// threads more than between functions, so rows that differ more are held to that.
func (b *Basis) JudgeRows(h model.Header, rows []Row) {
	if b.obstacle != "" {
		return
	}
	tallies := make([]noise.Tally, len(rows))
	var tested []noise.Tally
	var cells []noise.Cell
	for i, row := range rows {
		tallies[i] = b.counted(row.Base, row.New)
		tallies[i].Square *= b.typical
		if samplesIn(tallies[i]) >= enoughSamples {
			tested, cells = append(tested, tallies[i]), append(cells, noise.Cell{Tally: tallies[i], Functions: 1})
		}
	}
	m := b.model
	if !b.exact {
		m = m.Widened(cells)
	}
	t := b.newTest(m, tested, b.counted(h.Base.Kept, h.Kept))
	var shares [2][]float64
	for side := range shares {
		shares[side] = make([]float64, b.runs[side])
		for _, row := range rows {
			for run, cost := range row.Runs[side] {
				shares[side][run] += float64(cost)
			}
		}
		normalized(shares[side])
	}
	for i, row := range rows {
		var spread noise.Spread
		for _, side := range []int{report.New, report.Base} {
			var samples []float64
			for cost := range slices.Values(row.Runs[side]) {
				samples = append(samples, float64(cost)/b.weight[side])
			}
			spread = spread.With(samples, shares[side], b.typical)
		}
		*row.Change = t.change(tallies[i], spread)
		// A finding must lie in some row, so one that fits it needs only the evidence of a single test.
		const singleTest = 0.05
		if b.fitsFinding(h, t, tallies[i]) && t.Chance(tallies[i], spread) < singleTest {
			*row.Change = t.direction(tallies[i])
		}
	}
}

// fitsFinding reports whether a row of the unfiltered profiles has changed by about as much as some finding.
func (b *Basis) fitsFinding(h model.Header, t test, x noise.Tally) bool {
	if isFiltered(h) {
		return false
	}
	share := x.Growth(t.Ratio) / b.counted(h.Base.Total, h.Total).Base
	return slices.ContainsFunc(b.Whole.Findings, func(f model.Finding) bool {
		const least, most = 0.75, 1.5
		return f.Kind != model.WholeProgram && share/f.Share >= least && share/f.Share <= most
	})
}
