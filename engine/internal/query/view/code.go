package view

import (
	"context"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/pages"
)

// A codeTable lists each function of an index with each binary that it occurs in.
type codeTable struct {
	entries []functionInBinary
	// ofLine holds a position in entries for each line.
	ofLine []uint32

	functions, files names.Table
	binaries         []string
}

type functionInBinary struct{ function, binary uint32 }

func (t *codeTable) code(entry int) owners.Code {
	e := t.entries[entry]
	return owners.Code{Function: t.functions.Text(e.function), File: t.files.Text(e.function), Binary: t.binaries[e.binary]}
}

func (t *codeTable) all(yield func(owners.Code) bool) {
	for entry := range t.entries {
		if !yield(t.code(entry)) {
			return
		}
	}
}

// functionsAndFiles returns the tables that a line's Code is made from.
func (c *Catalog) functionsAndFiles(ctx context.Context, n naming) (functions, files names.Table, err error) {
	if functions, err = c.functionNames(ctx, n); err == nil {
		files, err = c.fileNames(ctx, false)
	}
	return functions, files, err
}

func (c *Catalog) distinctCode(ctx context.Context, n naming) (*codeTable, error) {
	return c.code.Get(ctx, n, func() (*codeTable, error) {
		functions, files, err := c.functionsAndFiles(ctx, n)
		if err != nil {
			return nil, err
		}
		x := c.Index
		t := &codeTable{
			entries: make([]functionInBinary, 0, len(x.Functions)), ofLine: make([]uint32, 0, len(x.Lines)),
			functions: functions, files: files, binaries: frames.Binaries(x),
		}
		// Nearly every function lies in one binary, which spares a map.
		type firstEntry struct{ binary, positionPlusOne uint32 }
		first, others := pages.Zeros[firstEntry](len(x.Functions)), map[functionInBinary]uint32{}
		for location := range uint32(len(x.Locations)) {
			binary := frames.BinaryOf(x, location)
			for _, l := range x.LinesOf(location) {
				entry := functionInBinary{l.Function, binary}
				isFirst := l.Function != index.None && (first[l.Function].positionPlusOne == 0 || first[l.Function].binary == binary)
				var position uint32
				if isFirst {
					position = first[l.Function].positionPlusOne
				} else {
					position = others[entry]
				}
				if position == 0 {
					t.entries = append(t.entries, entry)
					if position = uint32(len(t.entries)); isFirst {
						first[l.Function] = firstEntry{binary, position}
					} else {
						others[entry] = position
					}
				}
				t.ofLine = append(t.ofLine, position-1)
			}
		}
		return t, nil
	})
}
