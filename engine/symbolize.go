package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/symtab"
	"proflens/internal/trace"
	"proflens/internal/units"
	"proflens/model"
)

// SymbolOptions say where symbols come from, beyond the usual places.
type SymbolOptions struct {
	// Paths are binaries, debug files, perf maps, and folders of them. A program
	// that matches no mapping by name or build id stands for the main binary.
	Paths []string
	// CacheDir is the folder of baked symbol tables; empty turns them off.
	CacheDir string
}

// A symbolization is how a profile came by the names of its addresses.
type symbolization struct {
	// base is the profile as it was loaded.
	base   *Profile
	paths  []string
	frames [][]symtab.Frame
}

// IsBinary reports whether a path holds symbols rather than a profile:
// a program, library or debug file, a dSYM bundle, or a perf-PID.map.
func IsBinary(path string) bool { return symbols.IsBinary(path) }

// Symbolize returns a profile whose bare addresses have functions, files and
// lines, or p itself when there is nothing to add. The text of perf script gets its lines too.
// The pristine bytes stay as
// they were. A binary that is missing, damaged or of another build is no error,
// but a Problem in the outcome.
//
// Called on its own result, it starts again with the new paths ahead of the old.
func (p *Profile) Symbolize(ctx context.Context, options SymbolOptions) (*Profile, model.Symbols, error) {
	next := symbolization{base: p}
	if p.symbolized != nil {
		next = *p.symbolized
	}
	if next.base.bare == 0 {
		return p, model.Symbols{}, nil
	}
	start := time.Now()
	old := slices.DeleteFunc(slices.Clone(next.paths), func(path string) bool { return slices.Contains(options.Paths, path) })
	next.paths = slices.Concat(options.Paths, old)

	var locations []uint32
	request, err := withCatalogs(ctx, []*Profile{next.base}, func(catalogs []*view.Catalog) (symbols.Request, error) {
		locations = catalogs[0].Index.Wanting()
		return symbolRequest(catalogs[0].Index, next.base.info, locations), nil
	})
	if err != nil {
		return nil, model.Symbols{}, err
	}
	request.Paths, request.CacheDir = next.paths, options.CacheDir
	found, err := symbols.Resolve(ctx, request)
	if err != nil {
		return nil, model.Symbols{}, err
	}

	result := p
	if next.frames == nil {
		next.frames = make([][]symtab.Frame, len(locations))
	}
	if !slices.EqualFunc(found.Frames, next.frames, slices.Equal) {
		info := next.base.info
		info.Phases = append(slices.Clip(info.Phases), model.Phase{Name: "symbolize", Took: time.Since(start)})
		result, err = next.base.derive(ctx, info, func(x *index.Index) *index.Index { return x.Overlay(locations, found.Frames) })
		if err != nil {
			return nil, model.Symbols{}, err
		}
		next.frames, result.symbolized = found.Frames, &next
		result.bake = next.base.bake // what is baked never holds symbols
	}
	outcome, err := withCatalogs(ctx, []*Profile{result}, func(catalogs []*view.Catalog) (model.Symbols, error) {
		return lackingShares(catalogs[0].Index, result.info.DefaultType), nil
	})
	if err != nil {
		return nil, model.Symbols{}, err
	}
	trace.Phase("symbolize", time.Since(start))
	outcome.Binaries = found.Binaries
	return result, outcome, nil
}

func symbolRequest(x *index.Index, info model.Info, locations []uint32) symbols.Request {
	r := symbols.Request{PID: onlyProcess(x), Recorded: recordedAt(info)}
	if filepath.IsAbs(info.Path) { // not an address, and not a merge
		r.Beside = filepath.Dir(info.Path)
	}
	for i, m := range info.Mappings {
		r.Mappings = append(r.Mappings, symbols.Mapping{Mapping: m, Symbolized: x.Mappings[i].Has&index.HasFunctions != 0})
	}
	for _, l := range locations {
		r.Locations = append(r.Locations, locationAt(x, l))
	}
	r.Witnesses = witnesses(x)
	return r
}

func locationAt(x *index.Index, l uint32) symbols.Location {
	location := symbols.Location{Address: x.Locations[l].Address, Mapping: x.Locations[l].Mapping}
	if anchor, ok := x.AnchorOf(l); ok {
		lines := x.LinesOf(l)
		location.Function, location.Anchor = x.String(x.Functions[lines[len(lines)-1].Function].Name), anchor
	}
	return location
}

// witnesses returns what the profile says of some addresses in each mapping.
func witnesses(x *index.Index) (all []symbols.Location) {
	byMapping := make([][]uint32, len(x.Mappings)+1) // the last is for locations without one
	for l, location := range x.Locations {
		if at := min(int(location.Mapping), len(x.Mappings)); location.Address != 0 {
			byMapping[at] = append(byMapping[at], uint32(l))
		}
	}
	for _, locations := range byMapping {
		for _, l := range symbols.Spread(locations) {
			w, innermost := locationAt(x, l), x.LinesOf(l)[0]
			w.Names, w.Line = x.NamesOf(innermost.Function), innermost.Line
			all = append(all, w)
		}
	}
	return all
}

// onlyProcess returns the value of the pid label, if it has just one.
func onlyProcess(x *index.Index) (pid string) {
	for _, label := range x.Labels {
		if x.String(label.Key) != "pid" {
			continue
		}
		value := strconv.FormatInt(label.Value, 10)
		if label.Unit == index.TextUnit {
			value = x.String(index.StringID(label.Value))
		}
		if pid != "" && value != pid {
			return ""
		}
		pid = value
	}
	return pid
}

func lackingShares(x *index.Index, sampleType int) model.Symbols {
	nameless := x.Nameless()
	if len(nameless) == 0 {
		return model.Symbols{}
	}
	lacks := make([]bool, len(x.Locations))
	for _, l := range nameless {
		lacks[l] = true
	}
	var through, inside int64
	for sample, value := range x.Values[sampleType] {
		at := slices.IndexFunc(x.Stack(sample), func(l uint32) bool { return lacks[l] })
		if at >= 0 {
			through += view.Abs(value)
		}
		if at == 0 {
			inside += view.Abs(value)
		}
	}
	return model.Symbols{Lacking: units.Share(through, x.Totals[sampleType]), Inside: units.Share(inside, x.Totals[sampleType])}
}
