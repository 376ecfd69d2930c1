package trend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/internal/snapshot"
	"proflens/model"
)

// A row is a frame's costs, and the value of one of its samples.
type row struct {
	model.TrendRow
	weight float64
}

// A search holds the state of Find. It covers only the points that can be tested.
type search struct {
	*Table
	// template has one reading for each testable point, with everything but the rate. Each
	// frame's readings start as a copy of it.
	template []reading
	// runs split the readings at the restarts. If manyProcesses is set, the points do not follow
	// one process, and form a single run.
	runs          []run
	manyProcesses bool
	// rows are those of the table, less the samples of any leaks.
	rows        []row
	allocations allocations
	// fillReadings holds, by run, the number of readings before every cache is full.
	fillReadings []int
	// weight is the mean value of a sample.
	weight float64
	// timed is set if the readings' times are in seconds, and exact if the values are counted in full.
	timed, exact bool
	// asMeasured is set if the points are not scaled: for snapshots, and for counters that
	// accumulate from the start of a process.
	asMeasured bool
}

// Find marks the restarts, adds the findings, and puts the outcome into words.
func (t *Table) Find(ctx context.Context, diff Diff) error {
	s, obstacle := t.newSearch()
	if obstacle != "" {
		t.Sentence, t.Context = obstacle, t.overview()
		return nil
	}
	if s.asMeasured {
		if err := s.findLeaks(ctx); err != nil {
			return err
		}
	}
	// A restart resets a counter, which would look like a step although the program has not changed.
	if t.Snapshot || !s.asMeasured || len(s.runs) == 1 {
		if err := s.findChanges(ctx, diff); err != nil {
			return err
		}
	}
	sortFindings(t.Findings)
	t.Sentence, t.Context = s.sentence(), s.context()
	return nil
}

// sortFindings puts the largest first, and side effects last.
func sortFindings(findings []model.TrendFinding) {
	slices.SortStableFunc(findings, func(a, b model.TrendFinding) int {
		return cmp.Or(cmp.Compare(min(1, len(a.Activity)), min(1, len(b.Activity))), cmp.Compare(math.Abs(b.Share), math.Abs(a.Share)))
	})
}

// newSearch prepares the search. If the series cannot be tested, obstacle is the sentence that says why.
func (t *Table) newSearch() (s *search, obstacle string) {
	s = &search{Table: t, exact: true}
	var total, samples float64
	for point, p := range t.Points {
		c := t.counts[point]
		if c.Problem != "" {
			return s, "Not tested: " + t.Type.Name + " " + c.Problem
		}
		// An empty snapshot is a valid reading of zero. An empty recording is skipped, since nothing
		// in it has a share to compare.
		if p.Gap == "" && (t.Snapshot || p.Total > 0) {
			s.template, s.exact = append(s.template, reading{point: point, time: float64(point), exposure: 1}), s.exact && c.Exact
		}
		if c.Weight > 0 {
			total, samples = total+float64(p.Total), samples+float64(p.Total)/c.Weight
		}
	}
	if len(s.template) < 2 || samples == 0 {
		return s, "A trend needs two points with samples"
	}
	s.weight = total / samples
	for _, r := range t.Rows {
		s.rows = append(s.rows, row{r, s.weight})
	}
	s.setTimes()
	s.runs = []run{{end: len(s.template)}}
	if t.Snapshot || t.countsFromStart() {
		s.findRuns()
	}
	s.asMeasured = t.Snapshot || s.isRunningCount()
	if !s.asMeasured {
		s.setExposures()
	}
	return s, ""
}

// countsFromStart reports whether the points are counters over a process's whole life, and not over a stretch of time.
func (t *Table) countsFromStart() bool {
	return snapshot.MayCountFromStart(t.Type.Name) && !slices.ContainsFunc(t.Points, func(p model.TrendPoint) bool { return p.Duration > 0 })
}

// isRunningCount reports whether the points are cumulative within each run, as Go's allocations are.
func (s *search) isRunningCount() bool {
	falls := func(row model.TrendRow) bool {
		return slices.ContainsFunc(s.runs, func(r run) bool {
			return !slices.IsSortedFunc(s.template[r.first:r.end], func(a, b reading) int { return cmp.Compare(row.Flat[a.point], row.Flat[b.point]) })
		})
	}
	return s.countsFromStart() && !s.manyProcesses && !slices.ContainsFunc(s.Rows, falls)
}

func (s *search) noiseFloor() noiseFloor {
	if s.exact {
		return exact
	}
	return sampled
}

// setTimes gives the readings their times in seconds, provided that each point was recorded after the one before.
func (s *search) setTimes() {
	start := s.Points[s.template[0].point].Time
	s.timed = !start.IsZero()
	for i, r := range s.template[1:] {
		s.timed = s.timed && s.Points[r.point].Time.After(s.Points[s.template[i].point].Time)
	}
	for i := 0; s.timed && i < len(s.template); i++ {
		s.template[i].time = s.Points[s.template[i].point].Time.Sub(start).Seconds()
	}
}

// setExposures estimates how much work each point covers from its unchanged code, as a diff
// estimates its scale. A filter may leave only changed code, so under filters it uses the totals.
func (s *search) setExposures() {
	var usual []float64
	for _, row := range s.Rows[:min(maxScaleRows, len(s.Rows))] {
		usual = append(usual, s.median(row.Flat)/s.weight)
	}
	filtered := slices.ContainsFunc(s.Points, func(p model.TrendPoint) bool { return p.Kept != p.Total })
	ratios, totals := make([]float64, len(s.template)), make([]float64, len(s.template))
	for i, r := range s.template {
		var cells []noise.Tally
		for row, samples := range usual {
			if samples >= minSamples {
				cells = append(cells, noise.Counted(samples, float64(s.Rows[row].Flat[r.point])/s.weight))
			}
		}
		totals[i] = float64(s.Points[r.point].Total)
		if median := noise.MedianRatio(cells); median > 0 && len(cells) >= minScaleRows {
			ratios[i] = noise.QuasiPoisson(cells, median).Centred(cells).Ratio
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
		s.template[i].exposure = ratio * float64(len(ratios)) / sum
	}
}

func (s *search) median(values []int64) float64 {
	all := make([]int64, len(s.template))
	for i, r := range s.template {
		all[i] = values[r.point]
	}
	slices.Sort(all)
	return (float64(all[len(all)/2]) + float64(all[(len(all)-1)/2])) / 2
}

// readings converts values, indexed by point, into readings. Weight is the value of one sample.
func (s *search) readings(values []int64, weight float64) []reading {
	all := slices.Clone(s.template)
	for i, r := range all {
		all[i].rate = float64(values[r.point]) / weight / r.exposure
	}
	return all
}

// afterWarmUp returns the readings of the values, leaving out those in which a new process is still warming up.
func (s *search) afterWarmUp(values []int64, weight float64) (all []reading) {
	readings := s.readings(values, weight)
	for _, r := range s.runs {
		if r.mayWarmUp && s.Snapshot {
			r.first += warmUp(readings[r.first:r.end], s.noiseFloor())
		}
		all = append(all, readings[r.first:r.end]...)
	}
	return all
}

// isTested reports whether the values are large enough for a finding at any point.
func (s *search) isTested(values []int64, weight float64) bool {
	return slices.ContainsFunc(s.template, func(r reading) bool {
		value := float64(values[r.point])
		return value >= minSamples*weight && value >= minShare*float64(s.Points[r.point].Kept)
	})
}
