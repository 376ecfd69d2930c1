package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/cache"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// An origin ties a profile to its cache file: how to write it, or how to get the
// columns from it, and to get them back if it fails.
type origin struct {
	// bake writes the cache file; it is nil unless that is due.
	bake func(context.Context) error
	// firstTable returns the default table from the cache file, if it is sound.
	firstTable func() (model.Top, bool)
	// attach checks the cache file's columns on their first use.
	attach func() (*view.Catalog, error)
	// rebuild makes the columns without the cache file; it is nil once they are in memory.
	rebuild func(context.Context) (*view.Catalog, error)
}

// catalog returns the profile's columns. Given those that failed, it replaces them.
func (p *Profile) catalog(ctx context.Context, failed *view.Catalog) (*view.Catalog, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isMember() {
		return p.member.catalog(ctx)
	}
	if p.attach != nil {
		p.loaded, _ = p.attach() // a damaged cache file is no error: the columns are rebuilt
		p.attach = nil
	}
	if p.rebuild != nil && (p.loaded == nil || p.loaded == failed) {
		rebuilt, err := p.rebuild(ctx)
		if err != nil {
			return nil, err
		}
		p.loaded, p.rebuild = rebuilt, nil
	}
	return p.loaded, nil
}

// withCatalogs runs work on the profiles' columns; nothing else may read them.
// If a cache file fails under it, it loads from the profile's own file and runs work again.
// So work must have no effect but its result, which must not point into a column.
func withCatalogs[T any](ctx context.Context, profiles []*Profile, work func([]*view.Catalog) (T, error)) (result T, err error) {
	catalogs := make([]*view.Catalog, len(profiles))
	defer runtime.KeepAlive(catalogs) // a mapping goes with its index
	for range 2 {
		for i, p := range profiles {
			err = parallel.Guard(func() (err error) { // making the columns may run out of memory
				catalogs[i], err = p.catalog(ctx, catalogs[i])
				return err
			})
			if err != nil {
				return result, err
			}
		}
		err = parallel.Guard(func() (err error) {
			result, err = work(slices.Clone(catalogs))
			return err
		})
		for _, s := range catalogs {
			if file := s.Index.Keeper; file != nil {
				err = cmp.Or(file.Whole(), err)
			}
		}
		if !errors.Is(err, parallel.ErrPanic) && !errors.Is(err, cache.ErrDamaged) {
			break
		}
	}
	return result, err
}

// useCatalogs is withCatalogs for work that stores its own result.
func useCatalogs(ctx context.Context, profiles []*Profile, work func([]*view.Catalog) error) error {
	_, err := withCatalogs(ctx, profiles, func(catalogs []*view.Catalog) (struct{}, error) { return struct{}{}, work(catalogs) })
	return err
}

// derive returns a profile whose index is change's copy of p's, such as one with
// symbols added. The copy may share p's columns, and change may be called again.
func (p *Profile) derive(ctx context.Context, info model.Info, change func(*index.Index) *index.Index) (*Profile, error) {
	return p.deriveCatalog(ctx, info, func(from *view.Catalog) (*view.Catalog, error) {
		return view.NewCatalog(change(from.Index)), nil
	})
}

// revalue is derive for a copy that differs only in its values and events, and so shares p's names and other tables.
func (p *Profile) revalue(ctx context.Context, info model.Info, change func(*index.Index) (*index.Index, error)) (*Profile, error) {
	return p.deriveCatalog(ctx, info, func(from *view.Catalog) (*view.Catalog, error) {
		x, err := change(from.Index)
		return from.WithValues(x), err
	})
}

func (p *Profile) deriveCatalog(ctx context.Context, info model.Info, change func(*view.Catalog) (*view.Catalog, error)) (*Profile, error) {
	return withCatalogs(ctx, []*Profile{p}, func(catalogs []*view.Catalog) (*Profile, error) {
		from := catalogs[0]
		changed, err := change(from)
		if err != nil {
			return nil, err
		}
		derived := newProfile(changed.Index, p.kind, info)
		derived.loaded, derived.bake = changed, p.bake
		if from.Index.Keeper != nil {
			derived.rebuild = func(ctx context.Context) (*view.Catalog, error) {
				rebuilt, err := p.catalog(ctx, from)
				if err != nil {
					return nil, err
				}
				return change(rebuilt)
			}
		}
		return derived, nil
	})
}
