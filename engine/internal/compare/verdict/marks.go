package verdict

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/tree"
	"proflens/model"
)

// functionTraits are what a Judge needs to know of a function beyond its figures. The zero
// value describes an ordinary function.
type functionTraits struct {
	// weight is the weight of its typical sample, and factor is its benchmark's factor for the
	// new side. Each is 0 if it does not apply.
	weight, factor float64
	spread         noise.Spread
	interrupt      bool
	// cumMoved and flatMoved are set where the other side has that figure's cost in another function.
	cumMoved, flatMoved bool
	// cum is the function's cum under this name, added over both sides.
	cum int64
	// otherName is what the other side calls a renamed function.
	otherName string
	// detour is set for a function that only one side passes through on the way to the same callees.
	detour bool
	// beneathMove is set if a caller has moved, so that the call paths to this function may
	// differ between the sides without any real change.
	beneathMove bool
}

func (o *outcome) traits(homes []uint16) map[string]functionTraits {
	all := make([]functionTraits, len(o.functions))
	for f, function := range o.functions {
		t := &all[f]
		t.weight, t.spread, t.interrupt = o.whole.byCandidate[f].Weight(), o.spreads[f], o.roles[f] == owners.Interrupt
		t.detour = o.rerouted[f] || o.moved[f] != nil
		t.cumMoved, t.cum = t.detour, function.Cum+function.BaseCum
		if homes[f] > 0 {
			t.factor = o.calibration.benchmarks[homes[f]-1]
		}
	}
	for _, m := range o.allMoves() {
		for _, f := range []id{m.from, m.to} {
			if f != none {
				all[f].flatMoved = true
			}
		}
	}
	for _, m := range o.renames {
		both := o.functions[m.to]
		all[m.from].cumMoved, all[m.from].cum, all[m.to].cumMoved, all[m.to].cum = true, both.BaseCum, true, both.Cum
		all[m.from].otherName, all[m.to].otherName = both.Name, both.baseName
	}
	for _, m := range o.slides {
		for _, f := range []id{m.from, m.to} {
			// A slide changes the cum of the callee. That counts as moved unless it changed by much more than what slid.
			if f != none && math.Abs(o.whole.byCandidate[f].Growth(o.Ratio)) <= tuning.MaxCumToSlideRatio*m.size {
				all[f].cumMoved = true
			}
		}
	}
	if slices.ContainsFunc(all, func(t functionTraits) bool { return t.cumMoved }) {
		for i := range o.records {
			beneath := false
			for _, c := range o.path(&o.records[i]) {
				if o.isFrame(c) {
					all[c].beneathMove, beneath = all[c].beneathMove || beneath && !o.isNewWork(c), beneath || all[c].cumMoved
				}
			}
		}
	}
	byName := make(map[string]functionTraits, len(all))
	for f, t := range all {
		byName[o.functions[f].Function] = t
	}
	return byName
}

// Alignment returns what a call tree needs to line up the code that only moved.
func (c *Calibration) Alignment() tree.Alignment {
	a := tree.Alignment{Renamed: c.renamed}
	for name, t := range c.traits {
		if t.detour {
			a.Detours = append(a.Detours, name)
		}
	}
	return a
}

// A Judge marks the figures of one report. It reads no samples.
type Judge struct {
	*Calibration
	test significance
	// findingDirections holds the direction of each finding, by name.
	findingDirections map[string]model.Change
	// noFindings is set if the verdict has no finding. No row is then marked as changed, so that
	// a table does not contradict the verdict.
	noFindings bool
}

// Judge returns the judge for a report with the given header, or nil if nothing is tested. It
// follows own, the verdict under the report's query, or the unfiltered verdict if own is nil.
func (c *Calibration) Judge(h model.Header, own *model.Verdict) *Judge {
	if c.countProblem != "" || c.captureInterval != 0 {
		return nil
	}
	findings := cmp.Or(own, &c.Whole).Findings
	j := &Judge{Calibration: c, test: c.testIn(h, c.noise, c.tests), findingDirections: map[string]model.Change{}}
	j.noFindings = len(findings) == 0 && (own != nil || !isFiltered(h)) || !c.isTestable(h)
	for _, f := range findings {
		j.findingDirections[f.Name] = f.Direction
	}
	return j
}

func (c *Calibration) testIn(h model.Header, m noise.Model, tests int) significance {
	return newSignificance(m, c.exact, tests, c.tallyOfValues(h.Base.Kept, h.Kept))
}

func (j *Judge) tally(t functionTraits, base, changed int64) noise.Tally {
	x := j.tallyOfValues(base, changed)
	x.New *= cmp.Or(t.factor, 1)
	x.SumSquares = x.Size() * cmp.Or(t.weight, 1)
	return x
}

// judgeFigure judges one figure of a function. A finding is already significant, so a figure
// of its function that changed in the same direction needs no further test.
func (j *Judge) judgeFigure(name string, t functionTraits, moved bool, base, changed int64) model.Change {
	x, oneSided := j.tally(t, base, changed), (base == 0) != (changed == 0)
	direction, isFinding := j.findingDirections[name]
	switch {
	case isFinding && j.test.isLargeEnough(x) && direction == j.test.direction(x):
		return direction
	case moved && oneSided:
		return model.Moved
	case t.interrupt || !j.test.isSignificant(x, t.spread):
		return model.WithinNoise
	case moved:
		return model.Moved
	case j.noFindings || !j.showsAsChange(x):
		return model.WithinNoise
	}
	return j.test.direction(x)
}

// Path judges a node of a call tree, or a call of a function.
func (j *Judge) Path(function string, base, changed int64) model.Change {
	t := j.traits[function]
	return j.judgeFigure(function, t, t.cumMoved || t.beneathMove && (base == 0 || changed == 0), base, changed)
}

// OtherName returns what the other side calls a function, if it was renamed.
func (c *Calibration) OtherName(function string) string { return c.traits[function].otherName }

// Mark sets the changes of a row of the table of functions.
func (j *Judge) Mark(row *model.DiffRow) {
	t := j.traits[row.Function]
	row.OtherName = t.otherName
	row.FlatChange = j.judgeFigure(row.Name, t, t.flatMoved, row.BaseFlat, row.Flat)
	row.CumChange = j.judgeFigure(row.Name, t, t.cumMoved, row.BaseCum, row.Cum)
	// The function's other samples, or a rename, may hide a finding's change in its row. Mark the row anyway.
	if direction, isFinding := j.findingDirections[row.Name]; isFinding && (row.FlatChange != direction || t.cumMoved) && (t.cumMoved || row.CumChange == model.WithinNoise) {
		row.CumChange = direction
		if t.cumMoved && row.FlatChange != model.WithinNoise {
			row.FlatChange = direction
		}
	}
}

// A Row is one of the parts that a table splits the cost into, such as a tag's value.
type Row struct {
	Base, New int64
	// Runs holds the row's cost in each run, for a side that has several.
	Runs [2][]int64
	// Change receives the result of the test.
	Change *model.Change
}

// JudgeRows tests rows that split the cost between them. Work shifts between threads more than between
// functions, so if the rows scatter more than the functions do, they are tested against their own scatter.
func (c *Calibration) JudgeRows(h model.Header, rows []Row) {
	if !c.isTestable(h) || c.captureInterval != 0 {
		return
	}
	tallies := make([]noise.Tally, len(rows))
	var cells []noise.Cell
	for i, row := range rows {
		tallies[i] = c.tallyOfValues(row.Base, row.New)
		tallies[i].SumSquares *= c.typicalWeight
		if effectiveSamples(tallies[i]) >= tuning.MinSamples {
			cells = append(cells, noise.Cell{Tally: tallies[i], EffectiveFunctions: 1})
		}
	}
	m := c.noise
	if !c.exact {
		m = m.Widened(cells)
	}
	t := c.testIn(h, m, len(cells))
	var shares [2][]float64
	for side := range shares {
		shares[side] = make([]float64, c.runs[side])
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
			for _, cost := range row.Runs[side] {
				samples = append(samples, float64(cost)/c.weight[side])
			}
			spread = spread.WithRuns(samples, shares[side], c.typicalWeight)
		}
		*row.Change = model.WithinNoise
		// A finding's samples must lie in some row, so a row that changed by as much needs no correction for multiple tests.
		if t.isSignificant(tallies[i], spread) || c.fitsFinding(h, tallies[i]) && t.PValue(tallies[i], spread) < tuning.SingleTestAlpha {
			*row.Change = t.direction(tallies[i])
		}
	}
}

// fitsFinding reports whether a row of the unfiltered profiles has changed by about as much as some finding.
func (c *Calibration) fitsFinding(h model.Header, x noise.Tally) bool {
	share := x.Growth(c.noise.Ratio) / c.tallyOfValues(h.Base.Total, h.Total).Base
	return !isFiltered(h) && slices.ContainsFunc(c.Whole.Findings, func(f model.Finding) bool {
		return f.Kind != model.WholeProgram && share/f.Share >= 1/tuning.MaxRowToFindingRatio && share/f.Share <= tuning.MaxRowToFindingRatio
	})
}
