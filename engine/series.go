package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"proflens/engine/internal/compare/trend"
	"proflens/engine/internal/query/view"
	"proflens/internal/snapshot"
	"proflens/internal/units"
	"proflens/model"
)

// A Series is profiles of one program over time. It never changes: growing it makes another.
// Many points should be the members of one Collection.
type Series struct {
	points []seriesPoint
	// common has the sample types of all points, and no sides.
	common *Analysis
}

// A seriesPoint has no profile if it is a gap.
type seriesPoint struct {
	model.SeriesPoint
	profile *Profile
}

// NewSeries orders profiles by their recorded times, or by name unless all have
// one. They must have a sample type in common. There may be none yet.
func NewSeries(profiles []*Profile) (*Series, error) {
	points := make([]seriesPoint, len(profiles))
	for i, name := range distinctNames(profiles) {
		points[i] = pointOf(profiles[i], name)
	}
	timed := !slices.ContainsFunc(points, func(p seriesPoint) bool { return p.Time.IsZero() })
	slices.SortStableFunc(points, func(a, b seriesPoint) int {
		if timed && !a.Time.Equal(b.Time) {
			return a.Time.Compare(b.Time)
		}
		return compareNames(a.Name, b.Name)
	})
	return newSeries(points)
}

func pointOf(p *Profile, name string) seriesPoint {
	return seriesPoint{model.SeriesPoint{Name: name, Time: p.info.Time, Duration: p.info.Duration}, p}
}

// compareNames reads runs of digits as numbers, so that heap-2 comes before heap-10.
func compareNames(a, b string) int {
	const digits = "0123456789"
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, digits), strings.TrimLeft(b, digits)
		order := cmp.Compare(a[0], b[0])
		if restA != a && restB != b {
			numberA, numberB := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
			order = cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
		} else {
			restA, restB = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(a, b)
}

func newSeries(points []seriesPoint) (*Series, error) {
	s := &Series{points: points, common: &Analysis{}}
	profiles := s.Profiles(0, len(points))
	if len(profiles) == 0 {
		return s, nil
	}
	first := profiles[0].info
	types := slices.Clone(first.SampleTypes)
	for _, p := range profiles[1:] {
		var shared []model.SampleType
		for position, t := range types {
			if at := counterpart(types, position, p.info.SampleTypes); at >= 0 {
				t.Unit, _ = units.Finest(t.Unit, p.info.SampleTypes[at].Unit)
				shared = append(shared, t)
			}
		}
		if len(shared) == 0 {
			return nil, fmt.Errorf("%s has %s, and the rest of the series has %s: they have no sample type in common",
				p.info.Name, listTypes(p.info.SampleTypes), listTypes(types))
		}
		types = shared
	}
	s.common.types = types
	s.common.standard = counterpart(first.SampleTypes, first.DefaultType, types)
	if s.common.standard < 0 {
		s.common.standard = len(types) - 1
	}
	return s, nil
}

// With returns the series with one more point at its end.
func (s *Series) With(p *Profile) (*Series, error) {
	points := append(slices.Clip(s.points), pointOf(p, p.info.Name))
	// Sample types that a point has already change nothing. Checking all points again would make a long watch quadratic.
	if slices.ContainsFunc(s.points, func(old seriesPoint) bool {
		return old.profile != nil && slices.Equal(old.profile.info.SampleTypes, p.info.SampleTypes)
	}) {
		return &Series{points, s.common}, nil
	}
	return newSeries(points)
}

// WithGap returns the series with a point at its end that has no profile, for a cause such as a failed capture.
func (s *Series) WithGap(at time.Time, cause string) *Series {
	gap := model.SeriesPoint{Name: "(gap)", Time: at, Gap: cmp.Or(cause, "there is no profile")}
	return &Series{append(slices.Clip(s.points), seriesPoint{SeriesPoint: gap}), s.common}
}

// Points returns the points in order, gaps among them.
func (s *Series) Points() []model.SeriesPoint {
	points := make([]model.SeriesPoint, len(s.points))
	for i, p := range s.points {
		points[i] = p.SeriesPoint
	}
	return points
}

// Profiles returns those of the points from one position up to, and without, another.
// It skips gaps, and positions that the series does not have.
func (s *Series) Profiles(from, to int) (profiles []*Profile) {
	for i := max(0, from); i < min(to, len(s.points)); i++ {
		if p := s.points[i].profile; p != nil {
			profiles = append(profiles, p)
		}
	}
	return profiles
}

// MayShareAProcess reports whether some of the profiles may be of the same process as the one before them.
func (s *Series) MayShareAProcess() bool {
	profiles := s.Profiles(0, len(s.points))
	for i := 1; i < len(profiles); i++ {
		if !mappingsDiffer(profiles[i-1], profiles[i]) {
			return true
		}
	}
	return false
}

// mappingsDiffer reports whether two profiles are of different processes, by their builds or addresses.
func mappingsDiffer(a, b *Profile) bool {
	return trend.ProcessOf(a.info.Mappings).Differs(trend.ProcessOf(b.info.Mappings)) != ""
}

// LatestOfEachProcess returns the position of each process's last profile. A process has
// ended where the next profile has other mappings, or where a function's allocations fell.
func (s *Series) LatestOfEachProcess(ctx context.Context) (positions []int, err error) {
	const counter = "alloc_space"
	counted := slices.ContainsFunc(s.common.types, func(t model.SampleType) bool { return t.Name == counter })
	var before *Profile
	var at int
	for i, point := range s.points {
		if point.profile == nil {
			continue
		}
		ended := before != nil && mappingsDiffer(before, point.profile)
		if before != nil && !ended && counted {
			if ended, err = anyCostFell(ctx, before, point.profile, model.Query{SampleType: counter}); err != nil {
				return nil, err
			}
		}
		if ended {
			positions = append(positions, at)
		}
		before, at = point.profile, i
	}
	return append(positions, at), nil
}

func anyCostFell(ctx context.Context, earlier, later *Profile, q model.Query) (bool, error) {
	a, err := Compare(ctx, []*Profile{earlier}, []*Profile{later})
	if err != nil {
		return false, err
	}
	return a.comparison.AnyFlatFell(ctx, q)
}

// SampleTypes returns the types that a query can pick, and the position of the default.
// There are none before the first profile.
func (s *Series) SampleTypes() (types []model.SampleType, standard int) {
	return s.common.SampleTypes()
}

// Trend returns each point's costs under a query, and what grows, steps or spikes.
func (s *Series) Trend(ctx context.Context, q model.Query, options model.TrendOptions) (model.Trend, error) {
	profiles, keys := s.Profiles(0, len(s.points)), s.TagKeys(q)
	var sampleType model.SampleType
	var position int
	views := func([]int, func(int, *view.View) error) error { return nil }
	if len(profiles) > 0 {
		var err error
		if position, err = s.common.pickType(q.SampleType); err != nil {
			return model.Trend{}, err
		}
		isTime := func(p *Profile) bool { return p.info.Times.Key == options.By }
		if options.By != "" && !slices.Contains(keys, options.By) && !slices.ContainsFunc(profiles, isTime) {
			return model.Trend{}, fmt.Errorf("%w: no point has the tag %q; the tags are %s", ErrQuery, options.By, cmp.Or(strings.Join(keys, ", "), "none"))
		}
		sampleType, views = s.common.types[position], s.views(ctx, q, position)
		q.SampleType = sampleType.Name // a merge of some points may have more types than all of them
	}
	points := make([]trend.Point, len(s.points))
	for i, p := range s.points {
		points[i].SeriesPoint = p.SeriesPoint
		if p.profile != nil {
			points[i].Process = trend.ProcessOf(p.profile.info.Mappings)
		}
	}
	table, err := trend.Read(ctx, sampleType, points, views, options)
	if err != nil {
		return model.Trend{}, err
	}
	if snapshot.IsCensus(sampleType.Name) && options.By == "" && !q.OnlyMine && !q.HideRuntime {
		// Goroutines and threads all wait in the same few functions of the runtime, which would make one layer of them.
		mine := q
		mine.OnlyMine = true
		charged, err := trend.Read(ctx, sampleType, points, s.views(ctx, mine, position), options)
		if err != nil {
			return model.Trend{}, err
		}
		table.TakeLayers(charged)
	}
	table.TagKeys = keys
	err = table.Find(ctx, func(sides trend.Sides) ([]model.Finding, error) { return s.findings(ctx, q, sides) })
	return table.Trend, err
}

// TagKeys returns the tags that a trend can be stacked by under a query.
func (s *Series) TagKeys(q model.Query) (keys []string) {
	for _, p := range s.Profiles(0, len(s.points)) {
		keys = append(keys, p.info.TagKeys...)
	}
	if slices.Contains(keys, q.ThreadKey) {
		keys = append(keys, model.PoolKey)
	}
	slices.Sort(keys)
	return slices.Clone(slices.Compact(keys))
}

func (s *Series) views(ctx context.Context, q model.Query, position int) trend.Views {
	return func(points []int, work func(int, *view.View) error) error {
		profiles := s.profilesAt(points)
		return eachShared(ctx, profiles, func(i int, c *view.Catalog) error {
			v, err := view.New(ctx, c, q, s.common.column(profiles[i], position))
			if err != nil {
				return err
			}
			return work(points[i], v)
		})
	}
}

func (s *Series) profilesAt(points []int) []*Profile {
	profiles := make([]*Profile, len(points))
	for i, point := range points {
		profiles[i] = s.points[point].profile
	}
	return profiles
}

// findings compares the sums of two sets of points. They are not given as runs: the
// trend has tested their spread already, and would mistake a growth for it.
func (s *Series) findings(ctx context.Context, q model.Query, of trend.Sides) ([]model.Finding, error) {
	var sides [2][]*Profile
	for side, points := range [][]int{of.Before, of.After} {
		sum, err := Merge(ctx, s.profilesAt(points), MergeOptions{})
		if err != nil {
			return nil, err
		}
		sides[side] = []*Profile{sum}
	}
	a, err := Compare(ctx, sides[0], sides[1])
	if err != nil {
		return nil, err
	}
	a.comparison.OnlyCounting, a.comparison.AsMeasured, q.Work = of.Known, of.AsMeasured, of.Work
	d, err := a.Diff(ctx, q)
	return d.Verdict.Findings, err
}
