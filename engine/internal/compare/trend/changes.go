package trend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"proflens/model"
)

// Sides are two sets of points to add up and compare, and how much work each did.
type Sides struct {
	Before, After []int
	Work          model.Work
	// Known is set if the series leaves no doubt that there is a change, so that the diff only has to name it.
	Known bool
	// AsMeasured is set if the sides must not be scaled.
	AsMeasured bool
}

// A Diff returns the findings between two sides.
type Diff func(Sides) ([]model.Finding, error)

// A change is a significant shape in the flat or the cum of a row.
type change struct {
	fit
	row *row
	// relativeP is its p-value divided by the significance threshold.
	relativeP float64
	// tried is set once a diff has been made of its points, and named once a finding stands for it.
	tried, named bool
}

// findChanges adds the changes that a diff confirms and names.
func (s *search) findChanges(ctx context.Context, diff Diff) error {
	changes, err := s.withoutGarbage(ctx, s.changes())
	if err != nil {
		return err
	}
	diffs := 0
	for _, c := range changes {
		if c.tried || diffs == maxDiffs {
			continue
		}
		diffs++
		alike := slices.DeleteFunc(slices.Clone(changes), func(other *change) bool { return !other.coincides(c.fit) })
		for _, other := range alike {
			other.tried = other.tried || other.firstPoint() == c.firstPoint() && other.lastPoint() == c.lastPoint()
		}
		if err := s.name(diff, s.sidesOf(c.fit), alike); err != nil {
			return err
		}
	}
	return nil
}

// name runs a diff to turn coinciding changes into findings. A diff estimates noise less well than a series
// does, so if it confirms none of the changes, it is run again only to name those that are beyond doubt.
func (s *search) name(diff Diff, sides Sides, changes []*change) error {
	findings, err := diff(sides)
	for _, f := range findings {
		s.accept(f, changes)
	}
	certain := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return c.relativeP > maxClearRelativeP })
	if err != nil || sides.Known || s.exact || len(certain) == 0 || len(s.template) < minPointsForNoise || slices.ContainsFunc(changes, func(c *change) bool { return c.named }) {
		return err
	}
	sides.Known = true
	return s.name(diff, sides, certain)
}

// changes returns the significant shapes, the most significant first.
func (s *search) changes() (all []*change) {
	type line struct {
		row    *row
		values []int64
	}
	var lines []line
	distinct := map[[2]int64]bool{} // a chain of wrappers is one test
	for i := range s.rows {
		row := &s.rows[i]
		for part, values := range [][]int64{row.Cum, row.Flat} {
			if s.isTested(values, row.weight) && (part == 0 || !slices.Equal(row.Cum, row.Flat)) {
				lines, distinct[fingerprint(values)] = append(lines, line{row, values}), true
			}
		}
	}
	const shapes = 3
	alpha := screeningAlpha
	if s.asMeasured {
		alpha = finalAlpha
	}
	threshold := alpha / shapes / float64(max(minTests, len(distinct)))
	for _, l := range lines {
		all = append(all, s.changesIn(l.row, s.afterWarmUp(l.values, l.row.weight), threshold)...)
	}
	slices.SortStableFunc(all, func(a, b *change) int { return cmp.Compare(a.relativeP, b.relativeP) })
	return all
}

// fingerprint is a cheap checksum that lets identical series count as one test.
func fingerprint(values []int64) (sums [2]int64) {
	for i, value := range values {
		sums[0], sums[1] = sums[0]+value, sums[1]+int64(i)*value
	}
	return sums
}

// changesIn finds the changes in one series by binary segmentation: it fits a shape, and
// then searches the stretches that remain.
func (s *search) changesIn(row *row, readings []reading, threshold float64) (all []*change) {
	queue := [][]reading{readings}
	for found := 0; len(queue) > 0 && found < maxChanges; queue = queue[1:] {
		if len(queue[0]) < 2 {
			continue
		}
		f := bestFit(queue[0])
		p := s.pValue(f)
		// Two exact counts give no estimate of noise, so the diff alone judges them.
		untested := s.exact && len(s.template) == 2
		if f.slope == 0 || p >= threshold && !untested {
			continue
		}
		found, queue = found+1, append(queue, f.remainders()...)
		if s.isReported(f) {
			all = append(all, &change{fit: f, row: row, relativeP: p / threshold})
		}
	}
	return all
}

// pValue returns the p-value of a fit, allowing for the dependence between heap snapshots. A sampled object
// appears in every snapshot while it lives, so a difference of a few samples is not significant however long
// it lasts. For the same reason, a change across a restart is tested as one Poisson count against another.
func (s *search) pValue(f fit) float64 {
	p := f.pValue(s.noiseFloor())
	if !s.Snapshot || s.exact || f.shape == model.Growth {
		return p
	}
	if math.Abs(f.slope) < minSamples {
		return 1
	}
	if len(s.runs) > 1 && (f.shape == model.Step || s.restartAt(f) != "") {
		before := f.regress(rateOf).intercept()
		p = max(p, math.Erfc(math.Abs(f.slope)/math.Sqrt(2*(2*before+f.slope))))
	}
	return p
}

// restartAt returns the restart with which a change begins, if it does.
func (s *search) restartAt(f fit) (restart model.Restart) {
	for _, p := range s.Points[f.readings[f.first-1].point+1 : f.firstPoint()+1] {
		restart = cmp.Or(restart, p.Restart)
	}
	return restart
}

// isReported reports whether findChanges may make a finding of a shape.
func (s *search) isReported(f fit) bool {
	switch {
	case f.shape == model.Growth:
		return f.slope > 0 && !s.asMeasured // findLeaks handles growth in unscaled values
	case f.shape == model.Step && f.slope < 0:
		// A new process holds less than an old one did. That is worth reporting only if the build has changed.
		restart := s.restartAt(f)
		return restart == "" || restart == model.NewBuild
	}
	return f.slope > 0
}

// coincides reports whether two fits have the same shape, and start and end at about the same points.
func (f fit) coincides(g fit) bool {
	slack := 1 + len(f.readings)/coincidenceDivisor
	if f.shape == model.Growth {
		slack = len(f.readings) / 2
	}
	off := func(a, b reading) bool { return max(a.point-b.point, b.point-a.point) > slack }
	return f.shape == g.shape && !off(f.readings[f.first], g.readings[g.first]) && !off(f.readings[f.end-1], g.readings[g.end-1])
}

// sidesOf picks the points that a diff adds up. Snapshots are never scaled, so they need as many on each side.
func (s *search) sidesOf(f fit) (sides Sides) {
	first, second := f.sides()
	maxPoints := min(maxSidePoints, max(1, maxSideRecords/max(1, s.Points[second[0].point].Samples)))
	if s.asMeasured {
		maxPoints = min(maxPoints, len(first), len(second))
	}
	pick := func(readings []reading) (points []int, size float64) {
		n := min(maxPoints, len(readings))
		for i := range n {
			r := readings[(2*i+1)*len(readings)/(2*n)]
			points, size = append(points, r.point), size+r.exposure
		}
		return points, size
	}
	sides.Before, sides.Work.Base = pick(first)
	sides.After, sides.Work.New = pick(second)
	if s.asMeasured {
		sides.Work, sides.AsMeasured = model.Work{}, true
	}
	return sides
}

// accept keeps a diff's finding if it matches one of the changes. The change may be in the finding's own
// frame or in a callee of its chain, since a large frame's cum can hide a change in one of its calls.
func (s *search) accept(f model.Finding, changes []*change) {
	named := slices.IndexFunc(s.rows, func(r row) bool { return r.Name == f.Name })
	callees := f.Chain[slices.Index(f.Chain, f.Name)+1:]
	for _, name := range slices.Concat([]string{f.Name}, callees) {
		at := slices.IndexFunc(changes, func(c *change) bool { return c.row.Name == name && (c.slope > 0) == (f.Share > 0) })
		if at < 0 || named < 0 {
			continue
		}
		c := changes[at]
		known := slices.ContainsFunc(s.Findings, func(x model.TrendFinding) bool {
			return x.Name == f.Name && x.Direction == f.Direction && x.At <= c.lastPoint() && c.firstPoint() <= x.Last && x.Shape == c.shape && c.shape != model.Step
		})
		if !c.named && !known && !s.isConstant(c, s.rows[named].Cum) {
			s.Findings = append(s.Findings, s.finding(f, c, s.rows[named].Cum))
		}
		for _, other := range changes {
			other.named = other.named || other.row == c.row
		}
		return
	}
}

// isConstant reports whether a frame's cost stays as it is, and only seems to change because the rest does.
func (s *search) isConstant(c *change, cum []int64) bool {
	f := c.fit
	var mean, variance float64
	for _, r := range f.readings {
		mean += float64(cum[r.point]) / float64(len(f.readings))
	}
	for _, r := range f.readings {
		off := float64(cum[r.point]) - mean
		variance += off * off / float64(len(f.readings))
	}
	x, tolerance := s.measure(f, cum), maxConstantVariation*math.Abs(c.size())
	return math.Sqrt(variance) < tolerance && math.Abs(float64(x.After-x.Before)) < tolerance
}

// size is the full height of a change, as a value at an exposure of 1.
func (c *change) size() float64 { return c.slope * c.regressor(c.end-1) * c.row.weight }

// finding measures a change in the cum of the frame that a diff has named.
func (s *search) finding(named model.Finding, c *change, cum []int64) model.TrendFinding {
	x := s.measure(c.fit, cum)
	x.Frame, x.Direction, x.Kind, x.Activity, x.Chain = named.Frame, named.Direction, named.Kind, named.Activity, named.Chain
	before, _ := c.sides()
	var total, size float64
	for _, r := range before {
		total, size = total+float64(s.Points[r.point].Total), size+r.exposure
	}
	scaled := c.size()
	x.Share = scaled / max(s.weight, total/size)
	// A change of load, or of the recordings' length, can hide the change or add to it.
	measured := float64(x.After - x.Before)
	x.Sentence = s.changeSentence(x, !s.asMeasured && math.Abs(measured-scaled) > math.Abs(scaled)/2)
	if x.Activity != "" {
		x.Sentence += " (" + x.Activity + ")"
	}
	return x
}

// measure returns a finding with the unscaled figures that the values have before and after a fitted change.
func (s *search) measure(f fit, values []int64) model.TrendFinding {
	x := model.TrendFinding{Shape: f.shape, At: f.firstPoint(), Last: f.lastPoint()}
	var m moments
	for i, r := range f.readings {
		m = m.plus(f.regressor(i), float64(values[r.point]), 1)
	}
	if f.shape != model.Growth {
		x.Before, x.After = int64(math.Round(m.intercept())), int64(math.Round(m.intercept()+m.slope()))
		return x
	}
	x.BeforeAt, x.AfterAt = f.readings[f.first-1].point, x.Last
	x.Before, x.After = values[x.BeforeAt], values[x.AfterAt]
	x.PerPoint = m.slope() * f.regressor(f.end-1) / float64(x.AfterAt-x.BeforeAt)
	if s.timed {
		x.PerSecond = m.slope()
	}
	return x
}
