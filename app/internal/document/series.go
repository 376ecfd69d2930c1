package document

import (
	"context"
	"slices"
	"strings"

	"proflens/engine"
	"proflens/internal/snapshot"
	"proflens/model"
)

// A Series is profiles over time: files, the captures of a watch, or the steps of a query to a store. It never changes.
type Series struct {
	// Inputs are what the user named, and readings what was read from them. A watch has neither.
	Inputs   []Input
	readings []Reading

	// profiles is set for files and captures, and points then has a Reading for each point. That of a gap has no runs.
	profiles *engine.Series
	points   []Reading
	// store is set for a query to a store.
	store *storeSeries

	// id is the same for all the series that one watch grows through. Each of them has its own version.
	id, version id
}

// withSeries returns the plan that names a series, or with nil names none.
func (p Plan) withSeries(s *Series) Plan {
	p.Series, p.seriesID = nil, 0
	if s != nil {
		p.Series, p.seriesID = s.Inputs, s.id
	}
	return p
}

// Series loads inputs as a series: a point for each profile, or for a lone query to a store, the server's steps.
// The result has all that was read, for its warnings. It has that even if the profiles make no series.
func (l *Loader) Series(ctx context.Context, inputs []Input) (loaded Loaded, err error) {
	s := &Series{Inputs: inputs, id: newID(), version: newID()}
	if isStoreQuery(inputs) {
		s.store, err = newStoreSeries(ctx, inputs[0])
	} else if loaded, err = l.read(ctx, Plan{New: inputs, KeepColumns: true}, true); err == nil {
		err = s.setPoints(loaded.next)
	}
	if err != nil {
		return loaded, err
	}
	loaded = loaded.withSeries(s)
	l.Reuse(loaded)
	return loaded, nil
}

// setPoints makes a point of each run, in order of time.
func (s *Series) setPoints(readings []Reading) (err error) {
	s.Inputs, s.readings = inputsOf(readings), readings
	if s.profiles, err = engine.NewSeries(profilesOf(readings)); err != nil {
		return err
	}
	pointOf := map[*engine.Profile]Reading{}
	for _, point := range oneForEachRun(readings) {
		pointOf[point.runs[0].profile] = point
	}
	for _, p := range s.profiles.Profiles(0, len(s.profiles.Points())) {
		s.points = append(s.points, pointOf[p])
	}
	return nil
}

// readSeries loads a plan's series unless the loader has it, and has the sides use what that has read.
func (l *Loader) readSeries(ctx context.Context, plan Plan) (Plan, error) {
	if len(plan.Series) == 0 || l.series[plan.seriesID] != nil {
		return plan, nil
	}
	loaded, err := l.Series(ctx, plan.Series)
	if err != nil {
		return plan, err
	}
	s := loaded.Series
	plan = plan.withSeries(s)
	if len(plan.New) == 0 {
		plan.New = s.Side(s.usual(plan.Sum))
		return plan, nil
	}
	byPath := map[string]Reading{}
	for _, in := range slices.Concat(s.points, s.readings) {
		if in.Kind == Disk {
			byPath[in.Path+string(in.column)] = in
		}
	}
	// A side of one profile is read again, since the series keeps only its costs.
	fromSeries := func(side []Input) []Input {
		side = slices.Clone(side)
		for i, in := range side {
			read, found := byPath[in.Path+string(in.column)]
			if found && (len(side) > 1 || len(read.runs) > 1) {
				side[i] = read.Input
			}
		}
		return side
	}
	plan.Base, plan.New = fromSeries(plan.Base), fromSeries(plan.New)
	return plan, nil
}

// findSeries makes a series of several profiles. Of snapshots it keeps only the latest, unless the plan asks for their sum.
func (l *Loader) findSeries(ctx context.Context, loaded Loaded) (Loaded, error) {
	if len(loaded.base) > 0 {
		return l.keepLatestOfSides(ctx, loaded)
	}
	several := len(runsOf(loaded.next)) > 1
	if loaded.Series == nil || loaded.Series.locate(loaded.next).Len() == 0 {
		if !several && !isStoreQuery(loaded.Plan.New) {
			return loaded.withSeries(nil), nil
		}
		whole, err := l.Series(ctx, loaded.Plan.New)
		if err != nil {
			return loaded, err
		}
		loaded = loaded.withSeries(whole.Series).withSides(nil, l.recall(whole.Series.Inputs))
	}
	if !several || loaded.Plan.Sum || !loaded.Series.OfSnapshots() {
		return loaded, nil
	}
	plan, end := loaded.Plan, loaded.Series.locate(loaded.next).End
	plan.New = loaded.Series.Side(model.Span{First: end - 1, End: end})
	return l.Read(ctx, plan)
}

// ReadLatest is Read, but keeps only the latest of several snapshots, as Load does. Other profiles get no series.
func (l *Loader) ReadLatest(ctx context.Context, plan Plan) (Loaded, error) {
	loaded, err := l.Read(ctx, plan)
	if err != nil || plan.Sum || len(loaded.base) == 0 && !areSnapshots(loaded.next) {
		return loaded, err
	}
	return l.findSeries(ctx, loaded)
}

// Len counts the points, gaps included.
func (s *Series) Len() int {
	if s.store != nil {
		return len(s.store.steps)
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
func (s *Series) usual(sum bool) model.Span {
	if s.OfSnapshots() && !sum {
		return s.Latest()
	}
	return model.Span{First: 0, End: s.Len()}
}

// isUsual reports whether a side is the points that usual picks.
func (s *Series) isUsual(side []Reading, sum bool) bool {
	if s.store != nil {
		return isStoreQuery(inputsOf(side)) && side[0].Path == s.Inputs[0].Path // one value of a label may span all the steps too
	}
	return s.locate(side) == s.usual(sum)
}

// Latest returns the last point that is no gap, if there is one.
func (s *Series) Latest() model.Span {
	for i, point := range slices.Backward(s.points) {
		if len(point.runs) > 0 {
			return model.Span{First: i, End: i + 1}
		}
	}
	return model.Span{}
}

// Side returns the inputs of a span, and none if it has only gaps. A lone point is to be read again, so that it is whole.
func (s *Series) Side(span model.Span) []Input {
	span.First, span.End = max(span.First, 0), min(span.End, s.Len())
	switch {
	case span.First >= span.End:
		return nil
	case span == model.Span{First: 0, End: s.Len()} && len(s.Inputs) > 0 && s.Len() > 1:
		return s.Inputs
	case s.store != nil:
		return []Input{s.store.input(s.store.over(span))}
	}
	side := slices.DeleteFunc(slices.Clone(s.points[span.First:span.End]), func(in Reading) bool { return len(in.runs) == 0 })
	if len(side) == 1 && side[0].runs[0].shared {
		return []Input{side[0].Fresh()}
	}
	return inputsOf(side)
}

// locate returns the span that a loaded side lies in, or the zero span if any of the side is not of the series.
func (s *Series) locate(side []Reading) model.Span {
	if s.store != nil {
		return s.store.locate(inputsOf(side))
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
	for _, in := range oneForEachRun(side) {
		at, ok := positions[identity{in.Path, in.column, in.taken}]
		if !ok && in.taken != nil && in.taken.Watched {
			continue // a watch has thinned the span since it was opened
		} else if !ok {
			return model.Span{}
		}
		found = append(found, at)
	}
	if len(found) == 0 {
		return model.Span{}
	}
	return model.Span{First: slices.Min(found), End: slices.Max(found) + 1}
}

// Trend reports on the series.
func (s *Series) Trend(ctx context.Context, q model.Query, options model.TrendOptions) (model.Trend, error) {
	if s.store != nil {
		return s.store.trend(ctx, q, options)
	}
	return s.profiles.Trend(ctx, q, options)
}

// Opening returns the plan that shows the series as the window first does. With sum, snapshots are added up.
func (s *Series) Opening(sum bool) Plan {
	return Plan{New: s.Side(s.usual(sum)), KeepColumns: true, Sum: sum}.withSeries(s)
}

// AtLatest returns the plan that shows the latest point.
func (s *Series) AtLatest() Plan { return Plan{New: s.Side(s.Latest())}.withSeries(s) }

// describe returns what a window needs to know of the series, while it shows two sides of it.
func (s *Series) describe(base, next []Reading) *model.Series {
	described := &model.Series{Version: int64(s.version), OfStore: s.store != nil, Shown: s.locate(next), Base: s.locate(base)}
	if s.store != nil {
		described.Keys = s.store.labels
	} else {
		described.Keys = s.profiles.TagKeys(model.Query{})
	}
	return described
}
