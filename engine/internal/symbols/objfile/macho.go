package objfile

import (
	"debug/macho"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"proflens/engine/internal/symbols/symtab"
)

// From <mach-o/loader.h> and <mach-o/nlist.h>.
const (
	loadUUID           = 0x1b
	loadFunctionStarts = 0x26
	sectionHasCode     = 0x80000400
	symbolStab         = 0xe0
	symbolType         = 0x0e
	symbolInSection    = 0x0e
	symbolExternal     = 0x01
	protectionWrite    = 2
)

type machoFile struct {
	*File
	macho          *macho.File
	functionStarts Section
}

func parseUniversal(r *io.SectionReader) ([]*File, error) {
	var count uint32
	header := io.NewSectionReader(r, 4, r.Size())
	if err := binary.Read(header, binary.BigEndian, &count); err != nil {
		return nil, err
	}
	var files []*File
	for range count {
		var arch macho.FatArchHeader
		if err := binary.Read(header, binary.BigEndian, &arch); err != nil {
			return nil, err
		}
		size := min(int64(arch.Size), max(r.Size()-int64(arch.Offset), 0))
		part, err := parseMachO(io.NewSectionReader(r, int64(arch.Offset), size))
		if err != nil {
			return nil, err
		}
		part[0].Arch = strings.ToLower(strings.TrimPrefix(arch.Cpu.String(), "Cpu"))
		files = append(files, part[0])
	}
	if len(files) == 0 {
		return nil, errors.New("an empty universal file")
	}
	return files, nil
}

func parseMachO(r *io.SectionReader) ([]*File, error) {
	mf, err := macho.NewFile(r)
	if err != nil {
		return nil, err
	}
	text := mf.Segment("__TEXT")
	if text == nil {
		return nil, errors.New("not a program or shared library (no __TEXT segment)")
	}
	f := &machoFile{macho: mf, File: &File{
		Machine: map[macho.Cpu]string{macho.CpuAmd64: "amd64", macho.CpuArm64: "arm64"}[mf.Cpu],
		Order:   mf.ByteOrder,
		Layout:  symtab.Layout{Base: text.Addr},
		Library: mf.Segment("__PAGEZERO") == nil,
	}}
	for _, ms := range mf.Sections {
		s := newSection(ms.Name, ms.Addr, ms.Size)
		segment := mf.Segment(ms.Seg)
		s.Loaded = ms.Seg != "__DWARF"
		s.Code = ms.Flags&sectionHasCode != 0
		s.Writable = segment != nil && segment.Prot&protectionWrite != 0
		if ms.Offset != 0 {
			s.locate(r, uint64(ms.Offset), ms.Size)
		}
		f.Sections = append(f.Sections, s)
	}
	for _, load := range mf.Loads {
		switch raw := load.Raw(); {
		case len(raw) >= 24 && f.Order.Uint32(raw) == loadUUID:
			f.addID(raw[8:24])
		case len(raw) >= 16 && f.Order.Uint32(raw) == loadFunctionStarts:
			f.functionStarts.locate(r, uint64(f.Order.Uint32(raw[8:])), uint64(f.Order.Uint32(raw[12:])))
		}
	}
	f.findGoID(f.Section("text"))
	f.Go = f.Go || f.Section("gopclntab") != nil
	f.HasSymbols = mf.Symtab != nil && (mf.Dysymtab == nil || mf.Dysymtab.Nlocalsym > 1) // strip leaves one
	f.Symbols = f.symbols
	return []*File{f.File}, nil
}

func (f *machoFile) symbols() ([]symtab.Symbol, error) {
	if f.macho.Symtab == nil {
		return nil, nil
	}
	var symbols []symtab.Symbol
	for _, ms := range f.macho.Symtab.Syms {
		if ms.Type&symbolStab != 0 || ms.Type&symbolType != symbolInSection || ms.Sect == 0 || int(ms.Sect) > len(f.Sections) {
			continue
		}
		section := f.Sections[ms.Sect-1]
		if !section.Code || !section.Holds(ms.Value) {
			continue
		}
		s := symtab.Symbol{Name: ms.Name, Addr: ms.Value, Limit: section.Addr + section.Size, Binding: symtab.Local}
		if !strings.Contains(s.Name, ".") { // debug/macho has done it for the others
			s.Name = strings.TrimPrefix(s.Name, "_")
		}
		if ms.Type&symbolExternal != 0 {
			s.Binding = symtab.Global
		}
		symbols = append(symbols, s)
	}

	// Symbols have no size. The starts keep a name from spreading over the stripped functions after it.
	starts, err := f.functionStarts.Data()
	for addr := f.Layout.Base; ; {
		step, n := binary.Uvarint(starts)
		if step == 0 {
			return symbols, err
		}
		addr, starts = addr+step, starts[n:]
		symbols = append(symbols, symtab.Symbol{Addr: addr})
	}
}
