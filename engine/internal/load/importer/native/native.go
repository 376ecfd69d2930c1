// Package native makes locations of the frames that system tools print for native code.
package native

import (
	"math"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/symbols/symtab"
)

// A Frame is one entry of a printed stack. What the tool did not print is zero.
type Frame struct {
	// Name is the function's, or an address such as 0x1f40 where the tool found none.
	Name string
	File string
	Line int64
	// Binary is the path or name of the program or library.
	Binary, BuildID string
	// Offset is the instruction's distance from the start of the binary in memory.
	// With a BuildID, it lets the symbolizer name a frame that the tool could not.
	Offset uint64
}

// Location returns the location of a frame, with the functions inlined into it, innermost first.
func Location(b *builder.Builder, f Frame, inlined ...Frame) uint32 {
	var l builder.Location
	for _, callee := range inlined {
		l.Lines = append(l.Lines, callee.line(b))
	}
	address, isAddress := Address(f.Name)
	if isAddress || f.Name == "" {
		l.Address = address
	} else {
		l.Lines = append(l.Lines, f.line(b))
	}
	switch {
	case len(l.Lines) == 0 && f.BuildID != "" && f.Offset > 0 && f.Offset < symtab.ImageLimit:
		l.Address = f.Offset
		l.Mapping = b.Mapping(builder.Mapping{File: f.Binary, BuildID: f.BuildID, Limit: symtab.ImageLimit})
	case f.Binary != "":
		// HasFunctions keeps the symbolizer away from addresses that it could not place in the binary.
		l.Mapping = b.Mapping(builder.Mapping{File: f.Binary, BuildID: f.BuildID, Limit: math.MaxUint64, HasFunctions: true})
	}
	return b.Location(l)
}

func (f Frame) line(b *builder.Builder) builder.Line {
	return builder.Line{Function: b.Function(builder.Function{Name: readable(f.Name), SystemName: f.Name, File: f.File}), Line: f.Line}
}

// Address reads a hexadecimal number that starts with 0x.
func Address(text string) (address uint64, ok bool) {
	digits, ok := strings.CutPrefix(text, "0x")
	if !ok {
		return 0, false
	}
	address, err := strconv.ParseUint(digits, 16, 64)
	return address, err == nil
}
