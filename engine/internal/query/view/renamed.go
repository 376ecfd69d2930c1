package view

import (
	"cmp"
	"slices"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

func namingOf(q model.Query) naming {
	return naming{cmp.Or(q.Demangle, model.DemangleDefault), q.ShortNames}
}

// Names returns each function's name under a query.
func (s *Source) Names(q model.Query) (names.Table, error) { return s.functionNames(namingOf(q)) }

// Renamed returns a source in which some functions and binaries have other names,
// for filters and reports alike. It is only for queries that name functions as q does.
func (s *Source) Renamed(q model.Query, functions, binaries map[string]string) (*Source, error) {
	x := *s.Index
	x.Extra, x.Mappings = slices.Clip(x.Extra), slices.Clone(x.Mappings)
	for i, m := range x.Mappings {
		if file, ok := binaries[x.String(m.File)]; ok {
			x.Mappings[i].File, x.Extra = index.StringID(len(x.Strings)+len(x.Extra)), append(x.Extra, file)
		}
	}
	table, err := s.Names(q)
	if err != nil {
		return nil, err
	}
	renamed := NewSource(&x)
	_, err = renamed.names.Get(namingOf(q), func() (names.Table, error) {
		return table.Map(func(name string) string { return cmp.Or(functions[name], name) })
	})
	return renamed, err
}
