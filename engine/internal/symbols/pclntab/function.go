package pclntab

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
)

// Offsets in the runtime's _func, and in its inlinedCall.
const (
	funcName      = 4
	funcFiles     = 20
	funcLines     = 24
	funcTables    = 28
	funcUnit      = 32
	funcStartLine = 36
	funcDataCount = 43
	funcSize      = 44

	callName      = 4
	callSite      = 8
	callStartLine = 12
	callSize      = 16

	// The positions of the inlining among a function's tables and its data.
	inlineTable = 2
	inlineData  = 3
)

var errInlining = errors.New("damaged tree of inlined calls in the Go line table")

type function struct {
	*Table
	start, end uint64
	record     []byte
}

func (t *Table) function(i int) function {
	return function{t, t.entry(i), t.entry(i + 1), t.table[t.order.Uint32(t.table[8*i+4:]):]}
}

func (f function) field(offset uint32) uint32 { return f.order.Uint32(f.record[offset:]) }

func cString(data []byte, offset uint32) string {
	text, _, _ := bytes.Cut(data[offset:], []byte{0})
	return string(text)
}

// runs decodes a table of values by address: pairs of a change in value and a
// length. The value -1, for none, becomes region.None.
func (f function) runs(offset uint32) []region.Range {
	if offset == 0 {
		return nil
	}
	var runs []region.Range
	data, at, value := f.values[offset:], f.start, int64(-1)
	for at < f.end {
		change, n := binary.Varint(data)
		if n <= 0 || change == 0 && len(runs) > 0 {
			break
		}
		length, m := binary.Uvarint(data[n:])
		if m <= 0 || length > f.end-at {
			break
		}
		data, value = data[n+m:], value+change
		runs = append(runs, region.Range{Start: at, End: at + length*f.quantum, Value: uint32(value)})
		at += length * f.quantum
	}
	return runs
}

// inlining returns which call each address belongs to, and the calls.
func (f function) inlining() (runs []region.Range, calls []byte) {
	tables := f.field(funcTables)
	if tables <= inlineTable || f.record[funcDataCount] <= inlineData {
		return nil, nil
	}
	offset := f.field(funcSize + 4*(tables+inlineData))
	if offset == math.MaxUint32 {
		return nil, nil
	}
	return f.runs(f.field(funcSize + 4*inlineTable)), f.data[offset:]
}

// checkInlining tests on the first calls whether t.data is really where they are.
func (t *Table) checkInlining() error {
	for i, checked := 0, 0; i < t.count && checked < 100; i++ {
		f := t.function(i)
		runs, calls := f.inlining()
		for _, r := range runs {
			if r.Value == region.None {
				continue
			}
			call := calls[callSize*int(r.Value):]
			name, site := t.order.Uint32(call[callName:]), t.order.Uint32(call[callSite:])
			if name > 0 && t.names[name-1] != 0 || uint64(site) >= f.end-f.start || t.order.Uint32(call[callStartLine:]) == 0 {
				return errInlining
			}
			checked++
		}
	}
	return nil
}

func (f function) unit() (*symtab.Unit, error) {
	b := symtab.NewBuilder()
	files, lines := region.Layered(f.runs(f.field(funcFiles))), f.runs(f.field(funcLines))
	names := map[uint32]string{region.None: ""}
	fileName := func(file uint32) string {
		name, ok := names[file]
		if !ok {
			if offset := f.order.Uint32(f.units[4*(f.field(funcUnit)+file):]); offset != math.MaxUint32 {
				name = cString(f.files, offset)
			}
			names[file] = name
		}
		return name
	}

	outer := b.NamedFunction(cString(f.names, f.field(funcName)), int64(f.field(funcStartLine)))
	if len(lines) > 0 { // what follows the last line is padding, or code that is not Go
		b.Cover(f.start, lines[len(lines)-1].End, outer)
	}
	for _, line := range lines {
		for at := line.Start; at < line.End; {
			file := files.Around(at)
			b.Line(at, min(file.End, line.End), fileName(file.Value), int64(int32(line.Value)))
			at = file.End
		}
	}

	runs, calls := f.inlining()
	callAt, lineAt := region.Layered(runs), region.Layered(lines)
	site := func(call uint32) uint64 { return f.start + uint64(f.order.Uint32(calls[callSize*int(call)+callSite:])) }
	scopes := map[uint32]symtab.ScopeID{region.None: outer}
	for _, r := range runs {
		// A call's caller is whichever call holds the place that it was made from.
		var chain []uint32
		known := r.Value
		for _, ok := scopes[known]; !ok; _, ok = scopes[known] {
			if len(chain) > len(runs) {
				return nil, errInlining
			}
			chain, known = append(chain, known), callAt.Find(site(known))
		}
		scope := scopes[known]
		for _, call := range slices.Backward(chain) {
			record, at := calls[callSize*int(call):], site(call)
			name, startLine := cString(f.names, f.order.Uint32(record[callName:])), f.order.Uint32(record[callStartLine:])
			scope = b.Inline(scope, name, int64(startLine), fileName(files.Find(at)), int64(int32(lineAt.Find(at))))
			scopes[call] = scope
		}
		if r.Value != region.None {
			b.Cover(r.Start, r.End, scope)
		}
	}
	return b.Unit(region.Range{Start: f.start, End: f.end}), nil
}
