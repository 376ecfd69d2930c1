package document

import (
	"fmt"
	"slices"

	"proflens/engine"
	"proflens/internal/snapshot"
	"proflens/internal/units"
	"proflens/model"
)

// Overlap warns where the figures of a sample type add up profiles that count the same things, and is empty otherwise.
func (d *Document) Overlap(t model.SampleType) string {
	count := max(len(runsOf(d.Base)), len(runsOf(d.New)))
	if count < 2 {
		return ""
	}
	several := units.Count(int64(count))
	if len(d.Base) > 0 {
		several = "a side's"
	}
	if snapshot.Is(t.Name) {
		return fmt.Sprintf("%s adds up %s snapshots: if they are of one process, it never held that much", t.Name, several)
	}
	if len(d.Base) > 0 || !snapshot.MayCountFromStart(t.Name) {
		return ""
	}
	if series, err := engine.NewSeries(Profiles(d.New)); err == nil && countsFromTheStart(series, t) {
		return fmt.Sprintf("%s counts from the start of a process: if the %s profiles are of one, they overlap", t.Name, several)
	}
	return ""
}

// LatestOnly says that the document shows only the latest of the snapshots that it was given, and is empty otherwise.
func (d *Document) LatestOnly() string {
	s := d.Series
	if s == nil || len(s.Inputs) == 0 || s.Len() < 2 || !s.OfSnapshots() || d.Compared() || s.Locate(d.New) != s.Latest() {
		return ""
	}
	which := "latest"
	if slices.ContainsFunc(s.profiles.Points(), func(p model.SeriesPoint) bool { return p.Time.IsZero() }) {
		which = "last by name"
	}
	return fmt.Sprintf("This is %s, the %s of %s snapshots, which are not added up", d.Shown.Info().Name, which, units.Count(int64(s.Len())))
}
