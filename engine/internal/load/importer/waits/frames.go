// Package waits tells from a native stack what a thread waited for, and whether that was work.
//
// Addresses are otherwise named after the import. A status is a tag, and so cannot wait for that:
// the few distinct stacks at which threads waited are named here too.
package waits

import (
	"context"
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// A Frame is a location of the profile.
type Frame struct {
	// Location and MappingID are the builder's.
	Location, MappingID uint32
	// Mapping is zero for an address outside all code.
	Mapping symbols.Mapping
	Address uint64
	Kernel  bool
	// Lines run from the innermost inlined function outwards. Name fills them in if they are missing.
	Lines []symtab.Frame

	// names are those of the lines, in plain form.
	names []string
	// inlined counts the innermost lines that belong to the system's or the language's library, and standard is set if all do.
	inlined  int
	standard bool
}

func (f *Frame) isStray() bool { return f.Mapping.File == "" && len(f.Lines) == 0 }

// Name prepares frames for NewSite. The request says where binaries are, and may start with the program's mapping.
// It reports whether a binary, or the symbols of one, were missing.
func Name(ctx context.Context, r symbols.Request, frames []*Frame) (lacksBinaries bool, err error) {
	positions := map[symbols.Mapping]uint32{}
	var bare []*Frame
	for _, f := range frames {
		if len(f.Lines) > 0 || f.isStray() {
			continue
		}
		if _, known := positions[f.Mapping]; !known {
			positions[f.Mapping], r.Mappings = uint32(len(r.Mappings)), append(r.Mappings, f.Mapping)
		}
		bare, r.Locations = append(bare, f), append(r.Locations, symbols.Location{Address: f.Address, Mapping: positions[f.Mapping]})
	}
	found, err := symbols.Resolve(ctx, r)
	if err != nil {
		return false, err
	}
	for i, f := range bare {
		f.Lines = found.Frames[i]
	}
	markStandard(frames, r.Mappings)
	return slices.ContainsFunc(found.Binaries, func(b model.Binary) bool { return b.Problem != "" }), nil
}

func markStandard(frames []*Frame, mappings []symbols.Mapping) {
	var codes []owners.Code
	for _, f := range frames {
		for _, line := range f.Lines {
			name := names.Demangled(line.Function, model.DemangleDefault)
			codes = append(codes, owners.Code{Function: name, File: line.File, Binary: f.Mapping.File})
			f.names = append(f.names, plain(names.Cut(name)))
		}
	}
	var binaries []string
	for _, m := range mappings {
		binaries = append(binaries, m.File)
	}
	classifier := owners.New(slices.Values(codes), binaries)
	isStandard := func(code owners.Code) bool {
		// In a static binary, only its name and its lack of a source file tell a function of the C library.
		return classifier.Origin(code).Owner == model.StandardLibrary || code.File == "" && isOfC(code.Function) && userKinds[plain(code.Function)] != unknown
	}
	for _, f := range frames {
		for f.inlined < len(f.Lines) && isStandard(codes[f.inlined]) {
			f.inlined++
		}
		codes = codes[len(f.Lines):]
		f.standard = f.inlined == len(f.Lines) && (f.inlined > 0 || isStandard(owners.Code{Binary: f.Mapping.File}))
	}
}

func isOfC(name string) bool { return !strings.ContainsAny(name, ".:") }

// withoutInlined returns a location that lacks the library's lines, such as those of std::mutex::lock.
// It has no address, since the binary would put them back.
func (f *Frame) withoutInlined(b *builder.Builder) uint32 {
	if f.inlined == 0 {
		return f.Location
	}
	l := builder.Location{Mapping: f.MappingID}
	for _, line := range f.Lines[f.inlined:] {
		function := builder.Function{Name: line.Function, SystemName: line.Function, File: line.File, StartLine: line.StartLine}
		l.Lines = append(l.Lines, builder.Line{Function: b.Function(function), Line: line.Line})
	}
	return b.Location(l)
}
