package view

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/query/frames"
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

// NewNames map old names to new ones.
type NewNames struct{ Functions, Binaries, Files, Packages, Modules map[string]string }

// Members lists the functions in each file, package and module.
type Members struct{ Files, Packages, Modules map[string][]string }

// Members returns the catalog's functions by group, some of them under new names.
func (c *Catalog) Members(ctx context.Context, q model.Query, newNames map[string]string) (Members, error) {
	t, err := c.originTable(ctx, q)
	if err != nil {
		return Members{}, err
	}
	m := Members{map[string][]string{}, map[string][]string{}, map[string][]string{}}
	for i, o := range t.origins {
		code := t.code(i)
		function, file := cmp.Or(newNames[code.Function], code.Function), frames.CleanFile(code.File)
		m.Files[file] = append(m.Files[file], function)
		m.Packages[o.Package] = append(m.Packages[o.Package], function)
		m.Modules[o.Module] = append(m.Modules[o.Module], function)
	}
	for _, groups := range []map[string][]string{m.Files, m.Packages, m.Modules} {
		for group, functions := range groups {
			slices.Sort(functions)
			// Code without a name is in a group, but is no evidence of which.
			groups[group] = slices.DeleteFunc(slices.Compact(functions), func(function string) bool { return function == "" })
		}
	}
	return m, nil
}

// Renamed returns a catalog in which some code has other names,
// for filters and reports alike. It is only for queries that name functions as q does.
func (c *Catalog) Renamed(ctx context.Context, q model.Query, to NewNames) (*Catalog, error) {
	x := *c.Index
	x.Extra, x.Mappings = slices.Clip(x.Extra), slices.Clone(x.Mappings)
	for i, m := range x.Mappings {
		if file, ok := to.Binaries[x.String(m.File)]; ok {
			x.Mappings[i].File, x.Extra = index.StringID(len(x.Strings)+len(x.Extra)), append(x.Extra, file)
		}
	}
	table, err := c.Names(ctx, q)
	if err != nil {
		return nil, err
	}
	renamed := NewCatalog(&x)
	renamed.newNames = to
	_, err = renamed.names.Get(ctx, namingOf(q), func() (names.Table, error) {
		return table.Map(func(name string) string { return cmp.Or(to.Functions[name], name) })
	})
	return renamed, err
}
