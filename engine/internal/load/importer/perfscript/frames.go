package perfscript

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/lines"
	"proflens/engine/internal/support/intern"
	"proflens/engine/internal/symbols/symtab"
	"proflens/internal/lazy"
)

// A frameID is the number of a distinct line.
type frameID = uint32

// frames keeps each distinct line of a call chain, and resolves it once.
type frames struct {
	b     *builder.Builder
	known intern.Bytes
	list  []line
	// groups numbers the runs of lines that make one location, which groupLocations holds.
	groups         intern.Bytes
	groupLocations []uint32

	stack []uint32
	key   []byte
	ahead [][]byte
	lines []builder.Line
}

// A line is what grouping needs of a frame.
type line struct {
	address uint64
	// locations are what the line is by itself in each role, or 0 until that is needed.
	locations       [roles]uint32
	source, inlined bool
	// outermost is set once a call chain has ended in the line.
	outermost bool
}

// A role says what an address of a call chain is.
type role byte

const (
	running role = iota
	returnAddress
	roles
)

func (fs *frames) add(text []byte, f frame) frameID {
	id, added := fs.known.Add(text)
	if added {
		fs.list = append(fs.list, line{address: f.address, source: f.source, inlined: f.inlined})
	}
	return id
}

// warm prepares to look up the call chain with which a text starts.
func (fs *frames) warm(text []byte) {
	const most = 256
	if !fs.known.Large() {
		return
	}
	fs.ahead = fs.ahead[:0]
	for line := range bytes.Lines(text) {
		if line[0] != '\t' || len(fs.ahead) == most {
			break
		}
		fs.ahead = append(fs.ahead, lines.TrimEnd(line))
	}
	fs.known.Warm(fs.ahead)
}

// locate returns the locations of a call chain, valid until the next call.
func (fs *frames) locate(chain []frameID) []uint32 {
	fs.stack = fs.stack[:0]
	wasKernel := false
	for len(chain) > 0 {
		// Both the kernel's part and the program's start with the instruction that was running.
		as, isKernel := returnAddress, fs.list[chain[0]].address > math.MaxInt64
		if len(fs.stack) == 0 || wasKernel && !isKernel {
			as = running
		}
		n := fs.groupLength(chain)
		fs.stack, chain, wasKernel = append(fs.stack, fs.location(chain[:n], as)), chain[n:], isKernel
	}
	return fs.stack
}

// groupLength counts the lines that describe the first address: its inlined
// functions, the function that holds them, and the source line of each.
func (fs *frames) groupLength(chain []frameID) int {
	first := &fs.list[chain[0]]
	inlined := first.inlined
	for n := 1; n < len(chain); n++ {
		f := &fs.list[chain[n]]
		if !f.source && (!inlined || f.address != first.address) {
			return n
		}
		inlined = f.inlined || f.source && inlined
	}
	return len(chain)
}

func (fs *frames) location(group []frameID, as role) uint32 {
	if alone := &fs.list[group[0]]; len(group) == 1 {
		if alone.locations[as] == 0 {
			alone.locations[as] = fs.resolve(group, as)
		}
		return alone.locations[as]
	}
	fs.key = append(fs.key[:0], byte(as))
	for _, id := range group {
		fs.key = binary.LittleEndian.AppendUint32(fs.key, id)
	}
	number, added := fs.groups.Add(fs.key)
	if added {
		fs.groupLocations = append(fs.groupLocations, fs.resolve(group, as))
	}
	return fs.groupLocations[number]
}

func (fs *frames) resolve(group []frameID, as role) uint32 {
	l := builder.Location{Lines: fs.lines[:0]}
	for i, id := range group {
		f, _ := parseFrame(fs.known.At(id))
		if f.source {
			continue
		}
		l.Address = f.address
		if len(f.binary) > 0 {
			// The text does not say where the binary was loaded, so its addresses must not be symbolized again.
			l.Mapping = fs.b.Mapping(builder.Mapping{File: string(f.binary), Limit: math.MaxUint64, HasFunctions: true})
		}
		var source frame
		if i+1 < len(group) && fs.list[group[i+1]].source {
			source, _ = parseFrame(fs.known.At(group[i+1]))
		}
		for _, name := range slices.Backward(f.functions()) {
			function := fs.b.Function(builder.Function{Name: name, SystemName: name, File: string(source.file)})
			l.Lines = append(l.Lines, builder.Line{Function: function, Line: source.line})
		}
		if f.isAnchored() {
			l.Lines[len(l.Lines)-1].Column = int64(symtab.Anchor{Offset: f.offset, Returns: as == returnAddress}.Column())
		}
	}
	fs.lines = l.Lines
	return fs.b.Location(l)
}

// isAnchored reports whether the frame can be found in its binary, by its symbol and offset.
func (f frame) isAnchored() bool {
	return f.hasOffset && len(f.symbol) > 0 && len(f.binary) > 0 && !bytes.HasSuffix(f.binary, []byte(".map"))
}

// javaMethod matches "Ljava/util/Map;::get" and "java.util.Map.get", with or without a signature.
var javaMethod = lazy.Regexp(`^[\pL\d_$/.+-]+;?(?::{1,3}|\.)[\pL\d_$<>-]+(?:\(\S*\)\S*)?$`)

// functions returns the names in a symbol, outermost first. A JVM's perf map joins inlined
// methods with arrows, which elsewhere are C++'s operator-> or part of a regular expression.
func (f frame) functions() []string {
	if len(f.symbol) == 0 {
		return nil
	}
	symbol := string(f.symbol)
	if !bytes.HasSuffix(f.binary, []byte(".map")) || !strings.Contains(symbol, "->") {
		return []string{symbol}
	}
	chain := strings.Split(symbol, "->")
	if strings.HasPrefix(symbol, "RegExp") || slices.ContainsFunc(chain, func(name string) bool { return !javaMethod().MatchString(name) }) {
		return []string{symbol}
	}
	return chain
}
