package objfile

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zlib"

	"proflens/engine/internal/symbols/symtab"
)

type elfFile struct {
	*File
	elf *elf.File
	// reading is held for the symbols, since debug/elf then writes to its File.
	reading *sync.Mutex
}

func parseELF(r *io.SectionReader) ([]*File, error) {
	ef, err := elf.NewFile(r)
	if err != nil {
		return nil, err
	}
	// What dwz shares between binaries is an object file without code.
	if ef.Type != elf.ET_EXEC && ef.Type != elf.ET_DYN && (ef.Type != elf.ET_REL || ef.Section(".text") != nil) {
		return nil, fmt.Errorf("not a program or shared library (%v)", ef.Type)
	}
	f := elfFile{&File{Order: ef.ByteOrder, Entry: ef.Entry}, ef, new(sync.Mutex)}
	for _, es := range ef.Sections {
		s := f.section(r, es)
		// debug/elf reads these by itself, whatever size they claim.
		if es.Type == elf.SHT_SYMTAB || es.Type == elf.SHT_STRTAB || es.Type == elf.SHT_DYNSYM {
			if err := checkSize(es.Size, es.FileSize); err != nil {
				return nil, err
			}
		}
		f.Sections = append(f.Sections, s)
	}
	f.readNotes(r)
	f.readLinks()
	f.Layout.Segments, f.Layout.Base = f.segments(), f.imageBase()
	f.Library = f.isLibrary()
	f.HasSymbols = ef.SectionByType(elf.SHT_SYMTAB) != nil
	f.Go = f.Go || f.Section("go.buildinfo") != nil || f.Section("gopclntab") != nil
	f.Symbols, f.Stubs, f.Slots = f.symbols, f.stubs, f.slots
	if ef.Class == elf.ELFCLASS64 {
		f.Machine = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}[ef.Machine]
	}
	return []*File{f.File}, nil
}

func (f elfFile) section(r *io.SectionReader, es *elf.Section) *Section {
	s := newSection(es.Name, es.Addr, es.Size)
	s.Loaded = es.Flags&elf.SHF_ALLOC != 0 && es.Flags&elf.SHF_TLS == 0
	s.Code = es.Flags&elf.SHF_EXECINSTR != 0
	s.Writable = es.Flags&elf.SHF_WRITE != 0
	if es.Type != elf.SHT_NOBITS {
		s.locate(r, es.Offset, es.FileSize)
	}
	if es.Flags&elf.SHF_COMPRESSED != 0 {
		s.inflate = func() (io.Reader, uint64, error) {
			if elf.CompressionType(f.Order.Uint32(s.head(4))) != elf.COMPRESS_ZLIB {
				return es.Open(), es.Size, nil
			}
			header := int64(12) * int64(f.elf.Class) // three words
			r, err := zlib.NewReader(io.NewSectionReader(s.raw, header, s.raw.Size()-header))
			return r, es.Size, err
		}
	}
	if s.Writable && f.elf.Class == elf.ELFCLASS64 {
		s.relocate = func(data []byte) error { return f.relocate(s.Addr, data) }
	}
	return s
}

// relocate writes the pointers that some linkers leave to the loader alone.
func (f elfFile) relocate(addr uint64, data []byte) error {
	for i, es := range f.elf.Sections {
		if es.Type != elf.SHT_RELA || es.Flags&elf.SHF_WRITE != 0 { //nolint:misspell // ELF's own word
			continue
		}
		entries, err := f.Sections[i].Data()
		if err != nil {
			return err
		}
		for ; len(entries) >= 24; entries = entries[24:] {
			at, symbol := f.Order.Uint64(entries)-addr, elf.R_SYM64(f.Order.Uint64(entries[8:]))
			if symbol == 0 && at < uint64(len(data)) {
				copy(data[at:], entries[16:24])
			}
		}
	}
	return nil
}

func (f elfFile) readNotes(r *io.SectionReader) {
	const gnuBuildID, goBuildID, most = 3, 4, 64 << 10
	var blocks [][]byte
	for i, es := range f.elf.Sections {
		if es.Type == elf.SHT_NOTE && len(blocks) < 64 {
			blocks = append(blocks, f.Sections[i].head(most))
		}
	}
	for _, p := range f.elf.Progs {
		if p.Type == elf.PT_NOTE && len(f.Sections) == 0 && len(blocks) < 64 {
			var s Section
			s.locate(r, p.Off, p.Filesz)
			blocks = append(blocks, s.head(most))
		}
	}
	var gnuID, goID []byte
	for _, notes := range blocks {
		for len(notes) >= 12 {
			nameSize, size, kind := uint64(f.Order.Uint32(notes)), uint64(f.Order.Uint32(notes[4:])), f.Order.Uint32(notes[8:])
			start := 12 + (nameSize+3)&^3
			if start+size > uint64(len(notes)) {
				break
			}
			switch name := cString(notes[12:start]); {
			case name == "GNU" && kind == gnuBuildID:
				gnuID = notes[start : start+size]
			case name == "Go" && kind == goBuildID:
				goID = notes[start : start+size]
			}
			notes = notes[min((start+size+3)&^3, uint64(len(notes))):]
		}
	}
	f.addID(gnuID)
	if goID != nil {
		f.addGoID(goID)
	}
}

func (f elfFile) readLinks() {
	if link := f.Section("gnu_debuglink").head(4096); len(link) > 4 {
		f.DebugLink, f.DebugCRC = cString(link), f.Order.Uint32(link[len(link)-4:])
	}
	if name, id, ok := bytes.Cut(f.Section("gnu_debugaltlink").head(4096), []byte{0}); ok {
		f.SharedLink = string(name)
		f.SharedID, _ = NormalID(hex.EncodeToString(id))
	}
}

func (f elfFile) segments() []symtab.Segment {
	outline := len(f.Sections) > 0 && !f.HasCode()
	var segments []symtab.Segment
	var end uint64
	for _, p := range f.elf.Progs {
		if p.Type != elf.PT_LOAD {
			continue
		}
		offset := p.Off
		if outline && p.Align > 0 {
			// A debug file has lost the offsets. Linkers put each segment at the
			// first offset that agrees with its address in the alignment.
			offset = end + (p.Vaddr-end)%p.Align
		}
		end = offset + p.Memsz
		if p.Flags&elf.PF_X != 0 {
			segments = append(segments, symtab.Segment{Offset: offset, Addr: p.Vaddr, Size: p.Memsz})
		}
	}
	return segments
}

func (f elfFile) imageBase() uint64 {
	for _, p := range f.elf.Progs {
		if p.Type == elf.PT_LOAD {
			return p.Vaddr
		}
	}
	return 0
}

func (f elfFile) isLibrary() bool {
	if f.elf.Type == elf.ET_EXEC {
		return false
	}
	if name, _ := f.elf.DynValue(elf.DT_SONAME); len(name) > 0 {
		return true
	}
	flags, _ := f.elf.DynValue(elf.DT_FLAGS_1)
	program := len(flags) > 0 && flags[0]&uint64(elf.DF_1_PIE) != 0
	return !program && !slices.ContainsFunc(f.elf.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}

func (f elfFile) symbols() ([]symtab.Symbol, error) {
	f.reading.Lock()
	defer f.reading.Unlock()
	var symbols []symtab.Symbol
	for _, read := range []func() ([]elf.Symbol, error){f.elf.Symbols, f.elf.DynamicSymbols} {
		table, err := read()
		if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
			return nil, err
		}
		for _, es := range table {
			if s, ok := f.symbol(es); ok {
				symbols = append(symbols, s)
			}
		}
	}
	return symbols, nil
}

// StartsEarly reports whether a symbol is made to start one byte before its code. A signal
// handler returns to the very start of these, and a caller's address is the byte before.
func StartsEarly(name string) bool { return name == "__restore_rt" || name == "__kernel_rt_sigreturn" }

func (f elfFile) symbol(es elf.Symbol) (s symtab.Symbol, ok bool) {
	if es.Section >= elf.SHN_LORESERVE || int(es.Section) >= len(f.Sections) || !f.Sections[es.Section].Code {
		return s, false
	}
	section := f.Sections[es.Section]
	name, _, _ := strings.Cut(es.Name, "@") // memcpy@@GLIBC_2.14
	s = symtab.Symbol{Name: name, Addr: es.Value, Size: es.Size, Limit: section.Addr + section.Size, Binding: symtab.Local}
	switch elf.ST_BIND(es.Info) {
	case elf.STB_GLOBAL:
		s.Binding = symtab.Global
	case elf.STB_WEAK:
		s.Binding = symtab.Weak
	}
	switch elf.ST_TYPE(es.Info) {
	case elf.STT_FUNC, elf.STT_GNU_IFUNC:
		if f.elf.Machine == elf.EM_ARM {
			s.Addr &^= 1 // the low bit says Thumb
		}
		if StartsEarly(name) {
			s.Addr--
			s.Size += min(s.Size, 1)
		}
		// Among exported symbols alone, the next one may be many functions away.
		return s, s.Size > 0 || f.HasSymbols
	case elf.STT_NOTYPE:
		// Assembly often has no types. $x and .L1 are the assembler's own marks.
		return s, f.HasSymbols && !strings.HasPrefix(name, "$") && !strings.HasPrefix(name, ".")
	}
	return s, false
}
