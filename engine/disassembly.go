package engine

import (
	"cmp"
	"context"
	"fmt"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/assembly"
	"proflens/engine/internal/report/source"
	"proflens/engine/internal/symbols"
	"proflens/model"
)

// CodeOptions say where a disassembly finds binaries and source, beyond the usual places.
type CodeOptions struct {
	Symbols SymbolOptions
	Source  SourceOptions
}

// Disassemble puts the cost of a model.Frame.Function on its machine instructions. It reads the
// binaries that Symbolize would. One that is missing or of another build is no error, but an Omission.
func (a *Analysis) Disassemble(ctx context.Context, q model.Query, function string, pick model.DisassemblyOptions, where CodeOptions) (model.Disassembly, error) {
	side := report.New
	if pick.Side == model.BaseSide {
		side = report.Base
	}
	if side >= len(a.sides) {
		return model.Disassembly{}, fmt.Errorf("%w: only a comparison has a base side", ErrQuery)
	}
	q = q.WholeFunctions()
	type gathered struct {
		assembly.Costs
		header model.Header
	}
	g, err := withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (g gathered, err error) {
		one := report.Sides{Type: s.Type, Views: s.Views[side : side+1]}
		g.header, err = one.Each(func(_ int, v *view.View) (_ model.Totals, err error) {
			g.Costs, err = assembly.Gather(ctx, v, function)
			return g.Totals, err
		})
		return g, err
	})
	if err != nil {
		return model.Disassembly{}, err
	}
	request, err := a.codeRequest(ctx, side, where.Symbols)
	if err != nil {
		return model.Disassembly{}, err
	}
	lines := a.sourceLines(ctx, q, side, where)
	d, err := assembly.Lister{Request: request, Name: namer(q), Source: lines}.List(ctx, g.Costs)
	d.Header = g.header
	return d, err
}

// codeRequest has the mappings of a side as they were recorded: a comparison renames those of its views.
func (a *Analysis) codeRequest(ctx context.Context, side int, options SymbolOptions) (symbols.Request, error) {
	info := a.runs[side][0].info
	info.Mappings = a.sides[side].info.Mappings
	request, err := withCatalogs(ctx, a.sides[side:side+1], func(catalogs []*view.Catalog) (symbols.Request, error) {
		return symbolRequest(catalogs[0].Index, info, nil), nil
	})
	request.Paths, request.CacheDir, request.Recorded = options.Paths, options.CacheDir, a.earliest(side, recordedAt)
	return request, err
}

// namer returns what names a symbol as a query does. It is for one goroutine.
func namer(q model.Query) func(symbol string) string {
	known := map[string]string{}
	return func(symbol string) string {
		name, ok := known[symbol]
		if ok {
			return name
		}
		name = names.Demangled(symbol, cmp.Or(q.Demangle, model.DemangleDefault))
		if q.ShortNames {
			name = names.Short(name)
		}
		known[symbol] = name
		return name
	}
}

// sourceLines returns what reads the files of a side's builds, in the versions that ran.
func (a *Analysis) sourceLines(ctx context.Context, q model.Query, side int, where CodeOptions) func(file, buildID string) []string {
	options := where.Source
	options.Symbols = where.Symbols
	return func(file, buildID string) []string {
		// An error leaves the instructions without their source.
		found, _ := withLister(ctx, a, q, options, func(ctx context.Context, l *source.Lister) (model.Source, error) {
			if side == report.Base {
				p, err := l.Pair(ctx, "", file, file, nil)
				return p.Base.Source, err
			}
			v, err := l.Version(ctx, side, "", file)
			return v.Source, err
		})
		// The profile may have no line of the file, and so no build id for it.
		if found.Lines == nil || found.ByNameOnly || found.Doubt != "" {
			if exact := servedSource(ctx, file, buildID); exact.Lines != nil {
				return exact.Lines
			}
		}
		// A disassembly has no place to say that a file may be a namesake, so it takes one only from the user's folders.
		if found.ByNameOnly && (found.Path == "" || source.Find(file, source.Places{Folders: options.Folders}).Path != found.Path) {
			return nil
		}
		return found.Lines
	}
}
