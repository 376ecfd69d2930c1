package trend

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/query/view"
	"proflens/model"
)

const (
	// falseAlarms is the share of unchanged series in which some frame may seem to have a
	// shape. Few of those become findings, since a diff must bear them out.
	// It bears out any change of exact counts, which so get less.
	falseAlarms, exactAlarms = 0.2, 0.02
	// A frame is tested if it has leastShare of some point, and leastSamples there.
	leastShare, leastSamples = 0.005, 5
	// mostChanges bounds those of one frame, and mostDiffs those that are named.
	mostChanges, mostDiffs = 4, 12
	// A side of a diff has at most mostPoints points, and beyond the first at most mostRecords.
	mostPoints, mostRecords = 32, 300_000
)

// Sides are two sets of points to add up and compare, and how much work each did.
type Sides struct {
	Before, After []int
	Work          model.Work
	// Known is set where the series leaves no doubt of a change, so that the diff has only to name it.
	Known bool
	// AsMeasured is set where no scale applies.
	AsMeasured bool
}

// A Diff returns the findings between two sides.
type Diff func(Sides) ([]model.Finding, error)

// A change is a shape that stands out in the flat or the cum of a row.
type change struct {
	fit
	row *model.TrendRow
	// chance is a multiple of what it had to reach.
	chance float64
	// tried is set once a diff has been made of its points, and named once a finding stands for it.
	tried, named bool
}

// A search is the points that can be tested.
type search struct {
	*Table
	// blank has a reading for each, without a rate.
	blank []reading
	// weight is the value of a sample, and timed is set where readings count in seconds.
	weight       float64
	timed, exact bool
	// asMeasured is set for snapshots, and for counters that run on from the start of a process.
	asMeasured bool
}

// Find adds the findings, and puts the outcome into words.
func (t *Table) Find(diff Diff) error {
	s, obstacle := t.newSearch()
	if obstacle != "" {
		t.Sentence, t.Context = obstacle, t.extent()
		return nil
	}
	changes, diffs := s.changes(), 0
	for _, c := range changes {
		if c.tried || diffs == mostDiffs {
			continue
		}
		diffs++
		alike := slices.DeleteFunc(slices.Clone(changes), func(other *change) bool { return !other.coincides(c.fit) })
		for _, other := range alike {
			other.tried = other.tried || other.first == c.first && other.end == c.end
		}
		if err := s.name(diff, s.sidesOf(c.fit), alike); err != nil {
			return err
		}
	}
	slices.SortStableFunc(t.Findings, func(a, b model.TrendFinding) int {
		return cmp.Or(cmp.Compare(min(1, len(a.Activity)), min(1, len(b.Activity))), cmp.Compare(math.Abs(b.Share), math.Abs(a.Share)))
	})
	t.Sentence, t.Context = s.sentence(), s.context()
	return nil
}

// name makes findings of changes that coincide. A diff has to guess at the noise, which a
// series knows better: where it finds none of them, it is asked again for those beyond doubt.
func (s *search) name(diff Diff, sides Sides, changes []*change) error {
	const beyondDoubt = 0.05
	findings, err := diff(sides)
	for _, f := range findings {
		s.accept(f, changes)
	}
	clear := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return c.chance > beyondDoubt })
	if err != nil || sides.Known || s.exact || len(clear) == 0 || len(s.blank) < 4 || slices.ContainsFunc(changes, func(c *change) bool { return c.named }) {
		return err
	}
	sides.Known = true
	return s.name(diff, sides, clear)
}

func (t *Table) newSearch() (s search, obstacle string) {
	s = search{Table: t, exact: true}
	var total, samples float64
	for point, p := range t.Points {
		c := t.counts[point]
		if c.Problem != "" {
			return s, "Not tested: " + t.Type.Name + " " + c.Problem
		}
		// A snapshot of nothing is a reading, and a recording of nothing has no shares.
		if p.Gap == "" && (t.Snapshot || p.Total > 0) {
			s.blank, s.exact = append(s.blank, reading{point: point, time: float64(point), size: 1}), s.exact && c.Exact
		}
		if c.Weight > 0 {
			total, samples = total+float64(p.Total), samples+float64(p.Total)/c.Weight
		}
	}
	if len(s.blank) < 2 || samples == 0 {
		return s, "A trend needs two points with samples"
	}
	s.weight = total / samples
	s.setTimes()
	s.asMeasured = t.Snapshot || s.isRunningCount()
	if !s.asMeasured {
		s.setSizes()
	}
	return s, ""
}

// isRunningCount reports whether each point holds all that was allocated before it too, as those of one Go process do.
func (s *search) isRunningCount() bool {
	falls := func(row model.TrendRow) bool {
		return !slices.IsSortedFunc(s.blank, func(a, b reading) int { return cmp.Compare(row.Flat[a.point], row.Flat[b.point]) })
	}
	return strings.HasPrefix(s.Type.Name, "alloc_") && !slices.ContainsFunc(s.Rows, falls)
}

// setTimes counts in seconds if each point is later than the last.
func (s *search) setTimes() {
	start := s.Points[s.blank[0].point].Time
	s.timed = !start.IsZero()
	for i, r := range s.blank[1:] {
		s.timed = s.timed && s.Points[r.point].Time.After(s.Points[s.blank[i].point].Time)
	}
	for i := 0; s.timed && i < len(s.blank); i++ {
		s.blank[i].time = s.Points[s.blank[i].point].Time.Sub(start).Seconds()
	}
}

// setSizes finds how large the unchanged code is in each point, as a diff's scale does.
// Filters may leave only changed code, so under them it goes by the totals.
func (s *search) setSizes() {
	const mostCells, fewestCells = 100, 5
	var usual []float64
	for _, row := range s.Rows[:min(mostCells, len(s.Rows))] {
		usual = append(usual, s.median(row.Flat)/s.weight)
	}
	filtered := slices.ContainsFunc(s.Points, func(p model.TrendPoint) bool { return p.Kept != p.Total })
	ratios, totals := make([]float64, len(s.blank)), make([]float64, len(s.blank))
	for i, r := range s.blank {
		var cells []noise.Tally
		for row, samples := range usual {
			if samples >= leastSamples {
				cells = append(cells, noise.Counted(samples, float64(s.Rows[row].Flat[r.point])/s.weight))
			}
		}
		totals[i] = float64(s.Points[r.point].Total)
		if median := noise.MedianRatio(cells); median > 0 && len(cells) >= fewestCells {
			ratios[i] = noise.Counting(cells, median).Centred(cells).Ratio
		}
	}
	if filtered || slices.Min(ratios) == 0 {
		ratios = totals
	}
	sum := 0.0
	for _, ratio := range ratios {
		sum += ratio
	}
	for i, ratio := range ratios {
		s.blank[i].size = ratio * float64(len(ratios)) / sum
	}
}

func (s *search) median(values []int64) float64 {
	all := make([]int64, len(s.blank))
	for i, r := range s.blank {
		all[i] = values[r.point]
	}
	slices.Sort(all)
	return (float64(all[len(all)/2]) + float64(all[(len(all)-1)/2])) / 2
}

func (s *search) readings(values []int64) []reading {
	all := slices.Clone(s.blank)
	for i, r := range all {
		all[i].rate = float64(values[r.point]) / s.weight / r.size
	}
	return all
}

func (s *search) isTested(values []int64) bool {
	return slices.ContainsFunc(s.blank, func(r reading) bool {
		value := float64(values[r.point])
		return value >= leastSamples*s.weight && value >= leastShare*float64(s.Points[r.point].Kept)
	})
}

// changes returns the shapes that stand out, the clearest first.
func (s *search) changes() (all []*change) {
	type line struct {
		row    *model.TrendRow
		values []int64
	}
	var lines []line
	distinct := map[[2]int64]bool{} // a chain of wrappers is one test
	for i := range s.Rows {
		row := &s.Rows[i]
		for part, values := range [][]int64{row.Cum, row.Flat} {
			if s.isTested(values) && (part == 0 || !slices.Equal(row.Cum, row.Flat)) {
				lines, distinct[fingerprint(values)] = append(lines, line{row, values}), true
			}
		}
	}
	const shapes, fewestTests = 3, 8
	limit := falseAlarms / shapes / float64(max(fewestTests, len(distinct)))
	if s.exact {
		limit *= exactAlarms / falseAlarms
	}
	for _, l := range lines {
		for _, c := range s.changesIn(s.readings(l.values), limit) {
			c.row = l.row
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b *change) int { return cmp.Compare(a.chance, b.chance) })
	return all
}

func fingerprint(values []int64) (print [2]int64) {
	for i, value := range values {
		print[0], print[1] = print[0]+value, print[1]+int64(i)*value
	}
	return print
}

// changesIn looks for a change, and then for more in what that leaves. A dip or a steady fall is none.
func (s *search) changesIn(readings []reading, limit float64) (all []*change) {
	queue := [][]reading{readings}
	for found := 0; len(queue) > 0 && found < mostChanges; queue = queue[1:] {
		if len(queue[0]) < 2 {
			continue
		}
		f := bestFit(queue[0], s.asMeasured && found == 0)
		chance := f.chance(s.exact)
		// Two exact counts have no noise to test against, and the diff judges them alone.
		untested := s.exact && len(readings) == 2
		if f.slope == 0 || chance >= limit && !untested {
			continue
		}
		found, queue = found+1, append(queue, f.remainders()...)
		if f.slope > 0 || f.shape == model.Step {
			all = append(all, &change{fit: f, chance: chance / limit})
		}
	}
	return all
}

// coincides reports whether two fits are much the same change in time.
func (f fit) coincides(g fit) bool {
	slack := 1 + len(f.readings)/10
	if f.shape == model.Growth {
		slack = len(f.readings) / 2
	}
	off := func(a, b reading) bool { return max(a.point-b.point, b.point-a.point) > slack }
	return f.shape == g.shape && !off(f.readings[f.first], g.readings[g.first]) && !off(f.readings[f.end-1], g.readings[g.end-1])
}

// sidesOf picks the points that a diff adds up. Snapshots are never scaled, so they need as many on each side.
func (s *search) sidesOf(f fit) (sides Sides) {
	first, second := f.sides()
	most := min(mostPoints, max(1, mostRecords/max(1, s.Points[second[0].point].Samples)))
	if s.asMeasured {
		most = min(most, len(first), len(second))
	}
	pick := func(readings []reading) (points []int, size float64) {
		n := min(most, len(readings))
		for i := range n {
			r := readings[(2*i+1)*len(readings)/(2*n)]
			points, size = append(points, r.point), size+r.size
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

// accept keeps a diff's finding if it has one of some changes: its own frame, or else
// one of its chain, since a large frame's cum can hide a change in one of its calls.
func (s *search) accept(f model.Finding, changes []*change) {
	row := slices.IndexFunc(s.Rows, func(r model.TrendRow) bool { return r.Name == f.Name })
	chain := f.Chain.Names()
	callees := chain[slices.Index(chain, f.Name)+1:]
	for _, name := range slices.Concat([]string{f.Name}, callees) {
		at := slices.IndexFunc(changes, func(c *change) bool { return c.row.Name == name && (c.slope > 0) == (f.Share > 0) })
		if at < 0 || row < 0 {
			continue
		}
		c := changes[at]
		known := slices.ContainsFunc(s.Findings, func(x model.TrendFinding) bool {
			return x.Name == f.Name && x.Direction == f.Direction && x.At <= c.readings[c.end-1].point && c.readings[c.first].point <= x.Last && x.Shape == c.shape && c.shape != model.Step
		})
		if !c.named && !known && !s.isFixed(c.fit, s.Rows[row].Cum) {
			s.Findings = append(s.Findings, s.finding(f, c.fit, s.Rows[row].Cum))
		}
		for _, other := range changes {
			other.named = other.named || other.row == c.row
		}
		return
	}
}

// isFixed reports whether a frame's cost stays as it is, and only seems to change because the rest does.
func (s *search) isFixed(f fit, cum []int64) bool {
	var mean, variance float64
	for _, r := range f.readings {
		mean += float64(cum[r.point]) / float64(len(f.readings))
	}
	for _, r := range f.readings {
		off := float64(cum[r.point]) - mean
		variance += off * off / float64(len(f.readings))
	}
	x, little := s.measure(f, cum), math.Abs(s.scaledChange(f))/4
	return math.Sqrt(variance) < little && math.Abs(float64(x.After-x.Before)) < little
}

// scaledChange is the whole of a change, in a point of the usual size.
func (s *search) scaledChange(f fit) float64 { return f.slope * f.at(f.end-1) * s.weight }

// finding measures a change in the cum of the frame that a diff has named.
func (s *search) finding(named model.Finding, f fit, cum []int64) model.TrendFinding {
	x := s.measure(f, cum)
	x.Frame, x.Direction, x.Kind, x.Activity, x.Chain = named.Frame, named.Direction, named.Kind, named.Activity, named.Chain.Names()
	before, _ := f.sides()
	var total, size float64
	for _, r := range before {
		total, size = total+float64(s.Points[r.point].Total), size+r.size
	}
	scaled := s.scaledChange(f)
	x.Share = scaled / max(s.weight, total/size)
	// A change of load, or of the recordings' length, can hide the change or add to it.
	measured := float64(x.After - x.Before)
	x.Sentence = s.words(x, !s.asMeasured && math.Abs(measured-scaled) > math.Abs(scaled)/2)
	if x.Activity != "" {
		x.Sentence += " (" + x.Activity + ")"
	}
	return x
}

// measure returns a finding with the figures, as measured, of some values that have a shape.
func (s *search) measure(f fit, values []int64) model.TrendFinding {
	x := model.TrendFinding{Shape: f.shape, At: f.readings[f.first].point, Last: f.readings[f.end-1].point}
	var m moments
	for i, r := range f.readings {
		m = m.plus(f.at(i), float64(values[r.point]), 1)
	}
	if f.shape != model.Growth {
		x.Before, x.After = int64(math.Round(m.intercept())), int64(math.Round(m.intercept()+m.slope()))
		return x
	}
	start := f.readings[f.first-1].point
	x.Before, x.After = values[start], values[x.Last]
	x.PerPoint = m.slope() * f.at(f.end-1) / float64(x.Last-start)
	if s.timed {
		x.PerSecond = m.slope()
	}
	return x
}

// ofTotal returns the change of all that is in view, if it has one.
func (s *search) ofTotal() (model.TrendFinding, bool) {
	const noticeable = 0.05
	kept, readings := make([]int64, len(s.Points)), slices.Clone(s.blank)
	for i, r := range readings {
		kept[r.point] = s.Points[r.point].Kept
		readings[i].size, readings[i].rate = 1, float64(kept[r.point])/s.weight
	}
	f := bestFit(readings, s.asMeasured)
	x := s.measure(f, kept)
	return x, f.chance(s.exact) < exactAlarms && float64(view.Abs(x.After-x.Before)) >= noticeable*float64(x.Before)
}
