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

// A search is the points that can be tested.
type search struct {
	*Table
	// blank has a reading for each, without a rate.
	template []reading
	// runs split them at the restarts. Where manyProcesses is set, one run has them all.
	runs          []run
	manyProcesses bool
	// rows are those of the table, less the samples of any leaks.
	rows        []row
	allocations allocations
	// filled has for each run how many readings pass before every cache is full.
	fillReadings []int
	// weight is the value of a sample, and timed is set where readings count in seconds.
	weight       float64
	timed, exact bool
	// asMeasured is set for snapshots, and for counters that run on from the start of a process.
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
	// Every restart is a step in a counter, and says nothing about the program.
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

func (t *Table) newSearch() (s *search, obstacle string) {
	s = &search{Table: t, exact: true}
	var total, samples float64
	for point, p := range t.Points {
		c := t.counts[point]
		if c.Problem != "" {
			return s, "Not tested: " + t.Type.Name + " " + c.Problem
		}
		// A snapshot of nothing is a reading, and a recording of nothing has no shares.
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

// countsFromStart reports whether the points are counters of a whole process, and not of a stretch of time.
func (t *Table) countsFromStart() bool {
	return snapshot.MayCountFromStart(t.Type.Name) && !slices.ContainsFunc(t.Points, func(p model.TrendPoint) bool { return p.Duration > 0 })
}

// isRunningCount reports whether each point also holds all that its process counted before it, as Go's allocations do.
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

// setTimes counts in seconds if each point is later than the last.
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

// setSizes finds how large the unchanged code is in each point, as a diff's scale does.
// Filters may leave only changed code, so under them it goes by the totals.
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

// readings counts values, by point, in samples of some weight.
func (s *search) readings(values []int64, weight float64) []reading {
	all := slices.Clone(s.template)
	for i, r := range all {
		all[i].rate = float64(values[r.point]) / weight / r.exposure
	}
	return all
}

// settled returns the readings of some values, without those in which a new process is still warming up.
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

// isTested reports whether some values are ever large enough for a finding.
func (s *search) isTested(values []int64, weight float64) bool {
	return slices.ContainsFunc(s.template, func(r reading) bool {
		value := float64(values[r.point])
		return value >= minSamples*weight && value >= minShare*float64(s.Points[r.point].Kept)
	})
}
