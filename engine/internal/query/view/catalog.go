package view

import (
	"cmp"
	"context"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/query/tracks"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/internal/memo"
	"proflens/model"
)

// A Catalog is an index with the tables that views derive from it, each computed
// once when first wanted. It is safe for concurrent use.
type Catalog struct {
	Index *index.Index
	*nameTables
	*sampleTables
	tags *memo.Cache[string, *tags.Table]
	// partial is set where the sampleTables are another catalog's, which may have a value for more of the samples.
	partial bool
}

// nameTables follow from an index's functions and locations.
type nameTables struct {
	names   memo.Cache[naming, names.Table]
	files   memo.Cache[bool, names.Table] // by whether they are cleaned
	coarse  memo.Cache[struct{}, frames.Distinct]
	frames  memo.Cache[framing, frames.Table]
	layouts memo.Cache[framing, layout]
	matches memo.Cache[matching, *matches]
	byNames originTables
	// newNames are set where the catalog is Renamed.
	newNames NewNames
}

// sampleTables follow from its stacks too, but not from its values.
type sampleTables struct {
	simples memo.Cache[framing, *simples]
	drops   memo.Cache[model.Demangle, *drops]
	// byStacks takes the place of byNames where only the stacks tell which functions are the kernel's.
	byStacks originTables
	statuses memo.Cache[struct{}, tags.Statuses]
	tracks   memo.Cache[*events.Table, *tracks.Index]
	narrowed memo.Cache[narrowing, *index.Index]
}

type naming struct {
	demangle model.Demangle
	short    bool
}

type framing struct {
	naming
	frames.Grain
}

// NewCatalog wraps an index.
func NewCatalog(x *index.Index) *Catalog {
	c := &Catalog{nameTables: &nameTables{}}
	c.names.Size, c.files.Size, c.frames.Size, c.layouts.Size, c.matches.Size = 4, 2, 3, 2, 32
	return c.withSamples(x)
}

// withSamples returns the catalog of an index that has c's locations and other samples.
func (c *Catalog) withSamples(x *index.Index) *Catalog {
	other := c.WithRows(x)
	other.tags = &memo.Cache[string, *tags.Table]{Size: 2}
	return other
}

// WithRows returns the catalog of an index that has c's locations and label sets, and other samples.
func (c *Catalog) WithRows(x *index.Index) *Catalog {
	t := &sampleTables{}
	t.simples.Size, t.drops.Size = 3, 2
	return &Catalog{Index: x, nameTables: c.nameTables, sampleTables: t, tags: c.tags}
}

// WithValues returns the catalog of an index that differs from c's only in its
// values and events. The two share all their tables.
func (c *Catalog) WithValues(x *index.Index) *Catalog {
	return &Catalog{Index: x, nameTables: c.nameTables, sampleTables: c.sampleTables, tags: c.tags, partial: true}
}

// DefaultNames returns each function's name under the default query.
func (c *Catalog) DefaultNames(ctx context.Context) (names.Table, error) {
	return c.functionNames(ctx, naming{demangle: model.DemangleDefault})
}

// SetDefaultNames supplies what DefaultNames returned for the same index before.
func (c *Catalog) SetDefaultNames(t names.Table) {
	c.names.Quick(naming{demangle: model.DemangleDefault}, func() names.Table { return t })
}

func (c *Catalog) functionNames(ctx context.Context, n naming) (names.Table, error) {
	return c.names.Get(ctx, n, func() (names.Table, error) {
		if !n.short {
			return names.Functions(c.Index, n.demangle)
		}
		long, err := c.functionNames(ctx, naming{demangle: n.demangle})
		if err != nil {
			return names.Table{}, err
		}
		return long.Map(names.Short)
	})
}

func (c *Catalog) fileNames(ctx context.Context, clean bool) (names.Table, error) {
	return c.files.Get(ctx, clean, func() (names.Table, error) {
		if !clean {
			return names.Files(c.Index), nil
		}
		recorded, err := c.fileNames(ctx, false)
		if err != nil {
			return names.Table{}, err
		}
		return recorded.Map(frames.CleanFile)
	})
}

// distinctLines keeps those of a coarse grain, which the owners need too. Only one frame table reads any others.
func (c *Catalog) distinctLines(g frames.Grain) frames.Distinct {
	if !g.IsCoarse() {
		return frames.NewDistinct(c.Index, g)
	}
	return c.coarse.Quick(struct{}{}, func() frames.Distinct { return frames.NewDistinct(c.Index, g) })
}

func (c *Catalog) frameTable(ctx context.Context, f framing) (frames.Table, error) {
	return c.frames.Get(ctx, f, func() (frames.Table, error) {
		files, err := c.fileNames(ctx, true)
		if err == nil && f.Granularity.NamesFiles() && len(c.newNames.Files) > 0 {
			files, err = files.Map(func(file string) string { return cmp.Or(c.newNames.Files[file], file) })
		}
		if err != nil {
			return frames.Table{}, err
		}
		distinct := c.distinctLines(f.Grain) // before the names, which another goroutine may be working out
		functions, err := c.functionNames(ctx, f.naming)
		if err != nil {
			return frames.Table{}, err
		}
		return frames.New(c.Index, distinct, functions, files, f.Grain, []string{model.NoStack})
	})
}

// Tags returns the tags, with pools derived from threadKey.
func (c *Catalog) Tags(threadKey string) *tags.Table {
	return c.tags.Quick(threadKey, func() *tags.Table { return tags.New(c.Index, threadKey) })
}
