package perfdata

import (
	"math"
	"strings"

	"proflens/engine/internal/symbols/symtab"
)

// A change is something that happened to a thread or to its memory.
type change struct {
	kind changeKind
	// time is from the record, and position counts the records before it.
	time, position uint64
	pid, tid       int32
	// parentPID and parentTID are for a fork, name is for a rename or an exec, and mapping for the rest.
	parentPID, parentTID int32
	name                 string
	mapping              *mapping
}

type changeKind uint8

const (
	forked changeKind = iota
	// listed is a thread that was running before the recording began. Its process's mappings follow in full.
	listed
	renamed
	executed
	mapped
	mappedInKernel
)

// A mapping is code in memory.
type mapping struct {
	start, limit, offset uint64
	*binary
	// compiled is set for code from Android's JIT, whose symbols have their addresses in memory.
	compiled bool
	// id is the builder's, and 0 until a sample needs it.
	id uint32
}

// flagBit is a bit of a record's misc field, whose meaning goes by the kind of record.
const flagBit = 1 << 13

// parseChange returns false for a record that changes nothing that matters here.
func (bs *binaries) parseChange(r record) (c change, ok bool) {
	f := fields{rest: r.body}
	switch r.kind {
	case recordFork:
		c = change{kind: forked, pid: f.i32(), parentPID: f.i32(), tid: f.i32(), parentTID: f.i32()}
		if r.misc&flagBit != 0 {
			c.kind = listed
		}
	case recordComm:
		c = change{kind: renamed, pid: f.i32(), tid: f.i32()}
		c.name = cString(f.rest)
		if r.misc&flagBit != 0 {
			c.kind = executed
		}
	case recordMmap, recordMmap2:
		// Android interprets code that is mapped as data.
		if r.misc&flagBit != 0 && !bs.header.simpleperf.wrote || r.mode() == modeForeign { // data, or a guest's
			return c, false
		}
		c = change{kind: mapped, pid: f.i32(), tid: f.i32()}
		c.mapping = bs.parseMapping(r, &f)
		if r.mode() == modeKernel {
			c.kind = mappedInKernel
		}
	case recordKsymbol:
		const unregister = 1 << 16
		start, size, flags := f.u64(), f.u32(), f.u32()
		if flags&unregister != 0 {
			return c, false
		}
		program := bs.intern(identity{kind: kernelProgram, path: cString(f.rest)})
		c = change{kind: mappedInKernel, mapping: &mapping{start: start, limit: start + uint64(size), binary: program}}
	default:
		return c, false
	}
	return c, !f.short
}

func (bs *binaries) parseMapping(r record, f *fields) *mapping {
	const hasBuildID, jitProtection = 1 << 14, 0x4000
	start, size, offset := f.u64(), f.u64(), f.u64()
	m := &mapping{start: start, limit: start + min(size, math.MaxUint64-start), offset: offset}
	var id identity
	if r.kind == recordMmap2 {
		file := fields{rest: f.words(3)}
		m.compiled = f.u64()&jitProtection != 0
		if r.misc&hasBuildID != 0 {
			size := uint64(uint8(file.u32()))
			id.recordedID = buildID(file.bytes(size))
		} else {
			file.u64() // the device, which overlays and Btrfs report differently to stat
			id.inode, id.generation = file.u64(), uint32(file.u64())
		}
	}
	id.path = cString(f.rest)
	switch {
	case r.mode() == modeKernel && strings.HasPrefix(id.path, symtab.KernelPrefix):
		id.kind = kernelImage
		// The offset is the address of the symbol that ends the name. Old versions of perf give no other start.
		if offset != 0 {
			m.start = offset
		}
	case r.mode() == modeKernel:
		id.kind = kernelModule
	case isAnonymous(id.path) && bs.header.simpleperf.tables[id.path] == nil:
		id = identity{kind: generatedCode}
	case strings.HasPrefix(id.path, "[") && !isAnonymous(id.path):
		id.kind, m.offset = kernelPage, 0
	}
	m.binary = bs.intern(id)
	return m
}

// isAnonymous reports whether memory is of the kinds in which JIT runtimes put code.
func isAnonymous(name string) bool {
	for _, prefix := range []string{"//anon", "[anon", "[heap]", "[stack", "/anon_hugepage", "/dev/zero", "/memfd:", "/SYSV"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
