package objfile

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"proflens/engine/internal/symbols/symtab"
)

const classExternal = 2 // IMAGE_SYM_CLASS_EXTERNAL

var little = binary.LittleEndian

type peFile struct {
	*File
	pe          *pe.File
	directories [16]pe.DataDirectory
}

func parsePE(r *io.SectionReader) ([]*File, error) {
	pf, err := pe.NewFile(r)
	if err != nil {
		return nil, err
	}
	f := &peFile{pe: pf, File: &File{
		Machine:    map[uint16]string{pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64"}[pf.Machine],
		Order:      little,
		Library:    pf.Characteristics&pe.IMAGE_FILE_DLL != 0,
		HasSymbols: len(pf.Symbols) > 0,
	}}
	switch h := pf.OptionalHeader.(type) {
	case *pe.OptionalHeader32:
		f.Layout.Base, f.directories = uint64(h.ImageBase), h.DataDirectory
	case *pe.OptionalHeader64:
		f.Layout.Base, f.directories = h.ImageBase, h.DataDirectory
	default:
		return nil, errors.New("not a program or shared library (no optional header)")
	}
	for _, ps := range pf.Sections {
		s := newSection(ps.Name, f.Layout.Base+uint64(ps.VirtualAddress), uint64(ps.VirtualSize))
		s.Loaded = ps.Characteristics&pe.IMAGE_SCN_MEM_DISCARDABLE == 0
		s.Code = ps.Characteristics&pe.IMAGE_SCN_MEM_EXECUTE != 0
		s.Writable = ps.Characteristics&pe.IMAGE_SCN_MEM_WRITE != 0
		s.locate(r, uint64(ps.Offset), uint64(min(ps.Size, ps.VirtualSize))) // the rest is padding
		f.Sections = append(f.Sections, s)
	}
	f.readCodeView(r)
	f.findGoID(f.Section("text"))
	f.Go = f.Go || bytes.Contains(f.Section("data").head(64<<10), []byte("\xff Go buildinf:"))
	if link := f.Section("gnu_debuglink").head(4096); len(link) > 4 {
		f.DebugLink, f.DebugCRC = cString(link), little.Uint32(link[len(link)-4:])
	}
	f.Symbols = f.symbols
	return []*File{f.File}, nil
}

// at returns up to size bytes at an offset from the image's base.
func (f *peFile) at(offset, size uint32) []byte {
	addr := f.Layout.Base + uint64(offset)
	s := f.SectionAt(addr)
	if !s.Present() || addr-s.Addr >= uint64(s.raw.Size()) {
		return nil
	}
	data := make([]byte, min(uint64(size), uint64(s.raw.Size())-(addr-s.Addr)))
	n, _ := s.raw.ReadAt(data, int64(addr-s.Addr))
	return data[:n]
}

func (f *peFile) directory(entry int) []byte {
	return f.at(f.directories[entry].VirtualAddress, f.directories[entry].Size)
}

// readCodeView takes the id by which symbol servers know the file: a GUID and an age.
func (f *peFile) readCodeView(r io.ReaderAt) {
	const entrySize, codeView = 28, 2
	for entries := f.directory(pe.IMAGE_DIRECTORY_ENTRY_DEBUG); len(entries) >= entrySize; entries = entries[entrySize:] {
		if little.Uint32(entries[12:]) != codeView {
			continue
		}
		var record [24]byte
		if _, err := r.ReadAt(record[:], int64(little.Uint32(entries[24:]))); err != nil || string(record[:4]) != "RSDS" {
			return
		}
		guid := fmt.Sprintf("%08x%04x%04x%x", little.Uint32(record[4:]), little.Uint16(record[8:]), little.Uint16(record[10:]), record[12:20])
		if strings.Trim(guid, "0") != "" {
			f.IDs = append(f.IDs, fmt.Sprintf("%s%x", guid, little.Uint32(record[20:])), guid)
		}
		return
	}
}

func (f *peFile) symbols() ([]symtab.Symbol, error) {
	symbols := f.exports()
	for _, ps := range f.pe.Symbols {
		// Names with a dot in front are sections of the object files.
		if ps.SectionNumber <= 0 || int(ps.SectionNumber) > len(f.Sections) || strings.HasPrefix(ps.Name, ".") {
			continue
		}
		section := f.Sections[ps.SectionNumber-1]
		if !section.Code {
			continue
		}
		s := symtab.Symbol{Name: ps.Name, Addr: section.Addr + uint64(ps.Value), Limit: section.Addr + section.Size, Binding: symtab.Local}
		if f.pe.Machine == pe.IMAGE_FILE_MACHINE_I386 && !f.Go {
			s.Name = strings.TrimPrefix(s.Name, "_")
		}
		if ps.StorageClass == classExternal {
			s.Binding = symtab.Global
		}
		symbols = append(symbols, s)
	}
	return symbols, nil
}

// exports returns the exported functions, and the starts of the functions that
// can be unwound. Without those starts a name would spread over its neighbours.
func (f *peFile) exports() []symtab.Symbol {
	step := map[uint16]int{pe.IMAGE_FILE_MACHINE_AMD64: 12, pe.IMAGE_FILE_MACHINE_ARM64: 8}[f.pe.Machine]
	unwind := f.directory(pe.IMAGE_DIRECTORY_ENTRY_EXCEPTION)
	table := f.directory(pe.IMAGE_DIRECTORY_ENTRY_EXPORT)
	if f.HasSymbols || step == 0 || len(unwind) == 0 || len(table) < 40 {
		return nil
	}
	var symbols []symtab.Symbol
	for ; len(unwind) >= step; unwind = unwind[step:] {
		symbols = append(symbols, symtab.Symbol{Addr: f.Layout.Base + uint64(little.Uint32(unwind))})
	}
	const most = 1 << 16 // ordinals have 16 bits
	functions := f.at(little.Uint32(table[28:]), 4*min(little.Uint32(table[20:]), most))
	count := min(little.Uint32(table[24:]), most)
	names, ordinals := f.at(little.Uint32(table[32:]), 4*count), f.at(little.Uint32(table[36:]), 2*count)
	for ; len(names) >= 4 && len(ordinals) >= 2; names, ordinals = names[4:], ordinals[2:] {
		at := 4 * int(little.Uint16(ordinals))
		if at+4 > len(functions) {
			continue
		}
		addr := f.Layout.Base + uint64(little.Uint32(functions[at:]))
		if section := f.SectionAt(addr); section != nil && section.Code {
			name := cString(f.at(little.Uint32(names), 4096))
			symbols = append(symbols, symtab.Symbol{Name: name, Addr: addr, Limit: section.Addr + section.Size})
		}
	}
	return symbols
}
