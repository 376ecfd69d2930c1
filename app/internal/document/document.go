package document

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"proflens/engine"
	"proflens/model"
)

// A Document is a loaded plan. It never changes: each change makes another.
type Document struct {
	Plan
	Analysis *engine.Analysis
	// Shown is the profile, the merge, or the first run of the new side.
	Shown *engine.Profile

	top  memo[model.Top]
	diff memo[model.Diff]
}

func build(ctx context.Context, plan Plan) (d *Document, err error) {
	d = &Document{Plan: plan, Shown: plan.New[0].profile}
	if len(plan.Base) > 0 {
		d.Analysis, err = engine.Compare(ctx, profiles(plan.Base), profiles(plan.New))
	} else {
		d.Shown, err = engine.Merge(ctx, profiles(plan.New), engine.MergeOptions{SourceTag: plan.SourceTag})
		if err == nil {
			d.Analysis = engine.Analyze(d.Shown)
		}
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

func profiles(runs []Run) []*engine.Profile {
	var all []*engine.Profile
	for _, r := range runs {
		all = append(all, r.profile)
	}
	return all
}

// Compared reports whether there are two sides.
func (d *Document) Compared() bool { return len(d.Base) > 0 }

// Infos describes the runs of both sides. Without a comparison, next is the one profile or merge.
func (d *Document) Infos() (base, next []model.Info) {
	if !d.Compared() {
		return nil, infos(d.Shown)
	}
	return infos(profiles(d.Base)...), infos(profiles(d.New)...)
}

func infos(profiles ...*engine.Profile) []model.Info {
	var all []model.Info
	for _, p := range profiles {
		info := p.Info()
		// Keys end up in buttons, menus and the history, where they must not keep the profile's bytes in memory.
		info.TagKeys = slices.Clone(info.TagKeys)
		for i, key := range info.TagKeys {
			info.TagKeys[i] = strings.Clone(key)
		}
		all = append(all, info)
	}
	return all
}

// Title has the name of the file, or those of both sides.
func (d *Document) Title() string {
	name := func(runs []model.Info) string {
		if len(runs) > 1 {
			return fmt.Sprintf("%s and %d more", runs[0].Name, len(runs)-1)
		}
		return runs[0].Name
	}
	base, next := d.Infos()
	if d.Compared() {
		return name(base) + " → " + name(next)
	}
	return name(next)
}

// Top is Analysis.Top, at once for the query that was asked last.
func (d *Document) Top(ctx context.Context, q model.Query) (model.Top, error) {
	return d.top.get(ctx, q, d.Analysis.Top)
}

// Diff is Analysis.Diff, at once for the query that was asked last: the panel and the scale both need it.
func (d *Document) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	return d.diff.get(ctx, q, d.Analysis.Diff)
}

// Prepare computes the table that a new window shows first. An error will come again when that is asked for.
func (d *Document) Prepare(ctx context.Context) {
	if d.Compared() {
		_, _ = d.Diff(ctx, model.Query{})
	} else {
		_, _ = d.Top(ctx, model.Query{})
	}
}

type memo[T any] struct {
	mu     sync.Mutex
	query  model.Query
	report *T
}

func (m *memo[T]) get(ctx context.Context, q model.Query, compute func(context.Context, model.Query) (T, error)) (T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.report != nil && m.query.Equal(q) {
		return *m.report, nil
	}
	report, err := compute(ctx, q)
	if err == nil {
		m.query, m.report = q, &report
	}
	return report, err
}

// Symbolize looks for the symbols of the runs that have not been tried, or with again of all.
// The result shares this document's Analysis if no symbol was added.
func (d *Document) Symbolize(ctx context.Context, options engine.SymbolOptions, again bool) (*Document, error) {
	var failure error
	plan := d.each(func(r Run) Run {
		if failure == nil && (again || r.symbols == nil) {
			var symbols model.Symbols
			r.profile, symbols, failure = r.raw.Symbolize(ctx, options)
			r.symbols = &symbols
		}
		return r
	})
	switch {
	case failure != nil:
		return nil, failure
	case slices.Equal(profiles(plan.All()), profiles(d.All())):
		return &Document{Plan: plan, Analysis: d.Analysis, Shown: d.Shown}, nil
	}
	return build(ctx, plan)
}

// Symbols returns the outcome of Symbolize: every binary once, and the largest share that a run lacks.
func (d *Document) Symbols() model.Symbols {
	var all model.Symbols
	seen := map[model.Binary]bool{}
	for _, r := range d.All() {
		if r.symbols == nil {
			continue
		}
		all.Lacking, all.Inside = max(all.Lacking, r.symbols.Lacking), max(all.Inside, r.symbols.Inside)
		for _, b := range r.symbols.Binaries {
			if !seen[b] {
				seen[b], all.Binaries = true, append(all.Binaries, b)
			}
		}
	}
	return all
}

// Bake writes the cache files that are due.
func (d *Document) Bake(ctx context.Context) error {
	var failures []error
	for _, r := range d.All() {
		failures = append(failures, r.raw.Bake(ctx))
	}
	return errors.Join(failures...)
}
