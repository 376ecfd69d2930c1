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
	Base     *view.Catalog
	newNames view.NewNames
	// former maps Frame.Function back to its old name.
	former map[string]string
}

// Matchings keeps the last few results of Get.
type Matchings struct {
	cache memo.Cache[matchingKey, *Matching]
}

// NewMatchings returns an empty cache.
func NewMatchings() *Matchings {
	return &Matchings{cache: memo.Cache[matchingKey, *Matching]{Size: 3}}
}

type matchingKey struct {
	catalogs [2]*view.Catalog
	demangle model.Demangle
	short    bool
	// groups is set for a query that names files, packages or modules. No other should wait for both sides to be classified.
	groups bool
}

// Get pairs up the names of two sides, as a query spells them.
func (all *Matchings) Get(ctx context.Context, catalogs []*view.Catalog, q model.Query) (*Matching, error) {
	key := matchingKey{[2]*view.Catalog(catalogs), cmp.Or(q.Demangle, model.DemangleDefault), q.ShortNames, q.NamesGroups() || q.Granularity.NamesFiles()}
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
		m := &Matching{newNames: view.NewNames{Binaries: rename.Binaries(base.Index, changed.Index)}, former: map[string]string{}}
		m.newNames.Functions, err = rename.Functions(base, changed)
		if err == nil && key.groups {
			err = m.matchGroups(ctx, catalogs, q)
		}
		if err != nil {
			return nil, err
		}
		for _, names := range []map[string]string{m.newNames.Functions, m.newNames.Files, m.newNames.Packages, m.newNames.Modules} {
			for from, to := range names {
				m.former[to] = from
			}
		}
		for from, to := range m.newNames.Binaries {
			m.former[frames.Placeholder(to)] = frames.Placeholder(from)
		}
		m.Base, err = m.Apply(ctx, catalogs[report.Base], q)
		return m, err
	})
}

func (m *Matching) matchGroups(ctx context.Context, catalogs []*view.Catalog, q model.Query) error {
	var members [2]view.Members
	newNames := [2]map[string]string{report.Base: m.newNames.Functions}
	err := parallel.Do(len(catalogs), func(side int) (err error) {
		members[side], err = catalogs[side].Members(ctx, q, newNames[side])
		return err
	})
	base, changed := members[report.Base], members[report.New]
	m.newNames.Files = rename.Files(base.Files, changed.Files)
	m.newNames.Packages = rename.Groups(base.Packages, changed.Packages)
	m.newNames.Modules = rename.Groups(base.Modules, changed.Modules)
	return err
}

// Apply renames the base side, or one of its runs.
func (m *Matching) Apply(ctx context.Context, s *view.Catalog, q model.Query) (*view.Catalog, error) {
	if len(m.former) == 0 {
		return s, nil
	}
	return s.Renamed(ctx, q, m.newNames)
}

// baseName returns what the base side calls a row, if that is another name.
func (m *Matching) baseName(row *model.DiffRow) string {
	former, ok := m.former[row.Function]
	if !ok || row.BaseCum == 0 {
		return ""
	}
	return strings.Replace(row.Name, row.Function, former, 1)
}
