package view

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

func namingOf(q model.Query) naming {
	return naming{cmp.Or(q.Demangle, model.DemangleDefault), q.ShortNames}
}

// Names returns each function's name under a query.
func (c *Catalog) Names(ctx context.Context, q model.Query) (names.Table, error) {
	return c.functionNames(ctx, namingOf(q))
}

// Renamed returns a catalog in which some functions and binaries have other names,
// for filters and reports alike. It is only for queries that name functions as q does.
func (c *Catalog) Renamed(ctx context.Context, q model.Query, functions, binaries map[string]string) (*Catalog, error) {
	x := *c.Index
	x.Extra, x.Mappings = slices.Clip(x.Extra), slices.Clone(x.Mappings)
	for i, m := range x.Mappings {
		if file, ok := binaries[x.String(m.File)]; ok {
			x.Mappings[i].File, x.Extra = index.StringID(len(x.Strings)+len(x.Extra)), append(x.Extra, file)
		}
	}
	table, err := c.Names(ctx, q)
	if err != nil {
		return nil, err
	}
	renamed := NewCatalog(&x)
	_, err = renamed.names.Get(ctx, namingOf(q), func() (names.Table, error) {
		return table.Map(func(name string) string { return cmp.Or(functions[name], name) })
	})
	return renamed, err
}
