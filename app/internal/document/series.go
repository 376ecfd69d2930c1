package document

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"proflens/engine"
	"proflens/internal/snapshot"
	"proflens/model"
)

// A Series is profiles over time: files, the captures of a Watch, or the steps of a query to a store. It never changes.
type Series struct {
	// Inputs are what the user named. A Watch has none.
	Inputs []Input

	// profiles is set for files and captures, and points then has an input for each point. That of a gap has no runs.
	profiles *engine.Series
	points   []Input
	// fleet is set for a store.
	fleet *fleetSeries
	// watched is the same for all the series that one Watch has grown through.
	watched *Input
}

// A Span is the points of a series from First up to, and without, End.
type Span struct{ First, End int }

// SeriesOf returns the series of inputs, still to load.
func SeriesOf(inputs []Input) *Series { return &Series{Inputs: inputs} }

func (s *Series) loaded() bool { return s.profiles != nil || s.fleet != nil }

func (s *Series) fresh() *Series { return SeriesOf(Plan{New: s.Inputs}.Reread().New) }

// Series returns the series of inputs: a point for each profile, or for a lone query to a store, the server's steps.
// The plan has what was read, for its warnings.
func (l *Loader) Series(ctx context.Context, inputs []Input) (*Series, Plan, error) {
	if isStoreQuery(inputs) {
		s, err := newFleetSeries(ctx, inputs[0])
		return s, Plan{}, err
	}
	plan, err := l.Read(ctx, Plan{New: inputs, KeepColumns: true})
	if err != nil {
		return nil, plan, err
	}
	plan, err = plan.symbolize(ctx, l.symbolOptions(), false)
	if err != nil {
		return nil, plan, err
	}
	s := &Series{Inputs: plan.New}
	s.profiles, err = engine.NewSeries(Profiles(plan.New))
	if err != nil {
		return nil, plan, err
	}
	inputOf := map[*engine.Profile]Input{}
	for _, in := range apart(plan.New) {
		inputOf[in.runs[0].profile] = in
	}
	for _, p := range s.profiles.Profiles(0, len(s.profiles.Points())) {
		s.points = append(s.points, inputOf[p])
	}
	return s, plan, nil
}

// apart returns an input for each run.
func apart(inputs []Input) []Input {
	var all []Input
	for _, in := range inputs {
		for i, r := range in.runs {
			one := in
			one.loaded = loaded{runs: in.runs[i : i+1 : i+1], stream: in.stream}
			if r.file != "" {
				one.Path = r.file
			}
			one.column = cmp.Or(r.column, in.column)
			all = append(all, one)
		}
	}
	return all
}

// readSeries loads a plan's series if it is still to load, and takes from it what the sides need.
func (l *Loader) readSeries(ctx context.Context, plan Plan) (_ Plan, err error) {
	if plan.Series == nil || plan.Series.loaded() {
		return plan, nil
	}
	plan.Series, _, err = l.Series(ctx, plan.Series.Inputs)
	if err != nil {
		return plan, err
	}
	s := plan.Series
	if len(plan.New) == 0 {
		plan.New = s.Side(s.usual(plan.Sum))
		return plan, nil
	}
	byPath := map[string]Input{}
	for _, in := range slices.Concat(s.points, s.Inputs) {
		if in.Kind == Disk {
			byPath[in.Path+string(in.column)] = in
		}
	}
	take := func(side []Input) []Input {
		side = slices.Clone(side)
		for i, in := range side {
			point, found := byPath[in.Path+string(in.column)]
			if found && (len(side) > 1 || len(point.runs) > 1) {
				side[i] = point
			}
		}
		return side
	}
	plan.Base, plan.New = take(plan.Base), take(plan.New)
	return plan, nil
}

// findSeries gives a plan that has been read the series that its profiles are, and keeps snapshots from being added up unasked.
func (l *Loader) findSeries(ctx context.Context, plan Plan) (_ Plan, err error) {
	plan.latestOnly = nil
	if len(plan.Base) > 0 {
		return l.keepLatestOfSides(ctx, plan)
	}
	several := len(runsOf(plan.New)) > 1
	if plan.Series == nil || plan.Series.Locate(plan.New) == (Span{}) {
		plan.Series = nil
		if !several && !isStoreQuery(plan.New) {
			return plan, nil
		}
		plan.Series, _, err = l.Series(ctx, plan.New)
		if err != nil {
			return plan, err
		}
		plan.New = plan.Series.Inputs
	}
	if !several || plan.Sum || !plan.Series.OfSnapshots() {
		return plan, nil
	}
	end := plan.Series.Locate(plan.New).End
	plan.New = plan.Series.Side(Span{end - 1, end})
	return l.Read(ctx, plan)
}

// ReadLatest is Read, and keeps of several snapshots only the latest, as Load does. Other profiles get no series.
func (l *Loader) ReadLatest(ctx context.Context, plan Plan) (Plan, error) {
	plan, err := l.Read(ctx, plan)
	if err != nil || plan.Sum || len(plan.Base) == 0 && !areSnapshots(plan.New) {
		return plan, err
	}
	return l.findSeries(ctx, plan)
}

// Len counts the points, gaps included.
func (s *Series) Len() int {
	if s.fleet != nil {
		return len(s.fleet.steps)
	}
	return len(s.points)
}

// OfSnapshots reports whether the points are states of a process, which overlap. A store's are not: it takes their mean.
func (s *Series) OfSnapshots() bool {
	if s.profiles == nil {
		return false
	}
	types, standard := s.profiles.SampleTypes()
	return len(types) > 0 && (snapshot.Is(types[standard].Name) || countsFromTheStart(s.profiles, types[standard]))
}

// countsFromTheStart reports whether a sample type holds, in each profile, all that has happened since its process
// began. Heap profiles always count as snapshots. Lock profiles do unless they are known to be of separate processes.
func countsFromTheStart(s *engine.Series, t model.SampleType) bool {
	if !snapshot.MayCountFromStart(t.Name) || slices.ContainsFunc(s.Points(), func(p model.SeriesPoint) bool { return p.Duration > 0 }) {
		return false
	}
	what, isAllocation := strings.CutPrefix(t.Name, "alloc_")
	if !isAllocation {
		return s.MayShareAProcess()
	}
	types, _ := s.SampleTypes()
	return slices.ContainsFunc(types, func(other model.SampleType) bool { return other.Name == "inuse_"+what })
}

// usual returns the points that are shown until the user picks others.
func (s *Series) usual(sum bool) Span {
	if s.OfSnapshots() && !sum {
		return s.Latest()
	}
	return Span{0, s.Len()}
}

func (s *Series) isUsual(side []Input, sum bool) bool {
	if s.fleet != nil {
		return isStoreQuery(side) && side[0].Path == s.Inputs[0].Path // one value of a label may span all the steps too
	}
	return s.Locate(side) == s.usual(sum)
}

// Latest returns the last point that is no gap, if there is one.
func (s *Series) Latest() Span {
	for i, point := range slices.Backward(s.points) {
		if len(point.runs) > 0 {
			return Span{i, i + 1}
		}
	}
	return Span{}
}

// Side returns the inputs of a span, and none if it has only gaps. A lone point is to be read again, so that it is whole.
func (s *Series) Side(span Span) []Input {
	span.First, span.End = max(span.First, 0), min(span.End, s.Len())
	switch {
	case span.First >= span.End:
		return nil
	case span == Span{0, s.Len()} && len(s.Inputs) > 0 && s.Len() > 1:
		return s.Inputs
	case s.fleet != nil:
		return []Input{s.fleet.input(s.fleet.over(span))}
	}
	side := slices.DeleteFunc(slices.Clone(s.points[span.First:span.End]), func(in Input) bool { return len(in.runs) == 0 })
	if len(side) == 1 && side[0].runs[0].shared {
		side[0] = side[0].Fresh()
	}
	return side
}

// Locate returns the span that a loaded side lies in, and the zero Span unless all of the side is of the series.
func (s *Series) Locate(side []Input) Span {
	if s.fleet != nil {
		return s.fleet.locate(side)
	}
	type identity struct {
		path   string
		column column
		taken  *Taken
	}
	positions := map[identity]int{}
	for i, point := range s.points {
		positions[identity{point.Path, point.column, point.taken}] = i
	}
	var found []int
	for _, in := range apart(side) {
		at, ok := positions[identity{in.Path, in.column, in.taken}]
		if !ok && in.taken != nil && in.taken.Watched {
			continue // a watch has thinned the span since it was opened
		} else if !ok {
			return Span{}
		}
		found = append(found, at)
	}
	if len(found) == 0 {
		return Span{}
	}
	return Span{slices.Min(found), slices.Max(found) + 1}
}

// Trend reports on the series.
func (s *Series) Trend(ctx context.Context, q model.Query, options model.TrendOptions) (model.Trend, error) {
	if s.fleet != nil {
		return s.fleet.trend(ctx, q, options)
	}
	return s.profiles.Trend(ctx, q, options)
}

// WithSeries returns the document with another series.
func (d *Document) WithSeries(s *Series) *Document {
	if s == d.Series {
		return d
	}
	plan := d.Plan
	plan.Series = s
	return d.with(plan)
}

// Showing returns the plan for two sides that were picked from its series. Without a base, next is merged.
func (p Plan) Showing(base, next []Input) Plan {
	return Plan{Base: base, New: next, Series: p.Series, SourceTag: p.SourceTag, Sum: len(base) == 0}
}
