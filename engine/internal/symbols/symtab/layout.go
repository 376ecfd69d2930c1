package symtab

import (
	"math"
	"strings"

	"proflens/model"
)

// A Layout says how a binary's own addresses relate to those of a process.
type Layout struct {
	// Segments are the executable parts of an ELF file. Other formats are
	// mapped as one image.
	Segments []Segment
	// Base is where the image starts: in ELF, its first segment.
	Base uint64
	// Text and Stext are the symbols at which the mapping of a kernel starts.
	Text, Stext uint64
	// CodeSize tells apart most builds that were given one fixed build id.
	CodeSize uint64
}

// A Segment is Size bytes at Offset in the file, linked to run at Addr.
type Segment struct{ Offset, Addr, Size uint64 }

// KernelPrefix starts the name of the kernel's mapping.
const KernelPrefix = "[kernel.kallsyms]"

// ImageLimit ends a mapping from 0 whose addresses count from the start of the image, as the Firefox Profiler's do.
const ImageLimit = 1 << 32

// Address turns an address of the process into the binary's own.
func (l Layout) Address(m model.Mapping, addr uint64) (own uint64, ok bool) {
	if anchor, kernel := strings.CutPrefix(m.File, KernelPrefix); kernel {
		// The kernel moves at each boot, so nothing can be said without its start.
		start := l.Stext
		if anchor == "_text" {
			start = l.Text
		}
		return addr - m.Start + start, m.Start != 0 && start != 0 && addr >= m.Start
	}
	if m.Start == 0 && m.Offset == 0 && m.Limit == ImageLimit {
		return addr + l.Base, true
	}
	if m.Start == 0 && m.Offset == 0 && (m.Limit == 0 || m.Limit == math.MaxUint64) {
		return addr, true // a mapping of everything: the producer did not know, or has converted already
	}
	if addr < m.Start || m.Limit > m.Start && addr >= m.Limit {
		return 0, false
	}
	if len(l.Segments) == 0 {
		return addr - m.Start + l.Base, true
	}
	offset := addr - m.Start + m.Offset
	for _, s := range l.Segments {
		if offset-s.Offset < s.Size {
			return offset - s.Offset + s.Addr, true
		}
	}
	return 0, false
}
