package comparison

import (
	"cmp"
	"context"
	"strings"

	"proflens/engine/internal/compare/rename"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/memo"
	"proflens/model"
)

// A Matching gives the base side the new side's names for the same code, so
// that every report and every filter treats the two as one.
type Matching struct {
	// Base is the base side under the new names.
	Base *view.Catalog
	// functions and binaries map old names to new ones, and former maps Frame.Function back.
	functions, binaries, former map[string]string
}

// Matchings keeps the last few results of Get.
type Matchings struct {
	cache memo.Cache[matchingKey, *Matching]
}

// NewMatchings returns an empty cache.
func NewMatchings() *Matchings {
	return &Matchings{cache: memo.Cache[matchingKey, *Matching]{Size: 2}}
}

type matchingKey struct {
	catalogs [2]*view.Catalog
	demangle model.Demangle
	short    bool
}

// Get pairs up the names of two sides, as a query spells them.
func (all *Matchings) Get(ctx context.Context, catalogs []*view.Catalog, q model.Query) (*Matching, error) {
	key := matchingKey{[2]*view.Catalog(catalogs), cmp.Or(q.Demangle, model.DemangleDefault), q.ShortNames}
	return all.cache.Get(ctx, key, func() (*Matching, error) {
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
		m := &Matching{binaries: rename.Binaries(base.Index, changed.Index), former: map[string]string{}}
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
		m.Base, err = m.Apply(ctx, catalogs[report.Base], q)
		return m, err
	})
}

// Apply renames the base side, or one of its runs.
func (m *Matching) Apply(ctx context.Context, s *view.Catalog, q model.Query) (*view.Catalog, error) {
	if len(m.former) == 0 {
		return s, nil
	}
	return s.Renamed(ctx, q, m.functions, m.binaries)
}

// baseName returns what the base side calls a row, if that is another name.
func (m *Matching) baseName(row *model.DiffRow) string {
	former, ok := m.former[row.Function]
	if !ok || row.BaseCum == 0 {
		return ""
	}
	return strings.Replace(row.Name, row.Function, former, 1)
}
