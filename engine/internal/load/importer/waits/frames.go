// Package waits tells from a native stack what a thread waited for, and whether that was work.
//
// Addresses are otherwise named after the import. A status is a tag, and so cannot wait for that:
// the few distinct stacks at which threads waited are named here too, and the names are not kept.
package waits

import (
	"context"
	"slices"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/symbols"
	"proflens/model"
)

// A Frame is a location of the profile.
type Frame struct {
	Location uint32
	// Mapping is zero for an address outside all code.
	Mapping symbols.Mapping
	Address uint64
	Kernel  bool
	// Names run from the innermost inlined function outwards. Name fills them in if they are missing.
	Names []string
	// standard is set in the system's or the language's library.
	standard bool
}

func (f *Frame) isStray() bool { return f.Mapping.File == "" && len(f.Names) == 0 }

// Name prepares frames for NewSite. The request says where binaries are, and may start with the program's mapping.
// It reports whether a binary was missing.
func Name(ctx context.Context, r symbols.Request, frames []*Frame) (lacksBinaries bool, err error) {
	positions := map[symbols.Mapping]uint32{}
	var bare []*Frame
	for _, f := range frames {
		if len(f.Names) > 0 || f.isStray() {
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
		for _, inlined := range found.Frames[i] {
			f.Names = append(f.Names, inlined.Function)
		}
	}
	markStandard(frames, r.Mappings)
	return slices.ContainsFunc(found.Binaries, func(b model.Binary) bool { return b.Source == "" }), nil
}

func markStandard(frames []*Frame, mappings []symbols.Mapping) {
	codes := make([]owners.Code, len(frames))
	for i, f := range frames {
		codes[i].Binary = f.Mapping.File
		for n, name := range f.Names {
			codes[i].Function = names.Demangled(name, model.DemangleDefault)
			f.Names[n] = plain(names.Cut(codes[i].Function))
		}
	}
	var binaries []string
	for _, m := range mappings {
		binaries = append(binaries, m.File)
	}
	classifier := owners.New(slices.Values(codes), binaries)
	for i, f := range frames {
		f.standard = classifier.Origin(codes[i]).Owner == model.StandardLibrary
	}
}
