package document

import (
	"context"
	"fmt"
	"slices"

	"proflens/engine"
	"proflens/internal/describe"
	"proflens/internal/memo"
	"proflens/model"
)

// A Document is a loaded plan. It never changes: each change makes another.
type Document struct {
	Plan
	Analysis *engine.Analysis
	// Shown is the profile, the merge, or the first run of the new side.
	Shown *engine.Profile
	// Recording is Analysis, or the whole of Shown while two of its ranges are compared.
	Recording *engine.Analysis

	// ranges are the base and the new side while they are.
	ranges [2]*engine.Profile

	top  memo.Cache[string, model.Top]
	diff memo.Cache[string, model.Diff]
}

// Analyze merges or compares the inputs of a plan that has been read.
func Analyze(ctx context.Context, plan Plan) (*Document, error) {
	next := Profiles(plan.New)
	if len(plan.Base) > 0 {
		analysis, err := engine.Compare(ctx, Profiles(plan.Base), next)
		if err != nil {
			return nil, err
		}
		return &Document{Plan: plan, Analysis: analysis, Shown: next[0], Recording: analysis}, nil
	}
	merged, err := engine.Merge(ctx, next, engine.MergeOptions{SourceTag: plan.SourceTag})
	if err != nil {
		return nil, err
	}
	whole := engine.Analyze(merged)
	d := &Document{Plan: plan, Analysis: whole, Shown: merged, Recording: whole}
	if plan.ComparesTimes() {
		return d.withRanges(ctx)
	}
	return d, nil
}

// with returns the document of a plan that has the same profiles.
func (d *Document) with(plan Plan) *Document {
	return &Document{Plan: plan, Analysis: d.Analysis, Shown: d.Shown, Recording: d.Recording, ranges: d.ranges}
}

// Compared reports whether there are two sides.
func (d *Document) Compared() bool { return len(d.Base) > 0 || d.ComparesTimes() }

// Merged reports whether several profiles make up the one that is shown.
func (d *Document) Merged() bool { return len(d.Base) == 0 && len(runsOf(d.New)) > 1 }

// Warnings adds to the plan's those of a merge, and the files that were left out of the series.
func (d *Document) Warnings() []string {
	all := d.Plan.Warnings()
	if d.Merged() {
		all = slices.Concat(folderWarnings(d.New), d.Shown.Info().Warnings)
	}
	if d.Series != nil {
		all = slices.Concat(folderWarnings(d.Series.Inputs), all)
	}
	return distinct(all)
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

func folderWarnings(inputs []Input) []string {
	var all []string
	for _, in := range inputs {
		all = append(all, in.warnings...)
	}
	return all
}

// Infos describes the runs of both sides. Without a comparison, next is the one profile or merge.
// The first of a side also has the warnings about the side's folders.
func (d *Document) Infos() (base, next []model.Info) {
	base, next = d.sideInfos()
	if d.Series != nil {
		unsaid := slices.DeleteFunc(folderWarnings(d.Series.Inputs), func(w string) bool { return slices.Contains(next[0].Warnings, w) })
		next[0].Warnings = append(unsaid, next[0].Warnings...)
	}
	return base, next
}

func (d *Document) sideInfos() (base, next []model.Info) {
	if !d.Compared() {
		return nil, infos(d.New, []*engine.Profile{d.Shown})
	}
	if d.ComparesTimes() {
		return infos(nil, d.ranges[:1]), infos(d.New, d.ranges[1:])
	}
	return infos(d.Base, Profiles(d.Base)), infos(d.New, Profiles(d.New))
}

func infos(side []Input, profiles []*engine.Profile) []model.Info {
	var all []model.Info
	for _, p := range profiles {
		all = append(all, p.Info())
	}
	all[0].Warnings = slices.Concat(folderWarnings(side), all[0].Warnings)
	return all
}

// FindSource looks for a source file in the folders, and where the profile suggests.
func (d *Document) FindSource(file string, folders []string) model.Source {
	return Profiles(d.New)[0].FindSource(file, engine.SourceOptions{Folders: folders})
}

// Title has the name of the file, or those of both sides.
func (d *Document) Title() string {
	base, next := d.Infos()
	if d.Compared() {
		return describe.Runs(base) + " → " + describe.Runs(next)
	}
	return describe.Runs(next)
}

// Top is Analysis.Top, at once for the query that was asked last.
func (d *Document) Top(ctx context.Context, q model.Query) (model.Top, error) {
	return d.top.Get(ctx, keyOf(q), func() (model.Top, error) { return d.Analysis.Top(ctx, q) })
}

// Diff is Analysis.Diff, at once for the query that was asked last: the panel and the scale both need it.
func (d *Document) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	return d.diff.Get(ctx, keyOf(q), func() (model.Diff, error) { return d.Analysis.Diff(ctx, q) })
}

// Prepare computes the table that a new window shows first. An error will come again when that is asked for.
func (d *Document) Prepare(ctx context.Context) {
	if d.Compared() {
		_, _ = d.Diff(ctx, model.Query{})
	} else {
		_, _ = d.Top(ctx, model.Query{})
	}
}

func keyOf(q model.Query) string { return fmt.Sprintf("%q", q.Args()) }
