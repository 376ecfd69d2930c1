package document

import (
	"context"
	"slices"

	"proflens/engine"
	"proflens/internal/describe"
	"proflens/internal/memo"
	"proflens/model"
)

// A Document is a loaded plan with its analysis. It never changes: each change makes another.
type Document struct {
	Loaded
	*analyzed
}

// analyzed is the part of a document that depends only on its profiles.
type analyzed struct {
	*engine.Analysis
	// Shown is the profile, the merge, or the first run of the new side.
	Shown *engine.Profile
	// recording is Analysis, or the whole of Shown while two of its ranges are compared.
	recording *engine.Analysis
	// ranges are the base and the new side of a comparison of ranges.
	ranges [2]*engine.Profile

	top     memo.Cache[string, model.Top]
	diff    memo.Cache[string, model.Diff]
	summary memo.Cache[string, model.Summary]
	spans   memo.Cache[string, model.Spans]
}

// Analyze merges or compares what has been read.
func Analyze(ctx context.Context, loaded Loaded) (*Document, error) {
	next := profilesOf(loaded.next)
	if len(loaded.base) > 0 {
		analysis, err := engine.Compare(ctx, profilesOf(loaded.base), next)
		if err != nil {
			return nil, err
		}
		return &Document{loaded, &analyzed{Analysis: analysis, Shown: next[0], recording: analysis}}, nil
	}
	merged, err := engine.Merge(ctx, next, engine.MergeOptions{SourceTag: loaded.Plan.SourceTag})
	if err != nil {
		return nil, err
	}
	whole := engine.Analyze(merged)
	d := &Document{loaded, &analyzed{Analysis: whole, Shown: merged, recording: whole}}
	if loaded.Plan.ComparesTimes() {
		return d.withRanges(ctx)
	}
	return d, nil
}

// with returns the document of a load that has the same profiles.
func (d *Document) with(loaded Loaded) *Document { return &Document{loaded, d.analyzed} }

// WithSeries returns the document with another series.
func (d *Document) WithSeries(s *Series) *Document { return d.with(d.withSeries(s)) }

// WithPlaces returns the document that looks for symbols, binaries and source in other places.
func (d *Document) WithPlaces(places Places) *Document {
	loaded := d.Loaded
	loaded.Places = places
	return d.with(loaded)
}

// source gives both ranges of one recording the same revision.
func (d *Document) source() engine.SourceOptions {
	options := engine.SourceOptions{Folders: d.Places.SourceFolders, Versions: d.Places.Versions, Symbols: d.Places.symbols()}
	if d.Plan.ComparesTimes() {
		options.Versions.BaseRev = options.Versions.Rev
	}
	return options
}

// Reread returns the plan that reads the document's files and stores again. Captures and standard input stay.
// A series that shows its usual points, such as the latest, shows them again, whatever files have come since.
func (d *Document) Reread() Plan {
	plan := d.Plan
	if len(plan.Series) > 0 && len(plan.Base) == 0 && d.Series.isUsual(d.next, plan.Sum) {
		plan.New = nil
	}
	return plan.rereadSeries().reread()
}

// Merged reports whether several profiles make up the one that is shown.
func (d *Document) Merged() bool { return len(d.base) == 0 && len(runsOf(d.next)) > 1 }

// Warnings adds to those of the inputs the warnings of a merge, and the files that were left out of the series.
func (d *Document) Warnings() []string {
	all := d.Loaded.Warnings()
	if d.Merged() {
		all = slices.Concat(folderWarnings(d.next), d.Shown.Info().Warnings)
	}
	if d.Series != nil {
		all = slices.Concat(folderWarnings(d.Series.readings), all)
	}
	return distinct(all)
}

// Infos describes the runs of both sides. Without a comparison, next is the one profile or merge.
// The first of a side also has the warnings about the side's folders.
func (d *Document) Infos() (base, next []model.Info) {
	switch {
	case d.Plan.ComparesTimes():
		base, next = infos(nil, d.ranges[:1]), infos(d.next, d.ranges[1:])
	case len(d.base) > 0:
		base, next = infos(d.base, profilesOf(d.base)), infos(d.next, profilesOf(d.next))
	default:
		next = infos(d.next, []*engine.Profile{d.Shown})
	}
	if d.Series != nil {
		unsaid := slices.DeleteFunc(folderWarnings(d.Series.readings), func(w string) bool { return slices.Contains(next[0].Warnings, w) })
		next[0].Warnings = append(unsaid, next[0].Warnings...)
	}
	return base, next
}

// Title has the name of the file, or those of both sides.
func (d *Document) Title() string {
	base, next := d.Infos()
	if len(base) > 0 {
		return describe.Runs(base) + " → " + describe.Runs(next)
	}
	return describe.Runs(next)
}

// distinct keeps the first of equal warnings, and drops the empty ones.
func distinct(warnings []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(warnings, func(warning string) bool {
		again := seen[warning]
		seen[warning] = true
		return again
	})
}

func folderWarnings(inputs []Reading) []string {
	var all []string
	for _, in := range inputs {
		all = append(all, in.warnings...)
	}
	return all
}

func infos(side []Reading, profiles []*engine.Profile) []model.Info {
	var all []model.Info
	for _, p := range profiles {
		all = append(all, p.Info())
	}
	all[0].Warnings = slices.Concat(folderWarnings(side), all[0].Warnings)
	return all
}
