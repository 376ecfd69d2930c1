package engine

import (
	"cmp"
	"context"
	"strings"

	"proflens/engine/internal/compare/rename"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// A matching gives the base side the new side's names for the same code, so
// that every report and every filter treats the two as one.
type matching struct {
	// base is the base side under the new names.
	base *view.Catalog
	// functions and binaries map old names to new ones, and former maps Frame.Function back.
	functions, binaries, former map[string]string
}

type matchingKey struct {
	catalogs [2]*view.Catalog
	demangle model.Demangle
	short    bool
}

// match pairs up the names of two sides under a settled query.
func (a *Analysis) match(ctx context.Context, catalogs []*view.Catalog, q model.Query) (*matching, error) {
	key := matchingKey{[2]*view.Catalog(catalogs), cmp.Or(q.Demangle, model.DemangleDefault), q.ShortNames}
	return a.matchings.Get(ctx, key, func() (*matching, error) {
		var sides [2]rename.Side
		err := parallel.Do(len(sides), func(side int) (err error) {
			sides[side].Index = catalogs[side].Index
			sides[side].Names, err = catalogs[side].Names(ctx, q)
			return err
		})
		if err != nil {
			return nil, err
		}
		base, changed := sides[report.Base], sides[report.New]
		m := &matching{binaries: rename.Binaries(base.Index, changed.Index), former: map[string]string{}}
		m.functions, err = rename.Functions(base, changed)
		if err != nil {
			return nil, err
		}
		for from, to := range m.functions {
			m.former[to] = from
		}
		for from, to := range m.binaries {
			m.former[frames.Placeholder(to)] = frames.Placeholder(from)
		}
		m.base, err = m.apply(ctx, catalogs[report.Base], q)
		return m, err
	})
}

// apply renames the base side, or one of its runs.
func (m *matching) apply(ctx context.Context, s *view.Catalog, q model.Query) (*view.Catalog, error) {
	if len(m.former) == 0 {
		return s, nil
	}
	return s.Renamed(ctx, q, m.functions, m.binaries)
}

// baseName returns what the base side calls a row, if that is another name.
func (m *matching) baseName(row *model.DiffRow) string {
	former, ok := m.former[row.Function]
	if !ok || row.BaseCum == 0 {
		return ""
	}
	return strings.Replace(row.Name, row.Function, former, 1)
}
