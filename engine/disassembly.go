package engine

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/assembly"
	"proflens/engine/internal/report/source"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/debuginfod"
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
	lines := func(file, buildID string) []string {
		found := a.sourceOfBuild(ctx, q, side, where, file, buildID)
		if found.Doubt != "" {
			g.header.Notes = append(g.header.Notes, "The version of "+path.Base(file)+" is not confirmed: "+found.Doubt)
		}
		return found.Lines
	}
	d, err := assembly.Lister{Request: request, Name: namer(q), Source: lines}.List(ctx, g.Costs)
	d.Header = g.header
	return d, err
}

// routinesAt returns the functions around some places, or none. No binary is downloaded for this alone.
func (a *Analysis) routinesAt(ctx context.Context, side int, places assembly.Costs, options SymbolOptions) []model.Routine {
	request, err := a.codeRequest(ctx, side, options)
	if err != nil {
		return nil
	}
	lister := assembly.Lister{Request: request, Name: namer(model.Query{}), Source: func(string, string) []string { return nil }}
	d, _ := lister.List(debuginfod.Detach(ctx), places) // after an error, a text is judged by the samples alone
	return d.Routines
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

// sourceOfBuild reads a file of a side's build, in the version that ran.
func (a *Analysis) sourceOfBuild(ctx context.Context, q model.Query, side int, where CodeOptions, file, buildID string) model.Source {
	options := where.Source
	options.Symbols = where.Symbols
	// An error leaves the instructions without their source.
	found, _ := withLister(ctx, a, q, options, func(ctx context.Context, l *source.Lister) (model.Source, error) {
		if len(a.sides) == 1 {
			v, err := l.Version(ctx, side, "", file)
			return v.Source, err
		}
		p, err := l.Pair(ctx, "", file, file, nil)
		return [2]model.Source{report.New: p.New.Source, report.Base: p.Base.Source}[side], err
	})
	// The profile may have no line of the file, and so no build id for it.
	if found.Lines == nil || found.ByNameOnly || found.Doubt != "" {
		if exact := servedSource(ctx, file, buildID); exact.Lines != nil {
			return exact
		}
	}
	// A file that may be a namesake is taken only from the user's folders.
	if found.ByNameOnly && (found.Path == "" || source.Find(file, source.Places{Folders: options.Folders}).Path != found.Path) {
		return model.Source{}
	}
	return found
}
