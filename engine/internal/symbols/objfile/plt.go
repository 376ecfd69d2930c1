package objfile

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"

	"proflens/engine/internal/symbols/symtab"
)

// stubs names each entry of the procedure linkage table after the slot that it
// jumps through. The order of the entries would not do: it differs between linkers.
func (f elfFile) stubs() []symtab.Symbol {
	var slotOf func(entry []byte, addr uint64) uint64
	switch {
	case f.elf.Class != elf.ELFCLASS64:
		return nil
	case f.elf.Machine == elf.EM_X86_64:
		slotOf = f.slotAMD64
	case f.elf.Machine == elf.EM_AARCH64:
		slotOf = f.slotARM64
	default:
		return nil
	}
	slots := f.slots()
	var stubs []symtab.Symbol
	for i, es := range f.elf.Sections {
		if es.Name != ".plt" && es.Name != ".plt.sec" && es.Name != ".plt.got" {
			continue
		}
		code, _ := f.Sections[i].Data() // without it, the stubs only lack names
		size := cmp.Or(es.Entsize, 16)
		for at := uint64(0); size >= 8 && size <= uint64(len(code))-at; at += size {
			if name := slots[slotOf(code[at:at+size], es.Addr+at)].Name; name != "" {
				stubs = append(stubs, symtab.Symbol{Name: name + "@plt", Addr: es.Addr + at, Size: size, Binding: symtab.Local})
			}
		}
	}
	return stubs
}

// slotAMD64 reads "jmp *slot(%rip)", which may follow endbr64 and a bnd prefix. It returns 0 for other code.
func (f elfFile) slotAMD64(entry []byte, addr uint64) uint64 {
	jump := bytes.TrimPrefix(bytes.TrimPrefix(entry, []byte("\xf3\x0f\x1e\xfa")), []byte("\xf2"))
	if len(jump) < 6 || !bytes.HasPrefix(jump, []byte("\xff\x25")) {
		return 0
	}
	next := addr + uint64(len(entry)-len(jump)) + 6
	return next + uint64(int32(f.Order.Uint32(jump[2:])))
}

// slotARM64 reads "adrp x16, page; ldr x17, [x16, offset]". It returns 0 for other code.
func (f elfFile) slotARM64(entry []byte, addr uint64) uint64 {
	adrp, ldr := f.Order.Uint32(entry), f.Order.Uint32(entry[4:])
	if adrp&0x9f00001f != 0x90000010 || ldr&0xffc003ff != 0xf9400211 {
		return 0
	}
	pages := int64(int32(adrp<<8)>>13)<<2 | int64(adrp>>29&3)
	return addr&^0xfff + uint64(pages<<12) + uint64(ldr>>10&0xfff)*8
}

// A Slot is a pointer to a function: to one with a Name, or to the one at an Address of this binary.
type Slot struct {
	Name    string
	Address uint64
}

func (f elfFile) slots() map[uint64]Slot {
	f.reading.Lock()
	defer f.reading.Unlock()
	imported, _ := f.elf.DynamicSymbols() // a static program has none
	// A slot without a symbol is filled by a function that picks among versions, and which has the name.
	pickers := map[uint64]string{}
	for _, s := range imported {
		if elf.ST_TYPE(s.Info) == elf.STT_GNU_IFUNC && (pickers[s.Value] == "" || len(s.Name) < len(pickers[s.Value])) {
			pickers[s.Value] = s.Name
		}
	}
	table := f.Section("got")
	slots := map[uint64]Slot{}
	for i, es := range f.elf.Sections {
		if f.Machine == "" || es.Type != elf.SHT_RELA || es.Flags&elf.SHF_ALLOC == 0 { //nolint:misspell // ELF's own word
			continue
		}
		entries, _ := f.Sections[i].Data()
		for ; len(entries) >= 24; entries = entries[24:] {
			slot, info, addend := f.Order.Uint64(entries), f.Order.Uint64(entries[8:]), f.Order.Uint64(entries[16:])
			switch kind, symbol := elf.R_TYPE64(info), int(elf.R_SYM64(info)); {
			case symbol > 0 && symbol <= len(imported):
				slots[slot] = Slot{Name: imported[symbol-1].Name}
			case kind == uint32(elf.R_X86_64_IRELATIVE) || kind == uint32(elf.R_AARCH64_IRELATIVE):
				slots[slot] = Slot{Name: cmp.Or(pickers[addend], fmt.Sprintf("*ABS*+%#x", addend))}
			case table != nil && table.Holds(slot) && (kind == uint32(elf.R_X86_64_RELATIVE) || kind == uint32(elf.R_AARCH64_RELATIVE)):
				slots[slot] = Slot{Address: addend}
			}
		}
	}
	return slots
}
