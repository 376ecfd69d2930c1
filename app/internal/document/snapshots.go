package document

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"proflens/engine"
	"proflens/internal/snapshot"
	"proflens/internal/units"
	"proflens/model"
)

// Overlap warns where the figures of a sample type add up profiles that count the same things, and is empty otherwise.
func (d *Document) Overlap(t model.SampleType) string {
	count := max(len(runsOf(d.base)), len(runsOf(d.next)))
	if count < 2 {
		return ""
	}
	several := units.Count(int64(count))
	if snapshot.Is(t.Name) && len(d.base) > 0 {
		return fmt.Sprintf("%s adds up the runs of a side, so no one process held that much", t.Name)
	}
	if snapshot.Is(t.Name) {
		return fmt.Sprintf("%s adds up %s snapshots: if they are of one process, it never held that much", t.Name, several)
	}
	if len(d.base) > 0 || !snapshot.MayCountFromStart(t.Name) {
		return ""
	}
	if series, err := engine.NewSeries(profilesOf(d.next)); err == nil && countsFromTheStart(series, t) {
		return fmt.Sprintf("%s counts from the start of a process: if the %s profiles are of one, they overlap", t.Name, several)
	}
	return ""
}

// LatestOnly says that the document shows only the latest of the snapshots that it was given, and is empty otherwise.
func (d *Document) LatestOnly() string {
	if len(d.base) > 0 && len(d.latestOnly) > 0 {
		return "Snapshots of one process are not added up: " + strings.Join(d.latestOnly, ", and ")
	}
	s := d.Series
	if s == nil || len(s.Inputs) == 0 || s.Len() < 2 || !s.OfSnapshots() || d.Plan.Compared() || s.locate(d.next) != s.Latest() {
		return ""
	}
	return fmt.Sprintf("This is %s, %s snapshots, which are not added up", d.Shown.Info().Name, s.describeLatest())
}

// describeLatest returns words such as "the latest of 3".
func (s *Series) describeLatest() string {
	which := "latest"
	if slices.ContainsFunc(s.profiles.Points(), func(p model.SeriesPoint) bool { return p.Time.IsZero() }) {
		which = "last by name"
	}
	return fmt.Sprintf("the %s of %s", which, units.Count(int64(s.Len())))
}

// areSnapshots reports whether a side that has been read is several snapshots.
func areSnapshots(side []Reading) bool {
	if len(runsOf(side)) < 2 {
		return false
	}
	// Profiles that make no series cannot be merged either, and the merge will say why.
	profiles, err := engine.NewSeries(profilesOf(side))
	return err == nil && (&Series{profiles: profiles}).OfSnapshots()
}

// keepLatestOfSides leaves each side of a comparison with one snapshot of each process,
// since its earlier ones count the same things again. Those of separate processes are runs.
func (l *Loader) keepLatestOfSides(ctx context.Context, loaded Loaded) (Loaded, error) {
	plan := loaded.Plan
	var notes []string
	for _, side := range []*[]Input{&plan.Base, &plan.New} {
		if plan.Sum || !areSnapshots(l.recall(*side)) {
			continue
		}
		// Unlike the series that areSnapshots looks at, this one has its symbols, by which a restart is found.
		whole, err := l.Series(ctx, *side)
		if err != nil {
			return loaded, err
		}
		s := whole.Series
		latest, err := s.profiles.LatestOfEachProcess(ctx)
		if err != nil {
			return loaded, err
		}
		if len(latest) == s.Len() {
			continue
		}
		*side = nil
		for _, at := range latest {
			*side = append(*side, s.Side(model.Span{First: at, End: at + 1})...)
		}
		note := fmt.Sprintf("%s is %s", s.profiles.Points()[latest[0]].Name, s.describeLatest())
		if len(latest) > 1 {
			note = fmt.Sprintf("a side keeps the latest of each of its %d processes", len(latest))
		}
		notes = append(notes, note)
	}
	if len(notes) == 0 {
		return loaded, nil
	}
	loaded, err := l.Read(ctx, plan)
	loaded.latestOnly = notes
	return loaded, err
}

// OverlapUnder is Overlap for the sample type of a query.
func (d *Document) OverlapUnder(ctx context.Context, q model.Query) string {
	types, _ := d.SampleTypes()
	if !slices.ContainsFunc(types, func(t model.SampleType) bool { return d.Overlap(t) != "" }) {
		return ""
	}
	header, err := d.Header(ctx, model.Query{SampleType: q.SampleType})
	if err != nil {
		return "" // the report itself will fail, and say why
	}
	return d.Overlap(header.Type)
}
