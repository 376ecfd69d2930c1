package perfdata

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/symbols/symtab"
)

// A simpleperf is what Android's profiler adds to perf's format: above all the names of the functions that
// it met, so that a recording can be read away from the device.
type simpleperf struct {
	// wrote is set for a recording that has any of these additions.
	wrote  bool
	tables map[string]*symbolTable // by path
	// started is in Unix nanoseconds, and 0 if unknown.
	started int64
}

// A tableKind says what the addresses in a table are relative to.
type tableKind uint32

const (
	kernelTable tableKind = iota
	moduleTable
	elfTable
	dexTable
)

// A symbolTable has functions of one file, in order of address.
type symbolTable struct {
	kind tableKind
	// The code starts at the address base, which lies at offset in the file, or for a module in its memory.
	// Older recordings have no offset.
	base, offset uint64
	hasOffset    bool
	symbols      []symbol
}

type symbol struct {
	start, size uint64
	name        string
}

// addTables reads a list of tables, each after its size. It stops at a damaged one, and reports whether there was none.
func (sp *simpleperf) addTables(f *fields, parse func([]byte) (file string, t *symbolTable, ok bool)) bool {
	if sp.tables == nil {
		sp.tables = map[string]*symbolTable{}
	}
	for len(f.rest) > 0 {
		file, t, ok := parse(f.bytes(uint64(f.u32())))
		if !ok || f.short {
			return false
		}
		slices.SortStableFunc(t.symbols, func(a, b symbol) int { return cmp.Compare(a.start, b.start) })
		sp.tables[file] = t
	}
	return true
}

// parseTable reads the layout that simpleperf used up to Android 12.
func parseTable(data []byte) (file string, t *symbolTable, ok bool) {
	f := fields{rest: data}
	file = f.terminated()
	t = &symbolTable{kind: tableKind(f.u32()), base: f.u64()}
	for n := f.u32(); n > 0 && !f.short; n-- {
		t.symbols = append(t.symbols, symbol{f.u64(), uint64(f.u32()), f.terminated()})
	}
	if (t.kind == elfTable || t.kind == moduleTable) && len(f.rest) > 0 {
		t.offset, t.hasOffset = f.u64(), true
	}
	return file, t, !f.short
}

// parseProtoTable reads the message FileFeature of simpleperf's record_file.proto.
func parseProtoTable(data []byte) (file string, t *symbolTable, ok bool) {
	const pathField, kindField, baseField, symbolField, elfField, moduleField = 1, 2, 3, 4, 6, 7
	t, ok = &symbolTable{}, true
	whole := eachField(data, func(field protowire.Number, number uint64, inner []byte) {
		switch field {
		case pathField:
			file = string(inner)
		case kindField:
			t.kind = tableKind(number)
		case baseField:
			t.base = number
		case symbolField:
			s, whole := parseProtoSymbol(inner)
			t.symbols, ok = append(t.symbols, s), ok && whole
		case elfField, moduleField:
			t.hasOffset = true
			ok = eachField(inner, func(_ protowire.Number, offset uint64, _ []byte) { t.offset = offset }) && ok
		}
	})
	return file, t, ok && whole
}

func parseProtoSymbol(data []byte) (s symbol, ok bool) {
	const startField, sizeField, nameField = 1, 2, 3
	ok = eachField(data, func(field protowire.Number, number uint64, inner []byte) {
		switch field {
		case startField:
			s.start = number
		case sizeField:
			s.size = number
		case nameField:
			s.name = string(inner)
		}
	})
	return s, ok
}

// eachField visits the fields of a protobuf message, and reports whether it was whole.
func eachField(message []byte, visit func(field protowire.Number, number uint64, inner []byte)) bool {
	for len(message) > 0 {
		field, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return false
		}
		_, _, tagSize := protowire.ConsumeTag(message)
		switch kind {
		case protowire.VarintType:
			number, _ := protowire.ConsumeVarint(message[tagSize:])
			visit(field, number, nil)
		case protowire.BytesType:
			inner, _ := protowire.ConsumeBytes(message[tagSize:])
			visit(field, 0, inner)
		}
		message = message[size:]
	}
	return true
}

// readSettings reads pairs of keys and values.
func (sp *simpleperf) readSettings(f *fields, es *events) {
	for len(f.rest) > 0 {
		switch key, value := f.terminated(), f.terminated(); key {
		case "timestamp":
			seconds, _ := strconv.ParseUint(value, 10, 33) // what is no number leaves the time unknown
			sp.started = int64(seconds) * int64(time.Second)
		case "event_type_info":
			es.nameByCode(value)
		}
	}
}

// nameByCode reads lines of "NAME,TYPE,CONFIG".
func (es *events) nameByCode(list string) {
	names := map[string]string{}
	for line := range strings.SplitSeq(list, "\n") {
		name, code, _ := strings.Cut(line, ",")
		names[code] = name
	}
	for _, e := range es.list {
		if name := names[fmt.Sprintf("%d,%d", e.kind, e.config)]; name != "" {
			e.name = name + e.modifier()
		}
	}
}

// addIDs reads the ids of counters that were opened after the header was written.
func (es *events) addIDs(f *fields) error {
	for n := f.u64(); n > 0 && !f.short; n-- {
		if position, id := f.u64(), f.u64(); position < uint64(len(es.list)) && !f.short {
			es.byID[id] = es.list[position]
		}
	}
	return eventIDs.Check(int64(len(es.byID)))
}

// terminated reads a string that ends in a zero.
func (f *fields) terminated() string {
	text, rest, ok := bytes.Cut(f.rest, []byte{0})
	f.rest, f.short = rest, f.short || !ok
	return string(text)
}

// function returns the name at an address of a mapping, and the distance from that function's start. The name is empty if unknown.
func (sp *simpleperf) function(m *mapping, addr uint64) (name string, distance uint64) {
	file := m.path
	if m.kind == generatedCode {
		file = path.Base(file)
	}
	if t := sp.tables[file]; t != nil {
		name, distance = t.find(t.ownAddress(m, addr))
	}
	if kernel := sp.tables[symtab.KernelPrefix]; name == "" && kernel != nil && (m.kind == kernelModule || m.kind == kernelImage) {
		return kernel.find(addr)
	}
	return name, distance
}

func (t *symbolTable) ownAddress(m *mapping, addr uint64) uint64 {
	within := addr - m.start
	switch {
	case m.compiled:
		return addr
	case t.kind == elfTable && t.hasOffset:
		return within + m.offset - t.offset + t.base
	case t.kind == elfTable, t.kind == moduleTable:
		return within - t.offset + t.base
	case t.kind == dexTable:
		return within + m.offset
	}
	return addr
}

func (t *symbolTable) find(addr uint64) (name string, distance uint64) {
	after, _ := slices.BinarySearchFunc(t.symbols, addr, func(s symbol, addr uint64) int { return cmp.Or(cmp.Compare(s.start, addr), -1) })
	if after == 0 || addr-t.symbols[after-1].start >= t.symbols[after-1].size {
		return "", 0
	}
	return t.symbols[after-1].name, addr - t.symbols[after-1].start
}
