package verdict

import (
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
	"proflens/engine/internal/query/view"
)

// fewRecords is the most records for which calls are suspects too. With more,
// the frames alone have samples enough, and calls would take long to count.
const fewRecords = 50_000

func (f *field) hasFewRecords() bool {
	return f.Table.Header.Samples+f.Table.Header.Base.Samples <= fewRecords
}

// needsSurvey reports whether the field must be counted from the records. That
// is spared large profiles for which the table's sums say all.
func (f *field) needsSurvey() bool {
	for _, runs := range f.Runs {
		if len(runs) > 1 || runs[0].Counts.ByRecord != nil {
			return true
		}
	}
	return f.hasFewRecords() || f.countedAs != nil || f.factors != nil ||
		slices.ContainsFunc(f.suspects, func(s suspect) bool {
			return s.role == runtimes.Harness || s.role.Activity() != "" || s.isOneSided()
		})
}

// survey counts the field from all records.
func (f *field) survey(ctx context.Context, known *Basis) error {
	if err := f.readAll(ctx); err != nil {
		return err
	}
	if f.joinRenamed() {
		if err := f.readAll(ctx); err != nil {
			return err
		}
	}
	if known == nil && !f.snapshot && f.work == 0 && f.findRoots() {
		f.recount()
	}
	// Moves are judged before the noise is known, which they would inflate.
	rough := noise.Counting(f.cells.whole, f.firstRatio())
	if known != nil {
		rough = known.model
	} else if f.exact {
		rough = noise.Exact(rough.Ratio)
	}
	hidden := f.hideMoved(rough)
	f.markBeneath()
	if hidden {
		if err := f.readAll(ctx); err != nil {
			return err
		}
	}
	f.dropRepeats()
	f.measureSpread()
	return nil
}

func (f *field) readAll(ctx context.Context) error {
	if f.calls == nil && f.hasFewRecords() {
		f.calls = map[[2]id]id{}
	}
	f.records = make([]member, 0, f.Table.Header.Samples+f.Table.Header.Base.Samples)
	for side, runs := range f.Runs {
		for run := range runs {
			r := f.newReader(side, run)
			_, err := runs[run].View.ScanInOrder(ctx, func(c *view.Cursor) {
				for c.Next() {
					f.records = append(f.records, f.rescaled(r.member(c)))
				}
			})
			if err != nil {
				return err
			}
		}
	}
	f.recount()
	return nil
}

// recount adds up the suspects and the cells from the records.
func (f *field) recount() {
	for i := range f.suspects {
		f.suspects[i].whole = noise.Tally{}
	}
	f.kept = noise.Tally{}
	flats := make([]noise.Tally, len(f.slots))
	for _, m := range f.records {
		f.kept, flats[m.leaf] = f.kept.Plus(m.Tally), flats[m.leaf].Plus(m.Tally)
		for _, s := range m.suspects {
			f.suspects[s].whole = f.suspects[s].whole.Plus(m.Tally)
		}
	}
	f.makeCells(func(frame int) noise.Tally { return flats[frame] })
	f.restore()
}

// dropRepeats empties the calls that are too small to test, or hardly differ from
// their caller or their callee, and the flats that are a whole cum.
func (f *field) dropRepeats() {
	const nearlyAll = 0.8
	dropped := make([]bool, len(f.suspects))
	for ends, s := range f.calls {
		t := f.suspects[s].whole
		smaller := min(f.suspects[ends[0]].whole.Size(), f.suspects[ends[1]].whole.Size())
		dropped[s] = !f.exact && samplesIn(t) < enoughSamples || t.Size() >= nearlyAll*smaller
	}
	for i, s := range f.suspects {
		if s.part == self && f.suspects[f.slots[s.frame].cum].whole.Minus(s.whole).Size() == 0 {
			dropped[i] = true
		}
		if dropped[i] {
			f.suspects[i].whole = noise.Tally{}
		}
	}
	for i := range f.records {
		m := &f.records[i]
		m.suspects = slices.DeleteFunc(m.suspects, func(s id) bool { return dropped[s] })
	}
}
