package perfdata

import (
	"math"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/symbols/symtab"
	"proflens/engine/internal/symbols/unwind"
)

// Unfinished names the outermost frame of a stack whose further callers are unknown.
const Unfinished = "[unfinished stack]"

// A site is an address in a mapping.
type site struct {
	mapping  *mapping
	location uint32
	// rule is nil until a stack is unwound from here.
	rule *unwind.Rule
}

type siteKey struct {
	mapping *mapping
	addr    uint64
}

// sites gives each site its location in the profile.
type sites struct {
	b        *builder.Builder
	binaries *binaries
	known    map[siteKey]*site
	// recent spares most frames both the search of a memory and that of known.
	recent *[1 << recentBits]recentSite
	// unknown holds the addresses that no mapping does.
	unknown *mapping
	// program is the first that was met, which the profile has as its main binary.
	program            *mapping
	unfinishedLocation uint32
}

const recentBits = 14

type recentSite struct {
	memory *memory
	addr   uint64
	site   *site
}

func newSites(b *builder.Builder, bs *binaries) sites {
	unknown := &mapping{limit: math.MaxUint64, binary: bs.intern(identity{kind: unknownCode, path: "[unknown]"})}
	return sites{b: b, binaries: bs, known: map[siteKey]*site{}, recent: new([1 << recentBits]recentSite), unknown: unknown}
}

// meet is told the program of each sample, or nil.
func (ss *sites) meet(program *mapping) {
	if ss.program == nil && program != nil {
		ss.program = program
		ss.mappingID(program)
	}
}

func (ss *sites) at(m *memory, addr uint64) *site {
	const golden = 0x9e3779b97f4a7c15
	slot := &ss.recent[addr*golden>>(64-recentBits)]
	if slot.memory != m || slot.addr != addr || slot.site == nil {
		*slot = recentSite{m, addr, ss.find(m.at(addr), addr)}
	}
	return slot.site
}

func (ss *sites) find(m *mapping, addr uint64) *site {
	if m == nil {
		m = ss.unknown
	}
	s := ss.known[siteKey{m, addr}]
	if s == nil {
		l := builder.Location{Mapping: ss.mappingID(m), Address: addr}
		if m.kind == kernelProgram {
			l.Lines = []builder.Line{{Function: ss.b.Function(builder.Function{Name: m.path})}}
		} else if name, distance := ss.binaries.header.simpleperf.function(m, addr); name != "" {
			l.Lines = []builder.Line{{Function: ss.b.Function(builder.Function{Name: name, SystemName: name})}}
			if m.kind == userFile && !m.compiled { // the binary can still add lines
				l.Lines[0].Column = int64(symtab.Anchor{Offset: distance}.Column())
			}
		}
		s = &site{mapping: m, location: ss.b.Location(l)}
		ss.known[siteKey{m, addr}] = s
	}
	return s
}

func (ss *sites) mappingID(m *mapping) uint32 {
	if m.id == 0 {
		described := builder.Mapping{Start: m.start, Limit: m.limit, Offset: m.offset, File: m.path, BuildID: ss.binaries.buildID(m.binary)}
		// Nothing more can be learnt about either.
		described.HasFunctions = m.kind == kernelProgram || m.kind == unknownCode
		if m.kind == kernelProgram {
			described.File = "[bpf]"
		}
		m.id = ss.b.Mapping(described)
	}
	return m.id
}

func (ss *sites) unfinished() uint32 {
	if ss.unfinishedLocation == 0 {
		ss.unfinishedLocation = ss.b.Frame(builder.Function{Name: Unfinished}, 0)
	}
	return ss.unfinishedLocation
}
